"""A task's clauses, as they bear on some tools: what it bans, and what it may be asking for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ..blocks import text_in
from ..context import Context
from .choice import choose
from .clauses import Clause, read_clauses
from .delegation import without_calls
from .tokens import has, keys_in, spelled, tokenize, words_of
from .tools import Tool
from .vocabulary import has_form, index


def read_task(context: Context, tools: Sequence[Tool]) -> list[Clause]:
    """A bare value after a decline completes the task that was declined: "Weather?" "Oslo"."""
    clauses = clauses_for(without_calls(context.instruction), tools)
    words = [token for each in clauses for token in each.tokens]
    bare = all(each.is_statement for each in clauses) and len(words) < 5 and any(each.content for each in words)
    if bare and context.task_index > 1 and not has(tokenize(context.instruction)[:1], "and", "but"):
        asked, answered = (text_in(context.turns[context.task_index - back]["content"]) for back in (2, 1))
        earlier = clauses_for(asked[:1000], tools) if "COURSE_BACKEND" in answered and " → " not in answered else []
        if any((step := choose(each, tools)) and step.missing for each in earlier):
            return earlier + clauses
    return clauses


def clauses_for(text: str, tools: Sequence[Tool]) -> list[Clause]:
    own_verbs = frozenset().union(*(each.verbs for each in tools))
    own_nouns = {parameter.name for each in tools for parameter in each.parameters}
    own_nouns |= {word for each in tools for word in words_of(each.name)[-1:] if len(word) > 3 and word != "down"}
    clauses = read_clauses(_with_names_as_words(text, tools), own_verbs, own_nouns)
    for i in range(len(clauses) - 1, 0, -1) if any(each.delegates for each in tools) else ():
        if (opening := clauses[i - 1].tokens)[0].has("delegate") and len(opening) < 5 and clauses[i].question:
            clauses[i - 1 : i + 1] = [replace(clauses[i], tokens=opening + clauses[i].tokens)]  # "Ask Ann, why?"
    for i, each in enumerate(clauses):
        inverted = has(each.tokens[: 1 if each.text.isascii() else 3], "yes_no")
        if each.question and each.test:  # the "if" of a question gives it facts
            clauses[i] = replace(each, tokens=(*each.tokens, replace(each.test[0], gap=" "), *each.test[1:]), test=())
        elif not (inverted or each.has("question", "advice")) and any(later.question for later in clauses[i + 1 :]):
            clauses[i] = replace(each, question=False)  # "I weigh 70 kg, what is my BMI?"
    return clauses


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
    if not clause.has("negation", "except", "spare"):  # the "but a.txt" of "everything but a.txt"
        return True
    said, first = keys_in(clause.tokens), clause.tokens[0]
    if any(a.has("negation") and has_form(b.text, "imperative") for a, b in pairwise(clause.tokens)):
        return True
    if clause.verb:
        near = clause.tokens[: clause.tokens.index(clause.verb) + 2] if clause.verb in clause.tokens else clause.tokens
        return clause.has("ban") or has(near, "negation", "except", "spare")
    if any(each.kind == "boolean" and said & each.keys for tool in tools for each in tool.parameters):
        return False  # "no sugar"
    acts = any(said & each.verbs for each in tools if each.effect != "reads")
    opens = first.has("negation", "except", "spare") and not clause.has("reported", "actor", "common")
    return clause.has("retract", "ban") or ((opens or acts) and not clause.has("cannot"))


def is_hedged(clauses: Sequence[Clause], bans: Sequence[Clause]) -> bool:
    """ "Delete it. No wait", "Suppose that I sold it", "When I am home, lock up", "Bob wrote: delete it"."""
    for one, other in pairwise(clauses):
        leads = has(one.tokens[-2:], "reported") or (not one.ends and one.tokens[0].has("limit", "advice"))
        trails = not one.ends and other.tokens[0].has("limit") and not has(other.tokens[1:2], "yes_no")
        if (leads and other.verb and not (one.verb or other.test)) or (trails and one.verb and not other.negated):
            return True
    ordered = next((i for i, each in enumerate(clauses) if each.verb and not each.negated), len(clauses))
    later = [each for each in clauses[ordered:] if each in bans]
    undone = any(each.has("retract") or not any(t.content or t.has("else") for t in each.tokens) for each in later)
    return undone or any(each.has("hedge") for each in clauses)
