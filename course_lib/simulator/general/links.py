"""Where an argument comes from if its clause lacks it. A result serves only if the task or a schema points to it."""

from collections.abc import Sequence
from dataclasses import replace

from . import results
from .arguments import Value, fill
from .clauses import Clause
from .evidence import CUED
from .steps import Link, Step
from .tokens import Token, has, tokenize
from .tools import Parameter, Tool
from .vocabulary import keys, measure, nouns, verbs

_STEPS_RECALLED = 4
_EMPTY = frozenset().union(*map(keys, ("id", "name", "number", "text", "value", "list", "code")))
SHAPED = ("date", "time", "phone", "email", "url", "path")
OPERATIONS = {"reads.plus", "reads.minus", "reads.times", "reads.divide", "reads.power"}


def gives(source: Tool, parameter: Parameter, tool: Tool) -> bool:
    """Whether the schemas say that one tool's result holds another's argument."""
    if parameter.kind in ("boolean", "option") or any(each.name == parameter.name for each in source.parameters):
        return False
    about, told = nouns(parameter.keys) - _EMPTY, source.subject | source.described | nouns(source.verbs)
    if parameter.is_id or "label" in parameter.roles:
        finds = "reads.search" in source.verbs or bool(told & parameter.keys)
        return finds or bool((about | tool.subject - _EMPTY) & told)
    addressed = parameter.kind in ("email", "phone") or ("target" in parameter.roles and "writes.send" in tool.verbs)
    if addressed and (told & {"contact", "address", "phone", "email"} or "user" in source.subject):
        return True
    lists = not any(each.required for each in source.parameters)
    if lists and parameter.kind in ("name", "path") and tool.subject & source.subject - _EMPTY:
        return True
    if parameter.kind == "number":
        return parameter.many or bool(about & (source.subject | source.product | told - source.inputs))
    if "person" in parameter.roles:
        return source.names_somebody
    given = any(each.required and each.name in ("name", "title") for each in source.parameters)  # plant_info(name)
    return bool(about & (told - source.inputs) - (source.nouns[0] if given and source.nouns else frozenset()))


def link(step: Step, before: Sequence[Step]) -> None:
    """Takes from the steps before it what the step lacks, or has only guessed from a statement."""
    clause, row = step.clause, step.rows[0]
    for parameter in (each for each in step.tool.parameters if each.name not in step.links):
        value = row.get(parameter.name)
        if value and _stands(value, parameter, step, before):
            continue
        for earlier in [*step.sources, *reversed(before[-_STEPS_RECALLED:])]:
            found = _from(earlier, parameter, step)
            fresh = value and not (value.guessed or clause.points or value.tokens & earlier.used)
            if found and not (found.argument and fresh):
                step.links[parameter.name] = found
                step.rows = [{key: each for key, each in row.items() if key != parameter.name} for row in step.rows]
                break
    _put_result_first(step)


def _stands(value: Value, parameter: Parameter, step: Step, before: Sequence[Step]) -> bool:
    """Whether a value of the task is surer than an earlier result. "Add a tip and split it" does not split the bill."""
    clause = step.clause
    if value.tokens & {*clause.tokens}:
        return step.writes or not (value.guessed and clause.points)
    users = [each.tool for each in before[-1:] if value.tokens & each.used]
    worked_on = any((clause.points and clause.verb) or gives(each, parameter, step.tool) for each in users)
    return value.cue >= CUED and not clause.has("result") and not (worked_on and value.kind == "number")


def complete(step: Step, bans: Sequence[Clause], messages: Sequence[Sequence[Token]], before: Sequence[Step]) -> None:
    """What is still missing may stand in the condition, a ban, an earlier message or, by its shape, in a result."""
    clause = step.clause
    near = [clause.test[1:], *(each.tokens for each in bans if clause.has("it") or not step.writes)]
    units = [tokenize(each.step.tool.description) for each in step.links.values() if not each.argument]  # "in USD"
    messages = [*messages, *([each for each in told if measure(each.keys, units=True)] for told in units)]
    for parameter in step.missing if clause.points or not (step.left and step.writes) else ():
        found = None
        for tokens in filter(None, [*near, *messages]):
            verb = next((each for each in tokens[:2] if verbs(each.senses)), None)
            value = fill(replace(step.tool, parameters=(parameter,)), tokens, verb).get(parameter.name)
            if not value or value.rivalled or value.kind == "text" or (step.writes and len(value.values) > 1):
                continue
            if value.kind in SHAPED and value.kind != parameter.kind:
                continue
            bound = tokens == near[0] and value.kind == "number" and not parameter.is_id  # "if it is under 5"
            if not bound and (tokens in near or (value.cue >= CUED and value.kind != "words")):
                found = found or value
        step.rows = [row | {parameter.name: found} for row in step.rows] if found else step.rows
    for earlier in (each for each in before[-1:] if each.tool is not step.tool):
        lone = not (step.writes or step.missing[1:] or step.links) and earlier.calls is None
        kinds = (*SHAPED * bool(clause.points or step.left), *("code", "number") * lone)
        step.links |= {each.name: Link(earlier) for each in step.missing if each.kind in kinds}
    texts = {each.name for each in step.tool.parameters if each.kind == "text" and each.required}
    if len(texts) == 2 and "subject" in texts and len(said := texts & step.rows[0].keys()) == 1:
        step.rows = [dict.fromkeys(texts, row[min(said)]) | row for row in step.rows]  # one text is subject and body


def twins(earlier: Step, parameter: Parameter) -> list[str]:
    """The arguments of an earlier step that hold the same kind of thing."""
    given = [each for each in earlier.tool.parameters if each.name in earlier.given]
    same = [each.name for each in given if each.name == parameter.name]
    alike = sorted((each for each in given if _alike(each, parameter)), key=lambda each: "source" in each.roles)
    made = earlier.tool.effect == "writes" and parameter.keys & earlier.tool.subject  # create_playlist(name)
    return same or [each.name for each in alike] or [each.name for each in given if made and each.name == "name"]


def _from(earlier: Step, parameter: Parameter, step: Step) -> Link | None:
    """The result of an earlier step, or the argument that it was given, whichever the task and the schemas point to."""
    tool, clause, kind = earlier.tool, step.clause, parameter.kind
    given = [each for each in tool.parameters if each.name in earlier.given]
    twin = next(iter(twins(earlier, parameter)), "")
    goes_on = clause.has("same", "it") or not (clause.verb and step.hits)  # "And in Paris?", but no order in full
    named = [each for each in twins(earlier, parameter) if is_said(earlier, each, clause)]
    twin = named[0] if named else twin  # "the checking balance", after a transfer from checking
    if not parameter.required:
        return Link(earlier, twin) if twin and tool is step.tool and goes_on else None
    free = not any(each.step is earlier and not each.argument for each in step.links.values())
    usable = free and tool.effect != "writes" and (not earlier.calls or kind == "text" or _holds(earlier, parameter))
    quantity = kind in ("number", "any") and not parameter.roles & {"code", "label"}
    general = "operand" in parameter.roles if quantity else kind == "text" and not parameter.roles & {"topic", "name"}
    general |= quantity and twin not in ("", parameter.name) and bool(clause.verb) and not step.writes
    general |= tool.names_somebody and kind == "name" and clause.has("somebody")
    general |= kind == "name" and any(each.keys & tool.subject for each in step.left)  # "that manager"
    general &= not (twin and (parameter.many or clause.has("same")))
    works_on = (step.tool.verbs & OPERATIONS and clause.verb) or (clause.points and tool is not step.tool)
    if usable and (clause.has("result") or (general and works_on)):
        return Link(earlier)
    if twin and (not step.writes or goes_on or clause.points or not (quantity or kind == "text")):
        return Link(earlier, twin)
    if not free or tool is step.tool:
        return None
    pointed = gives(tool, parameter, step.tool) or clause.has("first", "second", "last", "result")
    if (pointed and (tool.effect != "writes" or kind in ("number", "code"))) or _holds(earlier, parameter, sure=True):
        return Link(earlier)
    named = [each.name for each in given if {each.kind, kind} <= {"name", "text", "path"}]
    named = [each for each in named if Link(earlier, each) not in step.links.values()]
    if len(named) == 1 and not tool.finds and (clause.points or not (step.writes or step.left or step.rows[0])):
        return Link(earlier, named[0])  # "Add it to my list", after a question about a film
    return Link(earlier) if usable and clause.points and (tool.finds or quantity or not step.writes) else None


def is_said(earlier: Step, argument: str, clause: Clause) -> bool:
    given = [call.input.get(argument) for call in earlier.calls or ()]
    given += earlier.rows[0][argument].values if argument in earlier.rows[0] else []
    return any(each.value in given for each in clause.tokens)


def _holds(step: Step, parameter: Parameter, *, sure: bool = False) -> bool:
    records = [(each, call) for call in step.calls or () for each in results.records(call)]
    return any(results.value_in(each, parameter, call, sure=sure) is not None for each, call in records[:20])


def _alike(one: Parameter, other: Parameter) -> bool:
    """Whether two arguments hold the same kind of thing, as `city` and `location` do."""
    if all(each.roles & {"title", "work"} for each in (one, other)):
        return True
    if one.kind != other.kind or ("target" in other.roles and "target" not in one.roles):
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
    first = "reads.minus" in step.tool.verbs or not has(after, "it", "that")
    if first and "operand" in step.tool.parameters[0].roles:
        step.rows, step.links = [{names[1]: step.rows[0][names[0]]}], {names[0]: step.links[names[1]]}
