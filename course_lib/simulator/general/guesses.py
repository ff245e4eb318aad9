"""The arguments that another reader of the task might have filled otherwise. The answer calls each of them a guess."""

import re
from collections.abc import Sequence
from itertools import pairwise

from . import guards
from .arguments import Value
from .choice import is_told
from .evidence import CUED
from .links import is_said, twins
from .steps import Step
from .tokens import capitalised, has, keys_in, words_of
from .tools import Parameter
from .vocabulary import has_form, measure


def guessed_in(step: Step, before: Sequence[Step]) -> list[Parameter]:
    def is_guess(parameter: Parameter) -> bool:
        values = [row[parameter.name] for row in step.rows if parameter.name in row]
        loose = (_may_be_misread(e, parameter, step) or _may_be_misplaced(e, parameter, step, before) for e in values)
        return _is_loose_link(parameter, step) or any(loose)

    return [*filter(is_guess, step.tool.parameters)]


def _may_be_misread(value: Value, parameter: Parameter, step: Step) -> bool:
    """Its words may be the right ones, but cut in the wrong place or put in the wrong form."""
    first = str(value.values[0])
    if parameter.roles & {"title", "work"} and has(value.tokens, "and") and value.kind != "quote":
        return not value.values[2:]  # "War and Peace" is one, or two
    if value.kind == "words":  # "the fern and the spider plant", "bobs email"
        labelled = any(a in value.tokens and b in step.hits and b.plain for a, b in pairwise(step.clause.tokens))
        return labelled and bool(value.values[1:] or re.search("[a-z]s$", first))
    surname = value.kind == "name" and any(has_form(each.text, "of_either_sex") for each in value.tokens)
    return surname and value in step.own and not (step.has("number") or step.again or " " in first)


def _may_be_misplaced(value: Value, parameter: Parameter, step: Step, before: Sequence[Step]) -> bool:
    """It may belong to another argument, or to none."""
    clause, others = step.clause, [each for each in step.tool.parameters if each is not parameter]
    kinds, unread = {e.kind for e in value.tokens}, [e for e in guards.spare(clause.tokens, [step]) if e.content]
    kept = {each.kind for each in others if each.name in step.links and step.again}  # "And at 15?": which is new?
    if value.kind == "words" and value.cue <= CUED and kept & {"name", "place", "any"}:
        return True
    if "name" in words_of(parameter.name) and kinds <= {"email", "number"}:
        return True
    if value.cue >= CUED:
        return value.kind == "words" and any(capitalised(each) and not each.opens for each in unread)
    if value.kind == "text" and kinds <= {"path", "url"}:
        return True  # the file's name, or what is in it?
    if value.kind == "number":
        return "number" in kept and not value.cue
    if value.margin < 1 or (value.kind == "name" and not (parameter.required or value.cue) and others):
        return True
    elsewhere = value.tokens.isdisjoint(clause.tokens)
    if not value.guessed:
        return value.kind == "name" and elsewhere and any(each.opens for each in value.tokens)
    if not (step.again or (is_told(step) and (not clause.is_statement or keys_in(step.hits) & step.tool.subject))):
        return True
    offered = [is_said(each, name, clause) for each in before[-1:] for name in twins(each, parameter)]
    rivalled = not step.again and offered and not any(offered)  # the last call had another value for it
    return elsewhere or (value.kind == "words" and bool(rivalled or unread))


def _is_loose_link(parameter: Parameter, step: Step) -> bool:
    """An earlier call may have had two such arguments, or none."""
    if not (link := step.links.get(parameter.name)) or not link.argument:
        return False
    if link.step.tool is step.tool:  # "And an hour on B-2" does not repeat the hours
        return parameter.kind == "number" and bool(measure(keys_in(step.hits) & parameter.keys, units=True))
    found = twins(link.step, parameter)
    sure = is_said(link.step, link.argument, step.clause) or len(found) == 1
    return not sure and bool(found or not step.clause.has("it", "them"))
