"""A task's clauses, as they bear on some tools: what it bans, and what it may be asking for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ..blocks import text_in
from ..context import Context
from .clauses import Clause, read_clauses
from .mentions import capitalised
from .tokens import keys_in, spelled, words_of
from .tools import Tool
from .vocabulary import has_form, index


def read_task(context: Context, tools: Sequence[Tool]) -> list[Clause]:
    """A bare value after a decline completes the task that was declined: "Weather?" "Oslo"."""
    clauses = clauses_for(context.instruction, tools)
    words = [token for each in clauses for token in each.tokens]
    bare = all(each.is_statement for each in clauses) and len(words) < 5 and any(each.content for each in words)
    if bare and context.task_index > 1:
        asked, answered = (text_in(context.turns[context.task_index - back]["content"]) for back in (2, 1))
        if "COURSE_BACKEND" in answered and " → " not in answered:
            return clauses_for(asked[:1000], tools) + clauses
    return clauses


def clauses_for(text: str, tools: Sequence[Tool]) -> list[Clause]:
    own_verbs = frozenset().union(*(each.verbs for each in tools))
    own_nouns = {parameter.name for each in tools for parameter in each.parameters}
    own_nouns |= {word for each in tools for word in words_of(each.name)[-1:] if len(word) > 3 and word != "down"}
    clauses = read_clauses(_with_names_as_words(text, tools), own_verbs, own_nouns)
    if any(each.delegates for each in tools):
        clauses = _with_addressees(clauses)
    for i, each in enumerate(clauses):
        inverted = any(token.has("yes_no") for token in each.tokens[: 1 if each.text.isascii() else 3])
        if each.question and each.test:  # the "if" of a question gives it facts
            clauses[i] = replace(each, tokens=(*each.tokens, *each.test), test=())
        elif not (inverted or each.has("question", "advice")) and any(later.question for later in clauses[i + 1 :]):
            clauses[i] = replace(each, question=False)  # "I weigh 70 kg, what is my BMI?"
    return clauses


def _with_addressees(clauses: list[Clause]) -> list[Clause]:
    """ "Ask the cook, what is in it?" is one request."""
    found: list[Clause] = []
    for each in clauses:
        if found and found[-1].tokens[0].has("delegate") and len(found[-1].tokens) < 4 and each.question:
            each = replace(each, tokens=(*found.pop().tokens, *each.tokens))
        found.append(each)
    return found


def _with_names_as_words(task: str, tools: Sequence[Tool]) -> str:
    """ "Call get_weather for Oslo" reads as "get weather for Oslo"."""
    calling = "|".join(word for word, roles in index("grammar").items() if "invoke" in roles)
    for name in (each.name for each in tools if "_" in each.name and each.name in task):
        named = rf"(?:\b(?:{calling}) (?:the )?)?`?(?<![\w'\"/]){re.escape(name)}(?![\w'\"]|\.\w)`?"
        task = re.sub(named, name.replace("_", " "), task, flags=re.I)
    return task


def is_ban(clause: Clause, tools: Sequence[Tool]) -> bool:
    """ "Don't send it" is one. "The lamp won't turn on" is a fact, and "book a seat not by the door" is an order."""
    if not clause.negated or (clause.tokens[0].has("negation") and spelled(clause.tokens[1:2]) == ","):  # "No, 22"
        return False
    said, first = keys_in(clause.tokens), clause.tokens[0]
    if any(a.has("negation") and has_form(b.text, "imperative") for a, b in pairwise(clause.tokens)):
        return True
    if clause.verb:
        near = clause.tokens[: clause.tokens.index(clause.verb) + 2] if clause.verb in clause.tokens else clause.tokens
        return clause.has("ban") or any(each.has("negation", "except", "spare") for each in near)
    if any(each.kind == "boolean" and said & each.keys for tool in tools for each in tool.parameters):
        return False  # "no sugar"
    acts = any(said & each.verbs for each in tools if each.effect != "reads")
    opens = first.has("negation", "except", "spare")
    return clause.has("retract", "ban") or ((opens or acts) and not clause.has("cannot"))


def is_hedged(clauses: Sequence[Clause], bans: Sequence[Clause], tools: Sequence[Tool]) -> bool:
    """ "Delete it. No wait", "One pizza, no onions", and "Should it rain, close the window"."""
    for one, other in pairwise(clauses):
        if one.question and one.tokens[0].has("yes_no", "advice", "limit") and other.verb and not other.test:
            return True
    known = frozenset().union(*(each.vocabulary for each in tools))
    if not all(any(each.literal or capitalised(each) or each.keys & known for each in ban.tokens) for ban in bans):
        return True
    ordered = next((i for i, each in enumerate(clauses) if each.verb and not each.negated), len(clauses))
    later = [each for each in clauses[ordered:] if each in bans]
    return any(each.has("retract") or not any(t.content or t.has("else") for t in each.tokens) for each in later)
