"""Which tool a clause asks for: each is scored by the words and values that it explains, and by those it leaves."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .arguments import CUED, MOST_CALLS, Row, fill, used_by
from .clauses import Clause
from .links import gives, link
from .permission import permits
from .steps import Link, Step
from .tokens import Token, keys_in, tokenize
from .tools import Parameter, Tool
from .vocabulary import GET, is_known, verbs

NAME, DESCRIPTION = 3, 1.5  # what a word is worth, by where the tool has it
_LONGEST_CHAIN = 3
_MOST_JOINS = 6


def choose(clause: Clause, tools: Sequence[Tool], before: Sequence[Step] = ()) -> Step | None:
    """The best of the readings that the clause permits and bears out."""
    steps = [assess(clause, tool, tools, before) for tool in tools]
    ranked = sorted(
        (each for each in steps if permits(each, tools) and _convincing(each)), key=lambda each: -each.score
    )
    if ranked:
        ranked[0].others = ranked[1:]
    return ranked[0] if ranked else None


def parts(clause: Clause, tools: Sequence[Tool]) -> list[Clause]:
    """A clause in several, if its halves ask for different tools."""
    for i in _joins(clause.tokens, "and", "or" if clause.question else "and"):
        left, right = replace(clause, tokens=clause.tokens[:i]), replace(clause, tokens=clause.tokens[i + 1 :])
        if not (first := choose(left, tools)):
            continue
        second = choose(right, tools) or choose(right := replace(right, verb=None, question=True), tools)
        if second and second.tool is not first.tool:
            own = [each for each in second.hits if weight(each, second.tool) > max(weight(each, first.tool), 1)]
            whole = choose(clause, tools)
            if own and not (whole and (whole.sources or {*own} <= whole.used)):
                shared = replace(
                    left, background=(*left.background, *right.tokens)
                )  # "the weather and the time in Oslo"
                return [shared if first.missing and not second.missing else left, *parts(right, tools)]
    return [clause]


def _joins(tokens: Sequence[Token], *roles: str) -> list[int]:
    return [i for i, each in enumerate(tokens[1:-1], 1) if each.has(*roles) or each.text in (",", "а")][:_MOST_JOINS]


def weight(token: Token, tool: Tool) -> float:
    meanings = token.keys - {GET, "on", "off"}
    if meanings & (tool.subject | tool.verbs):
        return NAME if token.content or token.has("judge") else DESCRIPTION
    if meanings & tool.described:
        return DESCRIPTION if token.content or token.has("judge") else 0.5
    return 1 if token.content and meanings & tool.inputs else 0


def assess(clause: Clause, tool: Tool, tools: Sequence[Tool], before: Sequence[Step], depth: int = 1) -> Step:
    """The best way to call a tool: with the task's own values, or with one that another tool looks up."""
    if tool.delegates:
        hits = [each for each in clause.tokens if weight(each, tool)]
        score = sum(weight(each, tool) for each in hits) + 0.3 * sum(weight(each, tool) for each in clause.background)
        return Step(tool, clause, hits=hits, score=score + 0.2 * any(each.tool is tool for each in before[-1:]))
    actions = frozenset().union(*(each.verbs for each in tools if each.effect == "writes")) - tool.vocabulary
    if clause.question and not any(
        each.kind == "text" for each in tool.parameters
    ):  # "What does it cost to cast fireball?"
        clause = replace(
            clause,
            tokens=tuple(
                replace(each, roles=frozenset({"filler"})) if each.keys & actions and each.content else each
                for each in clause.tokens
            ),
        )
    readings = [_reading(each, tool, before) for each in _opened(clause)]
    direct = max(readings, key=lambda each: (not each.missing, each.score))
    others = [each for each in tools if each is not tool and each.effect != "writes" and not each.delegates]
    chained = []
    for parameter in tool.parameters if depth < _LONGEST_CHAIN and (direct.hits or depth == 1) else ():
        value = direct.rows[0].get(parameter.name)
        if not parameter.required or (value and value.cue >= CUED and value.kind not in ("words", "name", "number")):
            continue
        if value and parameter.many and len(value.values) > 1:
            continue
        kept = used_by(
            {
                key: each
                for key, each in direct.rows[0].items()
                if key != parameter.name and each.cue >= CUED and each.kind != "number"
            }
        )
        for other in others:
            outer = {each for each in direct.hits if not weight(each, other)}
            rest = replace(clause, tokens=tuple(each for each in clause.tokens if each not in kept | outer))
            pointed = gives(other, parameter, tool)
            if pointed or _is_nested(clause, other, parameter, direct):
                source = assess(rest, other, others, before, depth + 1)
                if _can_supply(source, parameter, before):
                    chained.append(step := _reading(clause, tool, before, {parameter.name: Link(source)}))
                    step.score += 0.3 * pointed + 0.9 * bool(
                        pointed and source.used and not parameter.keys & other.inputs
                    )
    return max([direct, *chained], key=lambda each: each.score)


def _is_nested(clause: Clause, inner: Tool, parameter: Parameter, outer: Step) -> bool:
    """Whether the clause names a second tool inside the phrase of the first: "the email of Tom's manager"."""
    tokens = clause.tokens
    places = [i for i, each in enumerate(tokens) if weight(each, inner) >= NAME > weight(each, outer.tool)]
    if not places or not outer.hits or clause.has("or", "versus") or (outer.writes and parameter.kind != "number"):
        return False
    start = tokens.index(outer.hits[0]) if outer.hits[0] in tokens else 0
    joined = any(each.has("and") or each.text == "," for each in tokens[start : places[0]])
    inside = places[0] > start and not joined and not outer.hits[0].text.endswith("'s")
    owned = inside or tokens[places[0]].text.endswith("'s")
    value = outer.rows[0].get(parameter.name)
    return (owned or parameter.kind == "number") and not (value and value.cue >= CUED and value.kind == "number")


def _can_supply(source: Step, parameter: Parameter, before: Sequence[Step]) -> bool:
    values = source.rows[0].values()
    if parameter.name in source.given or source.missing or any(each.rivalled for each in values):
        return False
    if any(each.tool is source.tool for each in before[-1:]) and not source.used & {*source.clause.tokens}:
        return False  # its result is already there
    bare = any(not each.cue and all(token.kind == "number" for token in each.tokens) for each in values)
    return not (bare and parameter.is_id)  # the 2 of "2 tickets" is nothing to look up


def _opened(clause: Clause) -> list[Clause]:
    """What follows a colon may be one text, or several values."""
    opened = [t for each in clause.tokens for t in (tokenize(each.text) if each.kind == "dictated" else [each])]
    colon = any(each.text == ":" for each in clause.tokens) and len(opened) < 60
    sides = [t for each in clause.tokens for t in _sides(each)]
    return [
        clause,
        *(
            replace(clause, tokens=tuple(each))
            for each in [opened] * colon + [sides] * (len(sides) > len(clause.tokens))
        ),
    ]


def _sides(token: Token) -> list[Token]:
    """ "60x30" as a size."""
    return (
        tokenize(re.sub("[x×]", " by ", token.text))
        if token.kind == "sum" and re.fullmatch(r"[\d.x× ]+", token.text)
        else [token]
    )


def _reading(clause: Clause, tool: Tool, before: Sequence[Step], links: dict[str, Link] | None = None) -> Step:
    step = Step(tool, clause, links=dict(links or {}), again=any(each.tool is tool for each in before[-1:]))
    step.times = 2 if clause.has("twice") else 1
    step.sources = [each.step for each in step.links.values()]
    spent = frozenset().union(*({*each.used, *each.hits} for each in step.sources))
    tokens, facts = (
        [t for t in each if t not in spent or weight(t, tool) and not t.literal]
        for each in (clause.tokens, clause.background)
    )
    pairs = zip(tokens, tokens[1:], strict=False)
    things = (
        tool.subject - tool.inputs
        if not any(each.required for each in tool.parameters) and not tool.grave
        else frozenset()
    )
    repeats = [
        a
        for a, b in pairs
        if a.value in range(1, MOST_CALLS + 1) and (b.has("times") and b is tokens[-1] or b.keys & things)
    ]
    if repeats and not any("count" in each.roles for each in tool.parameters) and not tool.verbs & {GET, "reads.times"}:
        step.times, spent = repeats[0].value, spent | {repeats[0]}
        tokens.remove(repeats[0])
    open_ones = replace(tool, parameters=tuple(each for each in tool.parameters if each.name not in step.links))
    step.rows = _rows(open_ones, tokens, clause.verb, facts)
    used = step.used
    pointing = (each for each in clause.tokens if each not in used or each.kind == "sum")
    step.hits = list({each.senses: each for each in pointing if weight(each, tool)}.values())
    reason = next((i for i, each in enumerate(clause.tokens) if each.has("because")), len(clause.tokens))
    spare = [each for each in clause.tokens[:reason] if each.content and not each.roles and each not in used | spent]
    step.left = [e for e in spare if not weight(e, tool) and GET not in e.senses and e is not clause.verb]
    link(step, before)
    values = [value for row in step.rows for value in row.values()]
    step.score = (
        sum(weight(each, tool) for each in step.hits)
        + sum(weight(t, each.tool) for each in step.sources for t in each.hits if t not in step.hits)
        + 0.4 * min(sum(weight(each, tool) for each in clause.background), 2 * NAME)
        + sum(_worth(each) for each in (step, *step.sources))
        + 0.5 * bool(clause.verb and clause.verb.keys & tool.verbs - {GET})
        + 0.3 * sum(any(key[0] == "~" for key in each.keys & (tool.verbs | tool.subject)) for each in step.hits)
        + 0.2 * any(each.required and each.name in step.rows[0] for each in tool.parameters)
        - 0.4 * sum(each.kind == "number" and each not in used for each in clause.background)
        + 1.2 * (step.again and bool(values) and not step.left)
        - sum(1.2 if each.literal else 0.4 for each in step.left)
        - 0.3 * sum(not each & keys_in(clause.tokens) for each in tool.nouns)
        - 1.0 * len(step.missing)
        - 0.8 * len(step.sources)
    )
    return step


def _worth(step: Step) -> float:
    values = [value for value in step.rows[0].values() if not value.rivalled]
    worth = sum(1.3 if each.cue >= CUED else 0.4 if each.kind in ("words", "text") else 0.8 for each in values)
    return worth + 0.5 * len(step.links.keys() - {k for k, each in step.links.items() if each.step in step.sources})


def _rows(tool: Tool, tokens: Sequence[Token], verb: Token | None, facts: Sequence[Token]) -> list[Row]:
    """One row, or one for each of "3 apples and 2 pears". What a row lacks, it shares with the row beside it."""
    whole = fill(tool, tokens, verb, facts)
    told = not used_by(whole) & {*tokens}
    words = facts if told else tokens
    for i in _joins(words, "and") if len(whole) > 1 else ():
        first, rest = fill(tool, words[:i], verb), _rows(tool, words[i + 1 :], verb, ())
        both = first.keys() & rest[0].keys()
        needed = {each.name for each in tool.parameters if each.required}
        counts = {each.name for each in tool.parameters if "count" in each.roles}
        single = len(both) == 1 and words[i].has("and") and (first.keys() ^ rest[0].keys()) <= counts
        gained = used_by(first).union(*map(used_by, rest)) - used_by(whole)
        more = any(each.literal or single or each.keys & {"on", "off"} for each in gained) or any(
            len(each.values) > 1 for each in whole.values()
        )
        more &= not any(first[key].cue < CUED <= rest[0][key].cue and first[key].kind == "number" for key in both)
        if more and needed <= whole.keys() and (len(both) > 1 or (single and counts & whole.keys() - both)):
            if single and needed & counts and not words[i + 1].has("one"):
                continue
            one = {key: replace(whole[key], values=[1]) for key in counts & whole.keys() if single}
            shared = {
                key: each
                for key, each in whole.items()
                if key not in both and (key in needed or each.kind in ("date", "time"))
            }
            return [shared | one | row for row in (first, *rest)]
    return [whole]


def _convincing(step: Step) -> bool:
    """Whether the evidence for the tool outweighs the words that speak of something else."""
    tool, clause = step.tool, step.clause
    if tool.delegates:
        return any(each.content for each in step.hits)
    values = [value for each in (step, *step.sources) for value in each.rows[0].values()]
    if any(weight(each, tool) >= NAME for each in step.hits):
        return True
    if "reads.search" in tool.verbs and values and "knowledge" in tool.subject | tool.described:
        return clause.question or bool(clause.verb and GET in clause.verb.senses)
    own = [each for each in values if each.tokens & {*clause.tokens}]
    foreign = sum(1 if is_known(each.senses) or each.literal else 0.6 for each in step.left)
    if step.again and own and not step.missing and not foreign:  # "And in Paris?"
        return all(each.kind not in ("words", "text") for each in own) or not clause.has("actor", "wh")
    if step.again and clause.has("same") and not any(each.content for each in clause.tokens):  # "Again!"
        return not clause.has("wh")
    firm = sum(each.cue >= CUED and each.kind not in ("words", "name") for each in values)
    firm += sum(each.cue >= CUED and each.kind == "name" for each in values) // 2 * 2  # "from Oslo to Rome"
    numbers = sum(each.kind == "number" for each in values)
    evidence = sum(weight(each, tool) for each in step.hits) + 1.2 * firm + 0.6 * numbers * (numbers > 1)
    evidence += 0.5 * min(sum(weight(each, tool) for each in clause.background), NAME)
    evidence += 0.5 * sum(weight(t, each.tool) for each in step.sources for t in each.hits)
    if not step.left and not step.missing and not any(each.kind in ("words", "text") for each in own):
        looks = bool(clause.verb and not verbs(clause.verb.senses, "writes") and verbs(clause.verb.senses))
        asks = clause.question and not clause.has("yes_no") and not any(each.kind == "name" for each in own)
        evidence += 1.2 * ((looks or asks) and not clause.has("advice"))
    return evidence - 0.7 * len(step.missing) >= 1.1 + 0.45 * foreign
