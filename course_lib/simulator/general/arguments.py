"""Fills a tool's arguments from the words of one clause, and keeps account of which words it used."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, groupby
from typing import Any

from .mentions import Mention, bare_senses, capitalised, mentions_in
from .tokens import Token, senses_in, spelled, tokenize
from .tools import Parameter, Tool
from .vocabulary import nouns, plain, unit_factor, verbs

MOST_CALLS = 50

# How well each kind of mention suits each kind of argument. A "name" has capitals, and "words" have none.
_NAMES = {"quote": 3, "name": 3, "code": 2, "words": 1}
_SUITS: dict[str, dict[str, float]] = {
    "number": {"number": 3},
    "code": {"code": 4, "number": 3, "quote": 2, "dictated": 1, "phone": 1, "name": 0.5, "words": 0.2},
    "email": {"email": 5},
    "url": {"url": 5, "quote": 1},
    "path": {"path": 5, "quote": 2, "words": 0.5, "name": 0.5},
    "phone": {"phone": 5, "number": 1},
    "date": {"date": 5},
    "time": {"time": 5},
    "sum": {"sum": 5, "quote": 2, "dictated": 2, "name": 0.6, "code": 0.6},
    "place": _NAMES | {"path": 1, "number": 0.5},
    "name": _NAMES
    | {"date": 1.2, "time": 1.2, "email": 2, "path": 2, "url": 2, "phone": 2, "dictated": 1.5, "number": 0.5},
    "any": _NAMES | {"number": 2.5, "email": 2, "path": 2, "url": 2, "dictated": 1.5},
    "text": {"quote": 3.5, "dictated": 4},
    "option": {"option": 5},
}


@dataclass
class Filled:
    values: dict[str, list[Any]] = field(default_factory=dict)  # several values make a list, or several calls
    tokens: dict[str, set[Token]] = field(default_factory=dict)  # where each came from
    guessed: set[Token] = field(default_factory=set)  # plain words taken for a value for want of anything better
    by_order: list[str] = field(default_factory=list)  # arguments that could as well have been swapped
    evidence: float = 0  # how much the values themselves speak for the tool
    times: int = 1

    @property
    def used(self) -> set[Token]:
        return set().union(*self.tokens.values())

    def take(self, parameter: Parameter, values: list[Any], tokens: Iterable[Token], *, guessed: bool = False) -> None:
        self.values[parameter.name], self.tokens[parameter.name] = values, set(tokens)
        if guessed:
            self.guessed |= self.tokens[parameter.name]

    def drop(self, parameter: Parameter) -> None:
        self.values.pop(parameter.name, None)
        self.guessed -= self.tokens.pop(parameter.name, set())


def fill(tool: Tool, tokens: Sequence[Token], verb: Token | None = None, *, sure: bool = False) -> Filled:
    """With `sure`, a value is taken only if its form or a word beside it says where it belongs."""
    filled = Filled()
    _count_times(tool, tokens, filled)
    mentions = mentions_in(tool, tokens, verb)
    scores = {
        (each, mention): _suit(each, mention, tool, tokens, sure) for each in tool.parameters for mention in mentions
    }
    chosen: dict[Parameter, Mention] = {}
    for (parameter, mention), score in sorted(scores.items(), key=lambda pair: -pair[1]):
        if score <= 0 or parameter in chosen or filled.used & set(tokens[mention.start : mention.end]):
            continue
        listed = _listed_with(mention, parameter, tool, filled, mentions, tokens)
        values = [_converted(value, parameter, tokens[listed[-1].end :]) for value in _values(listed, tokens)]
        filled.take(parameter, values, tokens[listed[0].start : listed[-1].end], guessed=mention.kind == "words")
        filled.evidence += score >= 5 and mention.kind in ("email", "url", "path", "sum", "option")
        chosen[parameter] = mention
    for parameter, mention in chosen.items():
        rivals = [each for each in mentions if each.kind == mention.kind and tokens[each.start] not in filled.used]
        if any(scores[parameter, each] > scores[parameter, mention] - 0.1 for each in rivals):
            filled.by_order.append(parameter.name)
    for (one, first), (other, second) in combinations(chosen.items(), 2):
        swappable = scores[one, first] + scores[other, second] == scores[one, second] + scores[other, first]
        if swappable and min(len(one.name), len(other.name)) > 2 and one.senses != other.senses:
            filled.by_order += [each.name for each in (one, other) if each.name not in filled.by_order]
    for parameter in tool.parameters:
        if parameter.kind == "boolean":
            _fill_flag(parameter, tokens, filled)
    texts = [each for each in tool.parameters if each.kind in ("text", "brief", "sum")]
    for parameter in sorted(texts, key=lambda each: not each.roles & {"topic", "because"}) if not sure else ():
        if parameter.name not in filled.values:
            _fill_text(parameter, tool, tokens, verb, filled)
    for parameter in texts:  # a letter with no subject of its own, or with nothing but a subject
        said = [filled.values[each.name] for each in texts if each.name in filled.values]
        if parameter.required and said and len(texts) == 2 and any("topic" in each.roles for each in texts):
            filled.values.setdefault(parameter.name, said[0])
    return filled


def _count_times(tool: Tool, tokens: Sequence[Token], filled: Filled) -> None:
    """ "Twice" and "3 times" repeat the call, unless the tool itself takes a count."""
    if any(
        each.kind == "number" and each.senses & {"quantity", "reads.times", "~n", "number"} for each in tool.parameters
    ):
        return
    for before, token in zip([tokens[0], *tokens], tokens, strict=False) if tokens else ():
        if token.has("twice"):
            filled.times = 2
        elif token.has("times") and isinstance(before.value, int) and 0 < before.value <= MOST_CALLS:
            filled.times, filled.tokens[""] = before.value, {before, token}


def _suit(parameter: Parameter, mention: Mention, tool: Tool, tokens: Sequence[Token], sure: bool) -> float:
    score = 5 if mention.owner else _SUITS.get(parameter.kind, {}).get(mention.kind, 0)
    if parameter.kind == "date" and mention.kind == "time" and "time" in parameter.roles:
        score = 4
    if parameter.kind == "time" and mention.kind == "number" and mention.start and tokens[mention.start - 1].has("at"):
        score = 2 * (isinstance(mention.value, int) and 0 <= mention.value < 24) + 2
    if mention.kind in ("quote", "dictated") and parameter.kind in ("name", "place") and len(mention.value.split()) > 8:
        score = 0
    if mention.kind == "date" and parameter.kind != "date" and mention.value.isalpha():
        score = 0
    if mention.kind == "time" and parameter.kind == "number" and "hour" in parameter.senses:
        score = 4 * (":" not in mention.value or ":00" in mention.value)
    if mention.kind == "number" and parameter.kind == "phone" and len(str(mention.value)) < 5:
        score = 0
    if mention.kind == "number" and re.search(
        rf"per_{mention.value}(?!\d)", " ".join(each.name for each in tool.parameters)
    ):
        score *= not (mention.start and plain(tokens[mention.start - 1].text) == "per")
    if not score or mention.owner not in (None, parameter):
        return 0
    if parameter.type == "integer" and mention.kind == "number" and mention.value != int(mention.value):
        return 0
    before = [each for each in tokens[: mention.start] if not each.has("article") and each.kind != "mark"][-2:]
    after = tokens[mention.end : mention.end + 1]
    named = parameter.senses | (
        tool.subject if "code" in parameter.roles and len(parameter.senses) == 1 else frozenset()
    )
    if len(before) == 2 and (before[0].literal or (before[1].content and not before[1].senses & tool.vocabulary)):
        before = before[1:]
    if len(before) == 1 and mention.start > 1 and tokens[mention.start - 2].kind == "number" and before[0].content:
        before = [] if mention.kind == "number" and not before[0].senses & named else before
    cue = 2.0 * bool(senses_in(before[-1:]) & named) or 1.2 * bool(senses_in(before) & named)
    cue += 2.2 * bool(senses_in(after) & named and mention.kind != "quote")
    cue += 0.7 * bool(nouns(senses_in([*before[-1:], *after, tokens[mention.start]])) & parameter.hints)
    cue += 1.5 * any(each.roles & parameter.roles - {"date", "time"} for each in before[-1:])
    cue += 1.6 * bool("source" in parameter.roles and before and before[-1].kind == "number")
    cue += 1.0 * bool(mention.kind == "words" and nouns(tokens[mention.start].senses) & parameter.senses)
    if "reads.minus" in tool.verbs and before and before[-1].has("source") and parameter is tool.parameters[0]:
        cue += 1  # "subtract 3 from 10"
    another = not cue and nouns(senses_in(before[-1:])) & tool.subject
    if another and "code" in parameter.roles and len(parameter.senses) > 1:  # "order 15" is no user_id
        return 0
    counts = after and after[0].senses & tool.subject and after[0].text.isascii() and after[0].text.endswith("s")
    if mention.kind == "number" and (("code" in parameter.roles and counts) or (parameter.kind == "place" and not cue)):
        return 0  # "2 tickets" is no ticket, and a bare number is no place
    if "letter" in parameter.senses and parameter.kind != "number":
        cue += 3 if len(str(mention.value)) == 1 else -0.5
    cue += 1.5 * bool(after and unit_factor(after[0].senses, parameter.senses))
    if mention.kind == "words":  # "the price of milk", but not "hmm" or a word before the question
        led = tokens[mention.start - 1] if mention.start else None
        cue += 0.03 * bool(led and (led.roles or led.literal or led.senses & tool.vocabulary))
        cue += 0.05 * bool(led and not led.has("actor") and not plain(mention.value).endswith(("ed", "ing")))
    plain_kind = score < 5 and mention.kind not in ("quote", "dictated")
    if parameter.kind == "text" and not parameter.required and not cue and _needs_text(tool):
        return 0.1
    if parameter.kind == "text":
        return score + cue - 0.6 * (bool(parameter.roles & {"topic", "name"}) and mention.kind == "dictated")
    if cue < 0.2 and plain_kind and (sure or not parameter.required):
        only = len(tool.parameters) == 1 or (mention.kind == "number" and parameter.kind == "number")
        first = mention.kind == "name" and "name" in parameter.roles
        return 0.1 if (first or (only and score >= 1 and not sure)) else 0
    if mention.kind == "words" and (sure or (_needs_text(tool) and cue < 0.1 and not parameter.required)):
        return 0
    return score + cue + 0.1 * parameter.required


def _needs_text(tool: Tool) -> bool:
    return any(each.kind == "text" and each.required for each in tool.parameters)


def _listed_with(
    first: Mention, parameter: Parameter, tool: Tool, filled: Filled, mentions: list[Mention], tokens: Sequence[Token]
) -> list[Mention]:
    """The mention and those in one list with it, as in "Tokyo, Oslo and New York", unless other arguments need them."""
    rivals = [each for each in tool.parameters if each is not parameter and each.name not in filled.values]
    alike = [each for each in mentions if each.owner is first.owner and not filled.used & {tokens[each.start]}]
    alike = [each for each in alike if each.kind == first.kind or {each.kind, first.kind} == {"name", "words"}]
    wanted = sum(each.required and _SUITS.get(each.kind, {}).get(first.kind, 0) >= 2 for each in rivals)
    listed = [first]
    for mention in alike:
        between = tokens[listed[-1].end : mention.start]
        joined = any(each.has("and", "or") or each.text == "," for each in between)
        joined |= len(between) == 1 and between[0].has("range") and first.kind == "number" and not wanted
        joined |= parameter.many and not between
        quiet = all(not each.content or each.senses & (tool.subject | parameter.senses) for each in between)
        if mention.start >= listed[-1].end and joined and quiet and len(between) < 5:
            listed.append(mention)
    if len(listed) > 1 and not parameter.many and len(alike) - len(listed) < wanted:
        return [first]
    if len(listed) == 2 and parameter.kind == "place" and spelled(tokens[first.end : listed[1].start]) == ",":
        return [first]  # "Paris, France"
    counted = first.start and tokens[first.start - 1].kind == "number" and first.kind != "number"
    return [first] if counted and not parameter.many else listed  # the 3 of "3 apples and a pear" is the apples' own


def _values(listed: list[Mention], tokens: Sequence[Token]) -> list[Any]:
    values = [listed[0].value]
    for mention in listed[1:]:
        low, high = values[-1], mention.value
        if tokens[mention.start - 1].has("range") and isinstance(low, int) and isinstance(high, int) and low < high:
            values += range(low + 1, min(high, low + MOST_CALLS + 1))
        values.append(high)
    return values


def _converted(value: Any, parameter: Parameter, after: Sequence[Token]) -> Any:
    if parameter.kind == "time" and isinstance(value, int):
        return f"{value:02}:00"
    if parameter.kind == "number" and isinstance(value, str):  # an hour of the day
        return int(_converted(value, replace(parameter, kind="time"), after).partition(":")[0])
    if parameter.kind == "time" and (digits := plain(value).rstrip("apm ")) != value:
        hour, _, minute = digits.partition(":")
        return f"{int(hour) % 12 + 12 * ('p' in plain(value)):02}:{minute or '00'}"
    if parameter.kind == "number" and after and (factor := unit_factor(after[0].senses, parameter.senses)):
        value = round(value * factor, 4)
    return as_type(value, parameter)


def as_type(value: Any, parameter: Parameter) -> Any:
    if parameter.type == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    return str(value) if parameter.type == "string" else value


def _fill_flag(parameter: Parameter, tokens: Sequence[Token], filled: Filled) -> None:
    for i, token in enumerate(tokens):
        switch = bare_senses(token) & {"on", "off"} if parameter.required or "on" in _bare_name(parameter) else set()
        if switch or token.senses & parameter.senses:
            denied = [each for each in tokens[max(i - 2, 0) : i] if each.has("negation", "without")]
            filled.take(parameter, [not denied and switch != {"off"}], [token, *denied])
            return


def _bare_name(parameter: Parameter) -> set[str]:
    return {each.rpartition(".")[2] for each in parameter.senses}


def _fill_text(parameter: Parameter, tool: Tool, tokens: Sequence[Token], verb: Token | None, filled: Filled) -> None:
    """Free text is the longest stretch that nothing else took, less the words that only lead to the tool."""
    own = tool.vocabulary
    cued = [i for i, each in enumerate(tokens) if each.roles & parameter.roles or each.senses & parameter.senses]
    heading = "topic" in parameter.roles and sum(each.kind == "text" for each in tool.parameters) > 1
    if heading or (not parameter.required and len(tool.parameters) > 1):
        if not cued:
            return
        tokens = tokens[cued[0] + 1 :]
    stretches, used = [], filled.used
    for taken, run in groupby(tokens, lambda token: token in used or token is verb or token.text == "."):
        words = [] if taken else list(run)
        while words and (not words[0].content or (words[0].senses & own and not capitalised(words[0]))):
            if len(words) > 1 and words[0].has("light") and not words[0].senses & own:
                break
            lead = words.pop(0)
            if lead.has("target", "topic", "name", "because") and words and words[0].content and verbs(words[0].senses):
                break
        while words and not words[-1].has("it") and (not words[-1].content or _is_address(words, tool)):
            words.pop()
        if any(each.content for each in words):
            stretches.append(words)
    if parameter.kind == "sum":
        stretches = [each for each in stretches if "(" in spelled(each) and any(t.kind == "number" for t in each)]
    if words := max(stretches, key=len, default=[]):
        text = spelled(words)
        listed = [each.strip() for each in _split(tokenize(text))] if parameter.many else [text]
        filled.take(parameter, listed, words, guessed=True)


def _is_address(words: list[Token], tool: Tool) -> bool:
    """Whether the last word says where the text goes, as in "to my tasks", and so is no part of it."""
    if not words[-1].senses & tool.vocabulary:
        return False
    return bool(words[-1].senses & tool.subject) or any(each.has("target", "place", "source") for each in words[-4:-1])


def _split(tokens: list[Token]) -> list[str]:
    runs = groupby(tokens, lambda token: token.has("and") or token.text == ",")
    return [spelled(list(run)) for joins, run in runs if not joins]
