"""Finds an argument that its clause lacks: in a result, in an earlier call, or elsewhere in the conversation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..context import Call
from ..wire import compact
from . import results
from .arguments import Filled, as_type, fill
from .choice import LONGEST_CLAUSE, Match
from .tokens import Token, senses_in, tokenize
from .tools import Parameter, Tool
from .vocabulary import verbs

_STEPS_RECALLED = 3


def picked(parameter: Parameter, match: Match, calls: Sequence[Call], *, writes: bool) -> list[Any]:
    """The values in some results, from the records that the clause's spare words describe."""
    clause = match.clause
    listed = [(each, call) for call in calls if not results.went_wrong(call) for each in results.records(call)]
    if parameter.many and not match.left:
        whole = [value for each, call in listed if (value := results.value_in(each, parameter, call)) is not None]
        return whole[0] if len(whole) == 1 and isinstance(whole[0], list) else whole
    words = match.left or [each for each in clause.background if each.content]
    if words and (len(listed) > 1 or (writes and match.left)):
        scores = [sum(bool(results.says(each, word)) for word in words) for each, _ in listed]
        least = len(words) if writes and match.left else max([*scores, 1])
        described = [each for each, score in zip(listed, scores, strict=True) if score >= least]
        if described or (writes and match.left):
            listed, match.left = described, []
    for role, place in (("first", slice(1)), ("second", slice(1, 2)), ("last", slice(-1, None))):
        listed = listed[place] if clause.has(role) else listed
    found = [value for each, call in listed if (value := results.value_in(each, parameter, call)) is not None]
    several = clause.has("all", "them") or (not writes and not clause.has("it"))
    return found if len(found) == 1 or several else []


def recalled(
    parameter: Parameter, match: Match, steps: list[list[Call]], tools: Sequence[Tool], *, writes: bool
) -> list[Any]:
    clause = match.clause
    for calls in reversed(steps[-_STEPS_RECALLED:]):
        tool = next((each for each in tools if each.name == calls[0].name), None)
        if tool is None or (writes and any(map(results.went_wrong, calls))):
            return []
        keys = [each.name for each in tool.parameters if _alike(each, parameter) and each.name in calls[0].input]
        keys = [parameter.name] if parameter.name in keys else keys[-1:]
        given = list({compact(call.input.get(key)): call.input.get(key) for call in calls for key in keys}.values())
        if parameter.kind == "text" and not (given and tool.name == match.tool.name and not writes):
            if tool.effect == "writes":
                return given if clause.has("it") else []
            about = clause.has("it", "them", "that") or senses_in(clause.tokens) & tool.subject
            return ["\n".join(map(results.gist, calls))] if about else given if not writes else []
        quantity = parameter.kind in ("number", "any") and "code" not in parameter.roles
        if given and not (quantity and tool.effect != "writes" and (clause.verb or clause.has("it", "that"))):
            given = given[0] if parameter.many and isinstance(given[0], list) else given
            clear = len(given) == 1 or not writes or clause.has("them", "all")
            if clause.has("first", "second", "last"):
                given, clear = (
                    given[:1] if clause.has("first") else given[1:2] if clause.has("second") else given[-1:],
                    True,
                )
            return [as_type(each, parameter) for each in given] if clear else []
        if found := picked(parameter, match, calls, writes=writes):
            return found
        if given and not clause.has("it"):
            return given
    return []


def _alike(one: Parameter, other: Parameter) -> bool:
    """Whether two arguments hold the same kind of thing, as `city` and `location` do."""
    if one.name == other.name:
        return True
    same = one.kind == other.kind and one.kind in ("place", "path", "url", "email")
    return same or (one.kind == other.kind == "name" and one.senses == other.senses and not other.roles & {"target"})


def nearby(
    parameter: Parameter, match: Match, places: Sequence[Sequence[Token]], *, sure: bool = False
) -> Filled | None:
    """The first of some other clauses or messages that has one clear value for an argument."""
    for tokens in filter(None, places):
        verb = tokens[0] if verbs(tokens[0].senses) else None
        filled = fill(replace(match.tool, parameters=(parameter,)), tokens, verb, sure=sure)
        rivals = [each for each in tokens if each.content and each not in filled.used and each is not verb]
        rivals = [each for each in rivals if not each.senses & match.tool.vocabulary and not verbs(each.senses)]
        found = filled.values.get(parameter.name, [])
        clear = len(found) == 1 or match.tool.effect == "reads" or match.clause.has("them")
        labelled = any(
            a.has("name") or a.senses & parameter.senses
            for a, b in zip(tokens, tokens[1:], strict=False)
            if b in filled.used
        )
        clear &= not filled.by_order and (labelled or not sure or parameter.kind != "name")
        if found and clear and not (filled.guessed and rivals):
            return filled
    return None


def earlier_words(texts: Sequence[str]) -> list[list[Token]]:
    return [tokenize(each[:2000])[:LONGEST_CLAUSE] for each in texts]


def comes_first(match: Match, parameter: Parameter) -> bool:
    """In "divide it by 4" and "subtract 4" the earlier result is the first operand; in "divide 4 by it" it is not."""
    first, tokens = match.tool.parameters[0], match.clause.tokens
    operations = {"reads.plus", "reads.minus", "reads.times", "reads.divide", "reads.power"}
    if parameter is first or first.kind != parameter.kind or not match.tool.verbs & operations:
        return False
    number = next((i for i, each in enumerate(tokens) if each.kind == "number"), 0)
    if "reads.minus" in match.tool.verbs:
        return not tokens[number - 1].has("source")
    return not any(each.has("it", "that") for each in tokens[number:])
