"""A clause read as a call of one tool, scored by the words and values that the call explains and those it leaves."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from .arguments import MOST_CALLS, Row, fill, used_by
from .clauses import Clause
from .evidence import CUED
from .links import OPERATIONS, gives, link
from .results import went_wrong
from .steps import Link, Step
from .tokens import Token, has, keys_in, spelled, tokenize
from .tools import Parameter, Tool
from .vocabulary import GET, measure, nouns

NAME, DESCRIPTION = 3, 1.5  # what a word is worth, by where the tool has it
_LONGEST_CHAIN = 3
_MOST_JOINS = 6
_BLANK = Token("", "word", "", roles=frozenset({"filler"}))


def weight(token: Token, tool: Tool) -> float:
    meanings, full = token.keys - {GET, "on", "off"}, token.content or token.has("judge")
    if meanings & (tool.subject | tool.verbs):
        return NAME if full else DESCRIPTION
    if meanings & tool.described:
        return DESCRIPTION if full else 0.5
    return 1 if full and meanings & tool.inputs else 0


def joins(tokens: Sequence[Token], *roles: str) -> list[int]:
    return [i for i, each in enumerate(tokens[1:-1], 1) if each.has(*roles) or each.text == ","][:_MOST_JOINS]


def assess(clause: Clause, tool: Tool, tools: Sequence[Tool], before: Sequence[Step], depth: int = 1) -> Step:
    """The best way to call a tool: with the task's own values, or with one that another tool looks up."""
    if tool.delegates:
        hits = [each for each in clause.tokens if weight(each, tool)]
        score = sum(weight(each, tool) for each in hits) + 0.3 * sum(weight(each, tool) for each in clause.background)
        return Step(tool, clause, hits=hits, score=score)
    direct = max((_read(each, tool, before) for each in _opened(clause, tool)), key=lambda s: (not s.missing, s.score))
    clause, row, found = direct.clause, direct.rows[0], [direct]
    others = [each for each in tools if each is not tool and each.effect != "writes" and not each.delegates]
    open_ones = [each for each in tool.parameters if each.required and not _is_settled(each, direct)]
    for parameter, other in (
        product(open_ones, others) if depth < _LONGEST_CHAIN and (direct.hits or depth == 1) else ()
    ):
        pointed, value = gives(other, parameter, tool), row.get(parameter.name)
        named = {each.kind for each in value.tokens} if value and value.kind == "text" else set()  # "words in a.txt"
        opens = named in ({"path"}, {"url"}) and [each.kind for each in other.parameters] == [*named]
        pointed |= opens and not direct.writes and "list" not in other.verbs
        weak = not value or parameter.kind in ("number", "code") or "target" in parameter.roles
        weak |= (shaped := bool(value and value.cue < CUED and any(each.literal for each in value.tokens)))
        if not (nested := _is_nested(other, parameter, direct, pointed)) and not (pointed and weak):
            continue
        kept = used_by({k: v for k, v in row.items() if k != parameter.name and v.cue >= CUED and v.kind != "number"})
        outer = kept | {each for each in direct.hits if weight(each, other) < weight(each, tool)}
        inner = tuple(_BLANK if each in outer else each for each in clause.tokens)
        source = assess(replace(clause, tokens=inner), other, others, before, depth + 1)
        same = value and value.kind == "number" and value.cue >= CUED and source.used <= value.tokens
        own = [e for e in direct.hits if direct.writes or (e is not clause.verb and weight(e, tool) > weight(e, other))]
        alone = not own and clause.verb if source.hits else not direct.hits  # nothing asks for the outer tool
        if not (same or alone) and _can_supply(source, parameter, direct.writes):
            found.append(step := _read(clause, tool, before, {parameter.name: Link(source)}))
            step.score += 0.6 * pointed * (1 + bool(source.used and parameter.keys & (other.subject | other.product)))
            step.score += 2 * opens
            step.score += parameter.kind == "name" and ((nested and other.names_somebody) or (pointed and shaped))
    return max(found, key=lambda each: each.score)


def _is_settled(parameter: Parameter, step: Step) -> bool:
    if not (value := step.rows[0].get(parameter.name)) or has(step.clause.tokens[2:], "relative_pronoun"):
        return False
    written = step.writes and parameter.kind == "number" and not parameter.is_id  # as the order gives it
    enough = 3 * CUED if value.kind == "number" else CUED  # both its unit and its name: "an 11 m boat"
    return written or bool(value.values[1:]) or (value.cue >= enough and value.kind not in ("words", "name"))


def _is_nested(inner: Tool, parameter: Parameter, outer: Step, pointed: bool) -> bool:
    """Whether the clause names a second tool inside the phrase of the first: "the email of Tom's manager"."""
    tokens, value = outer.clause.tokens, outer.rows[0].get(parameter.name)
    least = 1 if has(tokens[2:], "relative_pronoun") else 0  # a word of both tools is the inner's only after a "who"
    own = (i for i, each in enumerate(tokens) if weight(each, inner) > 1 and weight(each, outer.tool) <= 1.5 * least)
    if (at := max(own, key=lambda i: weight(tokens[i], inner), default=None)) is None or not outer.hits:
        return False
    start = tokens.index(max(outer.hits, key=lambda each: weight(each, outer.tool)))
    if outer.clause.has("or", "versus") or has(tokens[min(at, start) : max(at, start)], "and"):
        return False
    if parameter.kind == "number":
        return not (value and value.cue >= CUED) and weight(tokens[at], inner) >= NAME
    owned = "'s" in spelled(tokens[max(at - 1, 0) : at + 1]) and "'s" not in tokens[start].text
    inside = not outer.writes and weight(tokens[at], inner) >= NAME and (owned or at > start + 1)
    return pointed or inside or inner.names_somebody


def _can_supply(source: Step, parameter: Parameter, writes: bool) -> bool:
    values = source.rows[0].values()
    if (parameter.name in source.given and not source.hits) or source.missing or any(each.rivalled for each in values):
        return False
    if not (source.hits or (source.used and (parameter.kind != "number" or parameter.is_id or not writes))):
        return False  # nothing in the task points at it
    if any(each.guessed for each in values) and source.left and all(measure(e.keys, units=True) for e in source.hits):
        return False  # "a child of 18 kg" is nobody to look up
    if any(each.guessed and all(token.kind == "number" for token in each.tokens) for each in values):
        return False  # 40 is no month
    if source.again and (source.clause.points or not source.used & {*source.clause.tokens}):
        return False  # its result is already there
    bare = any(not each.cue and any(token.kind == "number" for token in each.tokens) for each in values)
    return not (bare and parameter.is_id)  # the 2 of "2 tickets" is nothing to look up


def _opened(clause: Clause, tool: Tool) -> list[Clause]:
    """What follows a colon may be several values and no text. "60x30" may be a size, and "5-8" a range or an id."""
    listing = any(each.text == ":" for each in clause.tokens) or all(each.kind != "text" for each in tool.parameters)
    computes = tool.verbs & OPERATIONS and tool.effect == "reads"

    def opened(token: Token) -> list[Token]:
        if token.kind == "sum" and re.fullmatch(r"[\d.x× ]+", token.text):
            return tokenize(re.sub("[x×]", " by ", token.text))
        if token.kind == "sum" and re.fullmatch(r"[\d.]+(-[\d.]+)+", token.text) and not computes:
            low, high, *more = token.text.split("-")
            if more or (low[3:] and len(low) != len(high)) or all(each.kind != "number" for each in tool.parameters):
                return [Token(token.text, "code", token.text, token.gap)]
            rising = (len(low), low) < (len(high), high)
            return tokenize(f"{low} {'..' if rising else 'by'} {high}")
        words = tokenize(token.text) if listing and token.kind == "dictated" else []
        return [part for each in words for part in opened(replace(each, opens=False))] or [token]

    own, facts = (tuple(e for token in each for e in opened(token)) for each in (clause.tokens, clause.background))
    grown = len(own) + len(facts) - len(clause.tokens) - len(clause.background)
    changed = grown > 0 or any(each.kind == "sum" and each not in own for each in clause.tokens)
    return [clause, replace(clause, tokens=own, background=facts)] if changed and grown < 60 else [clause]


def _read(clause: Clause, tool: Tool, before: Sequence[Step], links: dict[str, Link] | None = None) -> Step:
    step = Step(tool, clause, links=dict(links or {}), again=any(each.tool is tool for each in before[-1:]))
    step.mends = step.again and any(map(went_wrong, before[-1].calls or ()))
    step.sources = [each.step for each in step.links.values()]
    spent = {t for each in step.sources for t in (*each.used, *each.hits) if t.literal or not weight(t, tool)}
    if repeat := _repeat(clause.tokens, tool):
        spent.add(repeat)
    step.times = repeat.value if repeat else 2 if clause.has("twice") else 1
    if not any("source" in each.roles for each in tool.parameters) and step.writes:
        former = (clause.tokens[i : i + 3] for i, each in enumerate(clause.tokens[:-3]) if each.has("source"))
        step.spent = {e for a, b, c in former if b.literal and c.has("goal", "target") for e in (a, b)}  # "from 2 to 6"
        spent |= step.spent
    tokens, facts = ([token for token in each if token not in spent] for each in (clause.tokens, clause.background))
    open_ones = replace(tool, parameters=tuple(each for each in tool.parameters if each.name not in step.links))
    step.rows = _rows(open_ones, tokens, clause.verb, facts)
    pointing = (each for each in clause.tokens if each not in step.used or each.kind == "sum")
    step.hits = list({each.senses: each for each in pointing if weight(each, tool)}.values())
    explained = {*step.used, *spent, clause.verb}
    spare = [each for each in clause.tokens if (each.literal or each.plain) and each not in explained]
    step.left = [each for each in spare if not weight(each, tool) and GET not in each.senses]
    link(step, before)
    step.score = _score(step)
    return step


def _repeat(tokens: Sequence[Token], tool: Tool) -> Token | None:
    """The number of "three times" or "two cards", for a tool that takes no count."""
    if tool.grave or tool.verbs & {GET, "reads.times"} or any("count" in each.roles for each in tool.parameters):
        return None
    things = frozenset() if any(each.required for each in tool.parameters) else tool.subject - tool.inputs
    counts = (a for a, b in pairwise(tokens) if b.keys & things or (b.has("times") and b is tokens[-1]))
    return next((each for each in counts if each.value in range(1, MOST_CALLS + 1)), None)


def _score(step: Step) -> float:
    tool, clause = step.tool, step.clause
    values = [value for each in (step, *step.sources) for value in each.rows[0].values() if not value.rivalled]
    return (
        sum(weight(each, tool) for each in step.hits)
        + sum(max(weight(hit, each.tool) - weight(hit, tool), 0) for each in step.sources for hit in each.hits)
        + 0.4 * min(sum(weight(each, tool) for each in clause.background), 2 * NAME)
        + 0.3 * sum(any(key[0] == "~" for key in each.keys & (tool.verbs | tool.subject)) for each in step.hits)
        + sum(0.5 * bool(clause.verb and clause.verb.keys & each - {GET}) for each in (tool.verbs, tool.subject))
        + sum(1.3 if each.cue >= CUED else 0.4 if each.guessed else 0.8 for each in values)
        + NAME * (step.again and step.has("flag") and clause.verb in step.used)
        + 0.2 * any(each.required and each.name in step.rows[0] for each in tool.parameters)
        + 0.5 * min(len(step.links) - len(step.sources), 1 + 9 * step.again)
        + 1.2 * bool(step.again and step.rows[0] and not step.left)
        - sum(1.2 if each.literal else 0.1 if each.has("common") else 0.4 for each in step.left)
        - sum(bool(nouns(each.keys) & tool.foreign) for each in step.left if not step.links)
        - 0.4 * sum(each.kind == "number" and each not in step.used for each in clause.background)
        - 0.3 * sum(not each & keys_in(clause.tokens) for each in tool.nouns)
        - 3 * (not step.links and any(a.has("target") and b.has("it") for a, b in pairwise(clause.tokens)))
        - 1.6 * len(step.missing)
        - 0.8 * len(step.sources)
    )


def _rows(tool: Tool, tokens: Sequence[Token], verb: Token | None, facts: Sequence[Token]) -> list[Row]:
    """One row, or one for each of "3 apples and 2 pears". What a row lacks, it shares with the row beside it."""
    whole = fill(tool, tokens, verb, facts)
    needed = {each.name for each in tool.parameters if each.required}
    counts = {each.name for each in tool.parameters if "count" in each.roles} & whole.keys()
    words = tokens if used_by(whole) & {*tokens} else facts
    for i in joins(words, "and", "but") if len(whole) > 1 and needed <= whole.keys() else ():
        first, rest = fill(tool, words[:i], verb), _rows(tool, words[i + 1 :], verb, ())
        both = first.keys() & rest[0].keys()
        single = len(both) == 1 and counts and any(counts - each.keys() for each in (first, *rest))
        single = single and (has(words, "one") or not counts & needed)  # "3 apples and a pear"
        gained = used_by(first).union(*map(used_by, rest)) - used_by(whole)
        crowded = sum(len(each.values) > 1 or 2 * each.rivalled for each in whole.values()) > 1
        crowded |= any(each.kind == "text" and words[i] in each.tokens for each in whole.values())
        better = crowded or single or any(each.content or each.keys & {"on", "off"} for each in gained)
        misread = any(first[key].kind == "number" and first[key].cue < CUED <= rest[0][key].cue for key in both)
        if better and not misread and (len(both) > 1 or single):
            shared = {key: each for key, each in whole.items() if key in needed or each.kind in ("date", "time")}
            shared |= {key: replace(whole[key], values=[1]) for key in counts if single}
            if all(both <= row.keys() for row in rest):
                return [shared | row for row in (first, *rest)]
    return [whole]
