"""Gives each argument of a tool the stretch of the task that suits it best, and says how sure that is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby
from typing import Any

from .mentions import Mention, bare, capitalised, mentions_in
from .tokens import Token, keys_in, spelled, words_of
from .tools import Parameter, Tool
from .vocabulary import GET, Senses, measure, plain, unit_factor, verbs

MOST_CALLS = 50
_DATE_PARTS = ("year", "month", "day")
_IN_A_LIST = ("and", "or", "versus", "range", "article", "place", "target", "topic", "of", "same", "sign")
CUED = 1.5  # what a word beside a value must be worth to say where the value belongs

# How well each kind of mention suits each kind of argument. From 4 up, its shape alone is evidence.
_NAMES = {"quote": 3, "name": 2.5, "code": 2.2, "words": 1}
_SHAPES = {"email": 2, "path": 2, "url": 2, "phone": 2, "dictated": 1.5}
_SUITS: dict[str, dict[str, float]] = {
    "number": {"number": 3},
    "code": {"code": 4, "number": 3, "quote": 2, "phone": 1, "name": 0.6},
    "email": {"email": 5},
    "url": {"url": 5, "quote": 1},
    "path": {"path": 5, "quote": 2, "words": 0.5, "name": 1},
    "phone": {"phone": 5, "code": 2},
    "date": {"date": 5},
    "time": {"time": 5},
    "sum": {"sum": 5, "quote": 2, "dictated": 2, "name": 0.6, "code": 0.6},
    "place": _NAMES | {"path": 1, "number": 0.2},
    "name": _NAMES | _SHAPES | {"date": 0.3, "time": 0.3, "number": 0.2},
    "any": _NAMES | _SHAPES | {"number": 2.6},
    "text": {"quote": 4, "dictated": 4},
}


@dataclass(frozen=True)
class Value:
    values: list[Any]  # several make a list, or several calls
    tokens: frozenset[Token]
    kind: str  # of its mention, or "text" or "flag"
    cue: float = 0  # how strongly its shape or its neighbours say where it belongs
    lead: float = 9  # over the next best stretch
    vague: bool = False  # it would do as well for an argument that is still open
    swappable: bool = False  # with another argument's value

    @property
    def rivalled(self) -> bool:
        return self.lead < 0.15

    @property
    def guessed(self) -> bool:
        """Whether it is plain words, taken for want of anything better."""
        return self.kind in ("words", "text") and self.cue < CUED


Row = dict[str, Value]
Scores = dict[tuple[Parameter, Mention], float]


def used_by(row: Row) -> frozenset[Token]:
    return frozenset().union(*(each.tokens for each in row.values()))


def fill(tool: Tool, tokens: Sequence[Token], verb: Token | None = None, facts: Sequence[Token] = ()) -> Row:
    """`facts` are the task's statements. They fill what the request itself leaves open."""
    own, tokens = len(facts), [*facts, *tokens]
    mentions = mentions_in(tool, tokens, verb)
    cues = {(p, m): _cue(p, m, tool, tokens) for p in tool.parameters for m in mentions if _suit(p, m, tokens)}
    scores = {
        (p, m): _suit(p, m, tokens) + cue + _standing(m, tool, tokens, verb) + 0.7 * (m.start >= own) + 0.1 * p.required
        for (p, m), cue in cues.items()
        if cue >= 0 and (p.required or _may_be_given(p, m, cue, tool, m.start >= own))
    }
    row: Row = {}
    for parameter in (each for each in tool.parameters if each.kind == "boolean"):
        row |= _flag(parameter, tool, tokens, own)
    chosen = _assigned({pair: each for pair, each in scores.items() if tokens[pair[1].start] not in used_by(row)})
    for parameter, mention in chosen.items():
        taken = used_by(row) | {tokens[each.start] for each in chosen.values() if each is not mention}
        free = [each for each in mentions if cues.get((parameter, each), -1) >= 0 and tokens[each.start] not in taken]
        listed = _listed_with(mention, parameter, free, tokens, tool)
        values = [_converted(each, parameter, tokens[listed[-1].end :]) for each in _values(listed, tokens)]
        cue = cues[parameter, mention] + CUED * (_suit(parameter, mention, tokens) >= 4)
        kind = "words" if mention.kind == "number" and parameter.kind in ("name", "place") else mention.kind
        row[parameter.name] = Value(values, frozenset(tokens[listed[0].start : listed[-1].end]), kind, cue)
    for parameter in sorted(tool.parameters, key=lambda each: (not each.roles & {"topic", "because"}, each.required)):
        if parameter.kind in ("text", "brief") and parameter.name not in row:
            row |= _free_text(parameter, tool, tokens[own:], verb, used_by(row))
    taken = used_by(row)
    for parameter, mention in chosen.items():
        score = scores[parameter, mention]
        rivals = [scores.get((parameter, each), -9) for each in mentions if tokens[each.start] not in taken]
        vacant = any(
            p.name not in row and m.start == mention.start and s > score - 0.05 for (p, m), s in scores.items()
        )
        crossed = any(
            _gain(scores, chosen, parameter, other) > -0.05 and not _in_order(parameter, other, chosen, tokens)
            for other in chosen
            if other is not parameter
        )
        row[parameter.name] = replace(
            row[parameter.name], lead=score - max(rivals, default=-9), vague=vacant, swappable=crossed
        )
    return {each.name: row[each.name] for each in tool.parameters if each.name in row}


def _assigned(scores: Scores) -> dict[Parameter, Mention]:
    """The best pairs first. Then two arguments swap if that suits them better, or as well and keeps the order."""
    chosen: dict[Parameter, Mention] = {}
    for parameter, mention in sorted(scores, key=lambda pair: -scores[pair]):
        clock = mention.kind in ("time", "date") and parameter.kind == "number"  # 7:30 is an hour and a minute
        if parameter not in chosen and (
            clock or all(m.end <= mention.start or mention.end <= m.start for m in chosen.values())
        ):
            chosen[parameter] = mention
    ordered = [each for each in dict.fromkeys(pair[0] for pair in scores) if each in chosen]
    for one, other in [*combinations(ordered, 2)] * 2:
        if _gain(scores, chosen, one, other) > (-0.01 if chosen[one].start > chosen[other].start else 0.01):
            chosen[one], chosen[other] = chosen[other], chosen[one]
    return chosen


def _gain(scores: Scores, chosen: dict[Parameter, Mention], one: Parameter, other: Parameter) -> float:
    crossed = scores.get((one, chosen[other]), -9) + scores.get((other, chosen[one]), -9)
    return crossed - scores[one, chosen[one]] - scores[other, chosen[other]]


def _in_order(one: Parameter, other: Parameter, chosen: dict[Parameter, Mention], tokens: Sequence[Token]) -> bool:
    """Whether their order says which is which: "3 by 4", "5x8", "tea is green", or any two operands."""
    first, second = sorted((chosen[one], chosen[other]), key=lambda each: each.start)
    between = [each for each in tokens[first.end : second.start] if each.kind == "word" or each.text == "."]
    close = len(between) < 2 or (
        first.kind == "number" and not any(each.content or each.has("doer") for each in between)
    )
    alike = "operand" in one.roles & other.roles or one.keys == other.keys or measure(one.keys) & measure(other.keys)
    numbered = len({re.sub(r"\d|_?[ab]$", "", each.name) for each in (one, other)}) == 1
    return bool(alike) or numbered or close or first.kind in ("date", "time")


def _suit(parameter: Parameter, mention: Mention, tokens: Sequence[Token]) -> float:
    if mention.owner:
        return 5 * (mention.owner is parameter)
    kind, led = mention.kind, mention.start > 0 and tokens[mention.start - 1].has("at")
    if kind == "time" and parameter.kind == "number":
        whole = not re.search(r":(?!00)", mention.value)
        return 4 * bool("hour" in parameter.keys or (parameter.name == "minute") or whole and "time" in parameter.keys)
    if kind == "date" and parameter.kind == "number":
        return 4 * bool(parameter.name in _DATE_PARTS and re.fullmatch(r"\d{4}-\d\d-\d\d", mention.value))
    if kind == "number" and parameter.kind == "time":
        return 3.5 * (led and mention.value in range(24) and not _unit(mention, tokens) - {"hour"})
    if kind == "number" and parameter.type == "integer" and mention.value != int(mention.value):
        return 3 * bool(unit_factor(_unit(mention, tokens), parameter.keys))
    if kind in ("quote", "dictated") and parameter.kind != "text" and len(mention.value.split()) > 8:
        return 1.2 * (parameter.kind in ("name", "any") and not parameter.roles)
    if kind == "name" and parameter.kind == "code" and not mention.value.isupper():
        return 0
    if kind == "date" and parameter.kind != "date" and mention.value.isalpha():
        return 0.2 * (parameter.kind == "name" and not tokens[mention.start].has("today", "later"))
    return _SUITS.get(parameter.kind, {}).get(kind, 0) or 4 * (kind == "time" and "time" in parameter.roles)


def _unit(mention: Mention, tokens: Sequence[Token]) -> Senses:
    signs = [each for each in tokens[max(mention.start - 1, 0) : mention.start] if each.text in "$€£₽"]
    return keys_in(signs or tokens[mention.end : mention.end + 1]) if mention.kind == "number" else frozenset()


def _cue(parameter: Parameter, mention: Mention, tool: Tool, tokens: Sequence[Token]) -> float:
    """What the words around a value say for this argument. Below zero, they rule it out."""
    shared = frozenset().union(*(each.keys for each in tool.parameters if each is not parameter))
    named = parameter.keys | (tool.subject if parameter.name in ("id", "number", "name") else frozenset())
    before, after = _neighbours(tokens[: mention.start][::-1], True), _neighbours(tokens[mention.end :], False)
    if mention.kind == "number" and after and after[0] is not tokens[mention.end] and len(before) > 0:
        after = after if tokens[mention.end].has("of", "per") else []
    cue = 0.0
    for side, worth in ((before, 2.0), (after, 2.2 if mention.kind == "number" else 1.6)):
        for distance, token in enumerate(side):
            near = 1 if token.keys & named - shared else 0.8 if token.keys & parameter.hints - shared else 0
            near = near or 0.4 * bool(token.keys & named)
            cue += (
                worth
                * near
                * 0.8**distance
                * (distance == 0 or mention.kind == "number" or token is side[-1])
                / (1 if distance == 0 or mention.kind == "number" else 3)
            )
    lead = next((each for each in tokens[: mention.start][::-1] if not each.has("article", "sign")), None)
    if lead and lead.roles & parameter.roles - {"date", "time"}:
        cue += CUED if not lead.has("place") or "place" in parameter.roles or not lead.text.isascii() else 0.5
    elif lead and lead.has("place") and mention.owner and "target" in parameter.roles:  # "And in euros?"
        cue += CUED
    elif lead and "source" in parameter.roles and lead.kind == "number":
        cue += CUED + 0.1
    elif lead and "reads.minus" in tool.verbs and lead.has("source") and parameter is tool.parameters[0]:
        cue += CUED
    if "letter" in parameter.keys and parameter.kind != "number":
        cue += 3 * (len(str(mention.value)) == 1)
    if mention.kind != "number":
        counted = lead and lead.kind == "number" and any("count" in each.roles for each in tool.parameters)
        return cue + CUED * bool(counted and mention.kind in ("words", "name"))  # "3 apples"
    unit = _unit(mention, tokens)
    cue += 0.1 * ("count" in parameter.roles and parameter.type == "integer" and mention.value in range(1, 21))
    said, wanted = measure(unit, units=True), measure(parameter.keys) or measure(parameter.hints)
    wanted = frozenset() if "per" in words_of(parameter.name) and not said & wanted else wanted
    if said & wanted:
        cue += CUED + 0.5 * bool(unit_factor(unit, parameter.keys))
    elif said and (wanted or parameter.is_id) and not unit & parameter.keys and cue < CUED:
        return -1
    if lead and lead.has("per") and any(f"per_{mention.value}" in each.name for each in tool.parameters):
        return -1
    counts = unit & tool.subject and tokens[mention.end :] and tokens[mention.end].text.endswith("s")
    other_thing = (
        len(parameter.name) > 4
        and not cue
        and keys_in(tokens[max(mention.start - 1, 0) : mention.start]) & tool.subject - verbs(tool.subject)
    )
    few = not cue and mention.value < 100 and any("count" in each.roles for each in tool.parameters)
    if parameter.is_id and (counts or other_thing or few):
        return -1  # "2 tickets" is no ticket, "order 15" is no user_id, and "put 2 in my cart" names no product
    if "count" in parameter.roles and not said and tokens[mention.end :] and tokens[mention.end].content:
        cue += CUED if not unit & shared or unit & tool.subject else 0.4  # "3 apples"
    return -1 if parameter.kind in ("name", "place") and len(tool.parameters) > 1 and cue < CUED else cue


def _neighbours(tokens: Sequence[Token], backwards: bool) -> list[Token]:
    """The telling words on one side of a value, as far as the next value or comma."""
    found: list[Token] = []
    for i, token in enumerate(tokens[:6]):
        if token.literal or token.text in (",", ".", ";") or token.has("and", "but"):
            unit = backwards and token.kind == "number" and found and found[-1] is tokens[i - 1]
            return found[:-1] if unit and (i > 1 or measure(found[-1].keys, units=True)) else found
        if token.kind == "word" and (token.content or token.has("light", "sign", "sides")):
            found.append(token)
    return found[:3]


def _standing(mention: Mention, tool: Tool, tokens: Sequence[Token], verb: Token | None) -> float:
    """How much like a thing plain words stand: as the verb's object, after a preposition, or beside the tool's word."""
    if mention.kind not in ("words", "name"):
        return 0
    led = [each for each in tokens[: mention.start] if not each.has("article", "addressee")][-1:]
    beside = keys_in([*led, *tokens[mention.end : mention.end + 1]])
    score = 0.5 * any(each is verb or each.kind == "number" or each.has("light") for each in led)
    score += 0.3 * any(each.has("place", "topic", "of", "source", "target") for each in led)
    score += 0.2 * (mention.start > 0 and tokens[mention.start - 1].has("article"))
    score += 0.4 * bool(beside & (tool.subject | tool.described)) + 0.4 * tokens[mention.end - 1].text.endswith("'s")
    return (
        score
        + 0.5 * capitalised(tokens[mention.start]) * (mention.kind == "words")
        - 0.5 * (mention.kind == "words" and mention.value.endswith(("ed", "ing", "ly")))
    )


def _may_be_given(parameter: Parameter, mention: Mention, cue: float, tool: Tool, own: bool) -> bool:
    """An optional argument takes a value only on evidence."""
    if cue >= 1.2 or mention.owner or mention.kind == parameter.kind != "number":
        return True
    numbers = mention.kind == parameter.kind == "number"
    return own and (numbers or (mention.kind in ("quote", "name") and len(tool.parameters) == 1))


def _listed_with(
    best: Mention, parameter: Parameter, free: list[Mention], tokens: Sequence[Token], tool: Tool
) -> list[Mention]:
    """The mention and those in one list with it, as in "Tokyo, Oslo and Rome"."""
    wordy = {"name", "words", "code", "option"} if best.kind != "option" or parameter.kind != "option" else set()
    alike = [each for each in free if each.kind == best.kind or {each.kind, best.kind} <= wordy]
    runs: list[list[Mention]] = []
    for mention in alike:
        between = tokens[runs[-1][-1].end : mention.start] if runs else []
        joined = any(each.has("and", "or", "versus") or each.text == "," for each in between)
        joined |= len(between) == 1 and between[0].has("range") and best.kind == "number" and parameter.is_id
        joined |= parameter.many and not between and best.kind == "number"
        quiet = all(
            each.keys & tool.vocabulary - {GET}
            or measure(each.keys, units=True)
            or each.has(*_IN_A_LIST)
            or each.text in ",#№"
            for each in between
        )
        if runs and joined and quiet and len(between) < 6:
            runs[-1].append(mention)
        else:
            runs.append([mention])
    listed = next((run for run in runs if best in run), [best])
    commas = not any(each.has("and", "or", "versus") for each in tokens[listed[0].end : listed[-1].start])
    qualified = commas and len(listed) == 2 and best.kind in wordy and not parameter.many  # "Paris, France"
    return [best] if qualified else listed


def _values(listed: list[Mention], tokens: Sequence[Token]) -> list[Any]:
    values = [listed[0].value]
    for mention in listed[1:]:
        low, high = values[-1], mention.value
        if tokens[mention.start - 1].has("range") and isinstance(low, int) and isinstance(high, int):
            values += range(low + 1, min(high, low + MOST_CALLS + 1))
        values.append(high)
    return values


def _converted(value: Any, parameter: Parameter, after: Sequence[Token]) -> Any:
    if parameter.kind == "number" and parameter.name in _DATE_PARTS and "-" in str(value)[1:]:
        return int(value.split("-")[_DATE_PARTS.index(parameter.name)])
    if parameter.kind == "time" and isinstance(value, int):
        value = f"{value}:00"
    clock = re.fullmatch(r"(\d+):?(\d*) ?([ap]m)?", plain(value)) if isinstance(value, str) else None
    if clock and parameter.kind in ("time", "number"):
        evening = clock[3] == "pm" or any(each.has("evening") for each in after[:3])
        hour, minute = int(clock[1]) % 12 + 12 * evening if clock[3] or evening else int(clock[1]), int(clock[2] or 0)
        return f"{hour:02}:{minute:02}" if parameter.kind == "time" else minute if "minute" in parameter.keys else hour
    if parameter.kind == "number" and after:
        units = (unit_factor(after[0].keys, each) for each in (parameter.keys, parameter.hints))
        value = round(value * next(filter(None, units), 1), 4)
    return as_type(value, parameter)


def as_type(value: Any, parameter: Parameter) -> Any:
    if parameter.type == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    return str(value) if parameter.type == "string" else value


def _flag(parameter: Parameter, tool: Tool, tokens: Sequence[Token], own: int) -> Row:
    named = [each for each in tokens if each.keys & (parameter.keys - {"on"} - tool.subject) and each.kind == "word"]
    switches = [each for each in tokens[own:] if bare(each.senses) & {"on", "off"}]
    if not named and (parameter.required or "on" in bare(parameter.keys)) and switches:
        off = any("off" in bare(each.senses) for each in switches)
        return {parameter.name: Value([not off], frozenset(switches[:1]), "flag", CUED)}
    if not named:
        return {}
    at = tokens.index(named[0])
    denied = [each for each in tokens[max(at - 2, 0) : at + 2] if each.has("negation", "without") or each.text == "off"]
    return {parameter.name: Value([not denied], frozenset([*named, *denied]), "flag", CUED)}


def _free_text(
    parameter: Parameter, tool: Tool, tokens: Sequence[Token], verb: Token | None, used: frozenset[Token]
) -> Row:
    """The longest stretch that nothing else took, less the words that only lead to the tool."""
    cues = [i for i, each in enumerate(tokens) if each.roles & parameter.roles or each.keys & parameter.keys]
    heading = "topic" in parameter.roles and sum(each.kind == "text" for each in tool.parameters) > 1
    if heading or (not parameter.required and len(tool.parameters) > 1):
        tokens = tokens[cues[0] + 1 :] if cues else []
    elif "topic" in parameter.roles and tool.effect != "writes":
        tokens = tokens[next((i for i, each in enumerate(tokens) if each.has("about")), 0) :]
    stretches = []
    for taken, run in groupby(tokens, lambda token: token in used or token is verb or token.text == "."):
        words = [] if taken else list(run)
        while words and _only_leads(words[0], tool, first=words[0] is tokens[0]):
            inner = words[0].roles == {"polite"} and tokens.index(words[0]) > 0  # "say good morning"
            leads = len(words) > 1 and words[0].has("light", "doer") and not words[0].has("label")
            leads = leads and not (words[0].has("light") and capitalised(words[1]))  # "from the list Solaris"
            if (inner or leads) and not words[0].keys & tool.vocabulary:
                break
            if words.pop(0).has("target", "topic", "name", "because") and words and verbs(words[0].senses):
                break
        while (
            words
            and not words[-1].has("it")
            and (
                not words[-1].content or _is_address(words, tool) or (words[-1].has("today") and tool.effect == "reads")
            )
        ):
            words.pop()
        if any(each.content for each in words):
            stretches.append(words)
    if not (words := max(stretches, key=len, default=[])):
        return {}
    items = [list(run) for joins, run in groupby(words, lambda each: each.has("and") or each.text == ",") if not joins]
    listed = parameter.many or ("writes.add" in tool.verbs and all(len(each) <= 2 for each in items))
    values = [spelled(each) for each in (items if listed else [words])]
    return {parameter.name: Value(values, frozenset(words), "text", lead=9 * (len(stretches) == 1))}


def _only_leads(word: Token, tool: Tool, *, first: bool) -> bool:
    return not word.content or bool(word.keys & tool.vocabulary and (first or not capitalised(word)))


def _is_address(words: list[Token], tool: Tool) -> bool:
    """Whether the last word says where the text goes, as in "to my tasks", and so is no part of it."""
    led = any(each.has("target", "place", "source") for each in words[-4:-1])
    return bool(words[-1].keys & (tool.vocabulary if led else tool.subject | verbs(tool.verbs, "reads") - {GET}))
