"""The arguments that another reader of the task might have filled otherwise. The answer calls each of them a guess."""

from collections.abc import Iterator, Sequence

from . import guards
from .arguments import Value
from .choice import is_told
from .evidence import CUED
from .links import is_said, twins
from .steps import Step
from .tokens import has
from .tools import Parameter


def guessed_in(step: Step, before: Sequence[Step]) -> Iterator[Parameter]:
    for parameter in step.tool.parameters:
        values = [row[parameter.name] for row in step.rows if parameter.name in row]
        if _is_loose_link(parameter, step) or any(_is_loose(each, parameter, step, before) for each in values):
            yield parameter


def _is_loose(value: Value, parameter: Parameter, step: Step, before: Sequence[Step]) -> bool:
    clause, others = step.clause, [each for each in step.tool.parameters if each is not parameter]
    if value.values[1:] and parameter.roles & {"title", "work"} and value.kind != "quote":  # "War and Peace"
        return has(value.tokens, "and") and not value.values[2:]
    if value.cue >= CUED:
        return False
    if value.kind == "number":  # "And at 15?" does not say which number is new
        return any(each.kind == "number" and each.name in step.links and step.again for each in others)
    if not value.guessed:
        return value.kind == "name" and value.tokens.isdisjoint(clause.tokens) and any(e.opens for e in value.tokens)
    if not (is_told(step) or step.again):
        return True
    known = not step.again and any(twins(each, parameter) for each in before[-1:])
    unread = any(each.content for each in guards.spare(clause.tokens, [step]))
    return value.kind == "words" and (known or unread or value.tokens.isdisjoint(clause.tokens))


def _is_loose_link(parameter: Parameter, step: Step) -> bool:
    """An earlier call may have had two such arguments, or have found another such thing."""
    if not (link := step.links.get(parameter.name)) or not link.argument or link.step.tool is step.tool:
        return False
    if is_said(link.step, link.argument, step.clause):
        return False
    found = twins(link.step, parameter)
    finds = link.step.tool.finds and parameter.kind == "name" and step.clause.points
    return bool(found[1:] or finds or not (found or step.clause.has("it", "them")))
