"""Where an argument comes from when its clause lacks it. A result is used only if the task or the schema points to it."""

from collections.abc import Sequence
from dataclasses import replace

from . import results
from .arguments import CUED
from .steps import Link, Step
from .tools import Parameter, Tool
from .vocabulary import keys, nouns

_STEPS_RECALLED = 4
_EMPTY = frozenset().union(*map(keys, ("id", "name", "number", "text", "value", "list", "code")))
_OPERATIONS = {"reads.plus", "reads.minus", "reads.times", "reads.divide", "reads.power"}


def gives(source: Tool, parameter: Parameter, tool: Tool) -> bool:
    """Whether the schemas say that one tool's result holds another's argument."""
    if parameter.kind in ("boolean", "option") or any(each.name == parameter.name for each in source.parameters):
        return False
    about, told = nouns(parameter.keys) - _EMPTY, source.subject | source.described | nouns(source.verbs)
    if parameter.is_id or "label" in parameter.roles:
        finds = "reads.search" in source.verbs or bool(told & parameter.keys)
        return finds or bool((about | tool.subject - _EMPTY) & told)
    addressed = parameter.kind in ("email", "phone") or ("target" in parameter.roles and "writes.send" in tool.verbs)
    if addressed and told & {"contact", "user", "address", "phone", "email"}:
        return True
    lists = not any(each.required for each in source.parameters)
    if lists and parameter.kind in ("name", "path") and tool.subject & source.subject - _EMPTY:
        return True
    return bool(
        about
        & (
            source.subject
            | source.product
            | nouns(source.verbs)
            | (told - source.inputs if parameter.kind == "number" else set())
        )
    ) or (parameter.many and parameter.kind == "number")


def link(step: Step, before: Sequence[Step]) -> None:
    """Takes from the steps before it what the step lacks, or has only guessed from a statement."""
    clause, row = step.clause, step.rows[0]
    points = clause.has("it", "them", "that")
    for parameter in (each for each in step.tool.parameters if each.name not in step.links):
        value = row.get(parameter.name)
        if value and (value.tokens & {*clause.tokens} or (value.cue >= CUED and not clause.has("result"))):
            continue
        for earlier in [*step.sources, *reversed(before[-_STEPS_RECALLED:])]:
            if (found := _from(earlier, parameter, step, points)) and not (
                value and found.argument and not points and not value.tokens & earlier.used and value.kind != "words"
            ):
                step.links[parameter.name] = found
                step.rows = [{key: each for key, each in row.items() if key != parameter.name} for row in step.rows]
                break
    _put_result_first(step)


def _from(earlier: Step, parameter: Parameter, step: Step, points: bool) -> Link | None:
    tool, clause = earlier.tool, step.clause
    twin = next((each.name for each in tool.parameters if each.name in earlier.given and _alike(each, parameter)), "")
    twin = parameter.name if parameter.name in earlier.given else twin
    if not parameter.required:
        elliptic = not step.hits or clause.has("same") or not any(each.has("actor") for each in clause.tokens)
        return (
            Link(earlier, twin)
            if twin
            and tool is step.tool
            and elliptic
            and not (clause.verb and step.hits and not clause.has("same", "it"))
            else None
        )
    free = not any(each.step is earlier and not each.argument for each in step.links.values())
    general = "operand" in parameter.roles or (parameter.kind == "text" and "topic" not in parameter.roles)
    computes = bool(step.tool.verbs & _OPERATIONS) and bool(clause.verb)
    if free and general and tool.effect != "writes" and (points or computes or clause.has("result")):
        if tool is not step.tool or computes or clause.has("result"):
            if not earlier.calls or parameter.kind == "text" or _holds(earlier, parameter, sure=False):
                return Link(earlier)
    if twin and not (step.writes and parameter.kind == "text" and not points and not clause.has("same")):
        ordered_anew = step.writes and step.hits and parameter.kind == "number" and not parameter.is_id
        if not (ordered_anew and "label" not in parameter.roles and not clause.has("same", "it")):
            return Link(earlier, twin)
    if not free or tool is step.tool:
        return None
    if earlier.calls and _holds(earlier, parameter, sure=True):
        return Link(earlier)
    chosen = clause.has("first", "second", "last", "result")
    pointed = (
        gives(tool, parameter, step.tool)
        or chosen
        or (points and tool.effect != "writes" and parameter.kind == "text" and not step.writes)
    )
    return Link(earlier) if pointed and (tool.effect != "writes" or parameter.kind in ("number", "code")) else None


def _holds(step: Step, parameter: Parameter, *, sure: bool) -> bool:
    records = [(each, call) for call in step.calls or () for each in results.records(call)]
    return any(results.value_in(each, parameter, call, sure=sure) is not None for each, call in records[:20])


def _alike(one: Parameter, other: Parameter) -> bool:
    """Whether two arguments hold the same kind of thing, as `city` and `location` do."""
    if one.kind != other.kind or "source" in one.roles or ("target" in other.roles and "target" not in one.roles):
        return False
    return one.kind in ("place", "path", "url", "email", "date") or bool(nouns(one.keys & other.keys) - _EMPTY)


def _put_result_first(step: Step) -> None:
    """In "divide it by 4" and "subtract 4" the earlier result is the first operand; in "divide 4 by it" it is not."""
    names, tokens = [each.name for each in step.tool.parameters], step.clause.tokens
    if len(names) != 2 or list(step.links) != names[1:] or not (value := step.rows[0].get(names[0])):
        return
    if step.links[names[1]].argument or value.kind != "number" or value.cue or not value.tokens & {*tokens}:
        return
    after = tokens[min(map(tokens.index, value.tokens & {*tokens})) :]
    step.rows = [{names[0]: replace(value, vague=False)}]
    if "reads.minus" in step.tool.verbs or not any(each.has("it", "that") for each in after):
        if "operand" in step.tool.parameters[0].roles:
            step.rows, step.links = [{names[1]: step.rows[0][names[0]]}], {names[0]: step.links[names[1]]}
