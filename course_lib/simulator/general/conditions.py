"""The condition of a step: which call can tell whether it holds, and what that call's result says."""

import operator
from collections.abc import Sequence

from ..context import Call
from . import results
from .clauses import Clause
from .readings import NAME, assess, weight
from .steps import Link, Step
from .tokens import COMPARISONS, STOP, Token, keys_in, tokenize, words_of
from .tools import Parameter, Tool
from .vocabulary import measure, nouns, opposites, verbs

_TESTS = {"above": operator.gt, "below": operator.lt, "at_least": operator.ge, "at_most": operator.le}


def check_for(step: Step, tools: Sequence[Tool], planned: Sequence[Step], past: Sequence[Step]) -> Step | None:
    """The read that the condition speaks of, or else the step before. It also gives the step what that lacks."""
    clause, before = step.clause, [*past, *planned]
    if shared := [
        each
        for each in planned
        if each.clause.test and (each.clause.test == clause.test or clause.test[0].has("otherwise", "so"))
    ]:
        return shared[-1].check
    claim = clause.test[1:]
    start = next((i for i, each in enumerate(claim) if each.has(*COMPARISONS)), len(claim))
    bound = next((each for each in claim[start:] if each.kind == "number"), None)
    words = tuple(each for each in claim if each is not bound and not each.has("negation"))
    own = [
        each
        for each in clause.tokens
        if each is not clause.verb and not each.keys & (step.tool.verbs | step.tool.subject)
    ]
    probe = Clause(words, question=True, background=(*clause.background, *own, STOP))
    readers = [each for each in tools if each.effect != "writes" and each is not step.tool]
    found = [assess(probe, each, readers, [*before, step]) for each in readers]
    for each in found:  # the action's own values say more than the condition's plain words
        for name in step.rows[0].keys() & {parameter.name for parameter in each.tool.parameters}:
            value = each.rows[0].get(name)
            if not value or value.guessed or not value.tokens & {*claim}:
                each.rows[0][name] = step.rows[0][name]
                each.sources = [] if each.links.pop(name, None) else each.sources
                each.score += 3 * (step.rows[0][name].kind != "number" or any(p.is_id for p in each.tool.parameters))
    found = [
        each
        for each in found
        if not each.missing
        and not (each.sources and each.rows[0])
        and all(link.step is not step for link in each.links.values())
    ]
    best = max(
        found,
        key=lambda each: (sum(weight(hit, each.tool) for hit in each.hits) >= NAME, each.score + len(each.hits)),
        default=None,
    )
    if planned and (
        not best or not best.hits or (best.tool is planned[-1].tool and not best.used & {*claim} - _plain(best))
    ):
        return planned[-1]
    if not best or not (best.hits or any(not each.guessed for each in best.rows[0].values())):
        return past[-1] if past else None
    for parameter in step.tool.parameters:
        if parameter.name in best.given and (parameter in step.missing or parameter.name in step.links):
            step.links[parameter.name] = Link(best, parameter.name)
        elif step.missing == [parameter] and clause.has("them") and parameter.kind != "text":
            step.links[parameter.name] = Link(best)
    return best


def _plain(step: Step) -> set[Token]:
    return {token for each in step.rows[0].values() if each.kind in ("words", "text") for token in each.tokens}


def holds(test: Sequence[Token], check: Step) -> bool | None:
    """Whether the check's result bears the condition out, or None if it does not say."""
    if not check.calls or len(check.calls) != 1 or results.went_wrong(check.calls[0]):
        return None
    passed = keys_in(tokenize(" ".join(map(str, check.calls[0].input.values()))))
    claim = [each for each in test[1:] if each not in check.used - _plain(check) and not each.keys & passed]
    if not any(each.content or each.has(*COMPARISONS) for each in claim):  # "Is it open? If so"
        claim += [each for each in check.left if check.clause.question]
    verdict = _bears_out(claim, check.tool, check.calls[0])
    denied = any(each.has("negation", "without") for each in claim) != test[0].has("unless")
    return None if verdict is None else verdict != denied


def _bears_out(claim: list[Token], tool: Tool, call: Call) -> bool | None:
    if any(each.has("and", "or") for each in claim):
        return None
    data, about = results.parsed(results.finding(call)), keys_in(claim)
    numbers = [each.value for each in claim if each.kind == "number"]
    test = next((test for role, test in _TESTS.items() if any(each.has(role) for each in claim)), None)
    quantity = Parameter("value", "number", "number", True, False, nouns(about), frozenset(), frozenset())
    number = results.value_in(data, quantity, call)
    words = [each for each in claim if each.content and (not each.keys & tool.vocabulary or opposites(each.senses))]
    if test or numbers:
        said = keys_in(tokenize(" ".join(words_of(call.result[:500])))) | {"amount", "quantity"}
        foreign = [
            each
            for each in words
            if each.kind == "word" and not each.keys & said and not measure(each.keys, units=True)
        ]
        if number is None or len(numbers) != 1 or foreign:
            return None
        return bool((test or operator.eq)(number, numbers[0]))
    if isinstance(data, bool):
        return None if words and not (about & {"available"} and "available" in tool.vocabulary) else data
    if isinstance(data, int | float) and (about & {"available", "unavailable"} or not words):
        return (data > 0) != ("unavailable" in about)
    words = (
        words
        or [each for each in claim[-1:] if opposites(each.senses)]
        or [each for each in claim if verbs(each.senses) or each.content][-1:]
    )
    answers = {results.says(data, word) for word in words}
    if isinstance(data, list) and len(words) <= 1 and answers <= {None}:
        return bool(data) and not words if not about & {"empty"} else not data
    return False if False in answers else True if answers == {True} else None
