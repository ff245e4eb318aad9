"""The arguments that another reader of the task might have filled otherwise. The answer calls each of them a guess."""

import re
from collections.abc import Sequence
from itertools import pairwise

from . import guards
from .arguments import Value
from .choice import is_told
from .clauses import Clause
from .evidence import CUED
from .links import OPERATIONS, is_said, twins
from .results import gist, went_wrong
from .steps import Link, Step
from .tokens import STOP, beside, capitalised, has, keys_in, tokenize, words_of
from .tools import Parameter
from .vocabulary import has_form, measure

_REWORKING = {"reads.convert", "reads.calculate", "reads.transform", *OPERATIONS}


def guessed_in(step: Step, before: Sequence[Step]) -> list[Parameter]:
    return [
        each
        for each in step.tool.parameters
        if _is_loose_link(each, step)
        or any(_is_loose(row[each.name], each, step, before) for row in step.rows if each.name in row)
    ]


def referent(link: Link, parameter: Parameter, clause: Clause) -> tuple[Link, bool]:
    """Whether an "it" is what an earlier call was given or what it gave, by their shapes, and whether that is sure."""
    earlier, argument = link.step, link.argument or next(iter(twins(link.step, parameter)), "")
    things = keys_in(b for a, b in pairwise(clause.tokens) if a.has("that"))
    if named := [each.name for each in earlier.tool.parameters if each.keys & things and each.name in earlier.given]:
        return (Link(earlier, named[0]), True) if parameter.kind == "text" else (link, True)  # "that word"
    call = next(iter(earlier.calls or ()), None)
    if not call or argument not in call.input or went_wrong(call):
        return link, True
    if not twins(earlier, parameter) and any(
        each.kind in ("code", parameter.kind) for each in tokenize(call.result[:200])
    ):
        return (Link(earlier), True) if earlier.tool.effect == "writes" else (link, False)  # "Booked, ref B-771"
    given, found = _shape(str(call.input[argument])), _shape(gist(call))
    if given == found == "number" and not earlier.tool.verbs & _REWORKING:
        return link, bool(link.argument) and not (measure(parameter.keys) or "number" in parameter.roles)
    if given == found != "words" and not parameter.is_id:
        return Link(earlier), True
    if given == "words" and found == "number":  # "Count its words, then reverse it"
        return Link(earlier, argument), parameter.kind != "text" or not earlier.tool.finds
    if earlier.tool.names_somebody and parameter.roles & {"title", "work"}:
        return Link(earlier, argument), True
    another = found == "words" and not gist(call).split()[4:] and str(call.input[argument]) not in call.result
    if another and earlier.tool.verbs & _REWORKING and not twins(earlier, parameter):
        return Link(earlier), True
    found_one = earlier.tool.finds or gist(call).istitle() or not twins(earlier, parameter)
    return link, not (another and link.argument and found_one)


def _shape(text: str) -> str:
    first, *rest = tokenize(text[:200]) or [STOP]
    return first.kind if first.literal and not rest else "words"


def _is_loose(value: Value, parameter: Parameter, step: Step, before: Sequence[Step]) -> bool:
    clause, others = step.clause, [each for each in step.tool.parameters if each is not parameter]
    if parameter.roles & {"title", "work"} and has(value.tokens, "and") and value.kind != "quote":  # one, or two?
        return not value.values[2:]
    kept = {each.kind for each in others if each.name in step.links and step.again}  # "And at 15?": which is new?
    if value.kind == "words" and value.cue <= CUED and kept & {"name", "place", "any"}:
        return True
    labels = [each for each in step.hits if each.plain]
    last = max((i for i, each in enumerate(clause.tokens) if each in value.tokens), default=None)
    labelled = value.kind == "words" and last is not None and beside(clause.tokens, last)[1] in labels
    if labelled and (value.values[1:] or re.search("[a-z]s$", value.values[0])):  # "the spider plant", "bobs email"
        return True
    surname = value.kind == "name" and any(has_form(each.text, "of_either_sex") for each in value.tokens)
    if surname and value in step.own and not (step.has("number") or step.again or " " in str(value.values[0])):
        return True
    kinds = {each.kind for each in value.tokens}
    if "name" in words_of(parameter.name) and kinds <= {"email", "number"}:
        return True
    unread = [each for each in guards.spare(clause.tokens, [step]) if each.content]
    if value.cue >= CUED:
        return value.kind == "words" and any(capitalised(each) and not each.opens for each in unread)
    if value.kind == "text" and kinds <= {"path", "url"}:
        return True  # the file's name, or what is in it?
    if value.kind == "number":
        return "number" in kept and not value.cue
    if value.margin < 1 or (value.kind == "name" and not (parameter.required or value.cue) and others):
        return True
    if not value.guessed:
        return value.kind == "name" and value.tokens.isdisjoint(clause.tokens) and any(e.opens for e in value.tokens)
    if not (step.again or (is_told(step) and (not clause.is_statement or keys_in(step.hits) & step.tool.subject))):
        return True
    offered = [is_said(each, name, clause) for each in before[-1:] for name in twins(each, parameter)]
    known = not step.again and offered and not any(offered)  # the last call had another value for it
    return value.tokens.isdisjoint(clause.tokens) or (value.kind == "words" and bool(known or unread))


def _is_loose_link(parameter: Parameter, step: Step) -> bool:
    """An earlier call may have had two such arguments, or none."""
    if not (link := step.links.get(parameter.name)) or not link.argument:
        return False
    if link.step.tool is step.tool:  # "And an hour on B-2" does not repeat the hours
        return parameter.kind == "number" and bool(measure(keys_in(step.hits) & parameter.keys, units=True))
    if is_said(link.step, link.argument, step.clause):
        return False
    found = twins(link.step, parameter)
    return bool(found[1:]) or not (found or step.clause.has("it", "them"))
