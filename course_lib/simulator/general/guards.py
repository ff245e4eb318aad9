"""What stops a step before anything is called: an argument without evidence, an unread word, or a ban."""

from collections.abc import Sequence
from itertools import pairwise

from ..wire import Json
from .arguments import CUED
from .clauses import Clause
from .mentions import capitalised
from .steps import Step
from .tokens import Token, keys_in
from .vocabulary import has_form, is_known, measure, stem, verbs


def doubts(step: Step) -> list[Token]:
    """The words that keep the step from being the one reading of its clause."""
    found = [token for each in step.sources for token in _doubtful_values(each)] + _doubtful_values(step)
    found += [each for each in step.clause.tokens if _owns(each, step)]  # "her mother's mother"
    found += _unread(step) if step.writes else _spare_values(step)
    return [each for each in (*step.clause.background, *step.clause.tokens) if each in found]


def _owns(token: Token, step: Step) -> bool:
    return token.content and token.text.endswith("'s") and bool(token.keys & step.tool.subject) and not step.links


def _doubtful_values(step: Step) -> list[Token]:
    found: list[Token] = []
    clause = step.clause
    for value in (each for row in step.rows for each in row.values()):
        doubtful = (
            value.rivalled
            or value.swappable
            or (value.vague and bool(step.links) and value.kind not in ("quote", "dictated"))
        )
        if value.kind == "text" and not step.writes and not any("topic" in each.roles for each in step.tool.parameters):
            owned = any(
                a.has("own") and b in value.tokens and a not in value.tokens for a, b in pairwise(clause.tokens)
            )
            unnamed = any(is_known(each) and not each & keys_in(clause.tokens) for each in step.tool.nouns)
            doubtful |= owned or (clause.question and unnamed)
        number = (any if clause.has("yes_no") else all)(each.kind == "number" for each in value.tokens)
        doubtful |= value.kind == "text" and number and not keys_in(step.hits) & step.tool.verbs  # "Return book 4"
        doubtful |= len(value.values) > 1 and sum("operand" in each.roles for each in step.tool.parameters) > 1
        if step.writes:
            doubtful |= value.kind == "words" and bool(measure(keys_in(value.tokens), units=True) - {"heat"})
            told = not value.tokens & {*clause.tokens} and value.cue < CUED and value.kind in ("words", "name")
            rest = [each for each in clause.background if each.content and each not in step.used]
            rest = [each for each in rest if not verbs(each.senses) and not each.keys & step.tool.vocabulary]
            doubtful |= (value.guessed and value.lead < 0.55) or (told and bool(rest) and not clause.points)
            doubtful |= value.guessed and value.kind == "words" and any(each.kind == "number" for each in value.tokens)
            doubtful |= value.kind != "text" and any(each.has("or") for each in value.tokens)
        found += value.tokens if doubtful else ()
    if step.writes and any(sum(len(each.values) > 1 for each in row.values()) > 1 for row in step.rows):
        found += step.used
    return found


def _spare_values(step: Step) -> list[Token]:
    """With more numbers than a tool takes, or plain words to choose from, even a read would answer something else."""
    numeric = any(each.kind == "number" for each in step.rows[0].values())
    guessed = any(each.kind == "words" and each.cue < CUED for each in step.rows[0].values())
    spare = [each for each in step.left if each.kind in ("number", "sum") and (numeric or guessed)]
    borrowed = any(each.argument for each in step.links.values())
    return spare + [each for each in step.left if borrowed and (each.literal or capitalised(each))]


def _unread(step: Step) -> list[Token]:
    """Whatever might change a write. Chatter beside a mild write whose values are all firm can't."""
    tool, clause, used = step.tool, step.clause, step.used
    spare = [each for each in clause.before_reason if each not in used and not each.keys & tool.vocabulary]
    found = [
        each for each in spare if each.has("limit", "without", "or", "advice", "negation", "later", "judge", "vague")
    ]
    found += [each for each in clause.background if each.has("advice", "retract", "later") and each not in used]
    values = [each for row in step.rows for each in row.values()]
    for before, token in pairwise(clause.tokens):
        relative = before.has("maker") and token.kind == "number" and "writes.set" in tool.verbs  # "up by 2"
        text = any(each.kind == "text" and token in each.tokens and before not in each.tokens for each in values)
        asked_for = text and before.has("article", "about") and "writes.send" in tool.verbs  # "Send a poem"
        described = tool.grave and before.has("about") and token in used  # "the notes about Python"
        relative |= before.has("above", "below") and token.kind == "number"
        found += [token] * (relative or asked_for or described)
    if "writes.set" in tool.verbs and any(each.kind == "number" for each in values):  # "Turn it up 2 degrees"
        aimed = any(a.has("goal") and b in used for a, b in pairwise(clause.tokens))
        found += [each for each in spare + step.hits if has_form(each.text, "relative") and not aimed]
    picks = any(not each.argument for each in step.links.values())  # then spare words say which record is meant
    counted = {token for each in values if each.kind == "number" and each.cue >= CUED for token in each.tokens}
    units = {b for a, b in pairwise(clause.tokens) if a in counted and measure(b.keys, units=True)}
    left = [each for each in step.left if not (picks and each.kind == "word") and each not in units]
    guessed = any(each.guessed or each.kind == "words" for each in values)
    open_ones = any(each.name not in step.given and each.kind != "number" for each in tool.parameters)
    on_subject = not tool.subject or keys_in([*step.hits, *clause.background]) & (tool.subject | tool.described)
    firm = any(each.cue >= CUED for each in values)
    borrowed = any(each.argument for each in step.links.values())
    if tool.grave or guessed or open_ones or borrowed or not (on_subject or firm):
        found += left
    found += [each for each in left if each.literal or capitalised(each) or (not on_subject and is_known(each.senses))]
    empty_verb = clause.verb and has_form(clause.verb.text, "empty_verb") and stem(clause.verb.text) not in tool.name
    if empty_verb and not (on_subject or step.again):  # "Run the tests" is no job for play_radio(station)
        found += [token for each in values if each.kind in ("words", "text") for token in each.tokens]
    if tool.grave:
        found += [each for each in spare if each.has("copula") or (each.has("all") and not picks and values)]
        found += [
            t for each in values if each.kind == "words" and not on_subject for t in each.tokens if is_known(t.senses)
        ]
    shapes = {each.kind for each in values} - {"number"}
    found += [each for each in clause.background if each.literal and each.kind in shapes and each not in used]
    if used & {*clause.background} or any(each.name not in step.given for each in tool.parameters):
        numeric = any(each.kind == "number" for each in tool.parameters)
        found += [each for each in clause.background if each.kind == "number" and numeric and each not in used]
    return found


def forbidding(step: Step, arguments: Json, bans: Sequence[Clause]) -> Clause | None:
    """A ban that names this call's value, or its action and no other value, or nothing at all."""
    tool = step.tool
    values = {stem(word) for each in arguments.values() for word in str(each).split()}
    for ban in bans:
        words = [each for each in ban.tokens if each.content and not each.roles]
        acts = [each for each in words if verbs(each.senses, "writes") or each.keys & tool.verbs]
        if ban.has("negation") and acts and not keys_in(acts) & tool.verbs:
            continue
        named = [each for each in words if each not in acts and not each.keys & tool.vocabulary]
        if values & {stem(str(each.value)) for each in named}:
            return ban
        others = any(each.literal or capitalised(each) for each in named) or ban.has("else")
        if not others and acts and not (named and step.used):
            return ban
        if ban.has("except", "spare") and step.sources and not others:
            return ban
    return None
