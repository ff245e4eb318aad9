"""Gives each argument of a tool the stretch of the task that suits it best, and says how sure that is."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import Any

from .evidence import CUED, cue, standing, suit
from .mentions import Mention, bare, mentions_in
from .tokens import STOP, Token, beside, capitalised, has, spelled
from .tools import Parameter, Tool
from .vocabulary import GET, has_form, measure, nouns, opposites, plain, stem, unit_factor, verbs

MOST_CALLS = 50
_BEAM = 12
_IN_A_LIST = ("and", "or", "versus", "range", "article", "place", "target", "topic", "of", "same", "sign")
_LEADING = ("place", "target", "source", "topic", "article", "addressee", "company", "that", "it", "label", "saying")


@dataclass(frozen=True)
class Value:
    values: list[Any]  # several make a list, or several calls
    tokens: frozenset[Token]
    kind: str  # of its mention, or "text" or "flag"
    cue: float = 0  # how strongly its shape or its neighbours say where it belongs
    lead: float = 9  # over the next best stretch
    margin: float = 9  # over the reading that keeps the values in the order of their arguments
    swappable: bool = False  # with another argument's value, and only their order speaks against it

    @property
    def rivalled(self) -> bool:
        return self.lead < 0.15

    @property
    def guessed(self) -> bool:
        """Whether it is plain words, taken for want of anything better."""
        return self.kind in ("words", "text") and self.cue < CUED


Row = dict[str, Value]
Pair = tuple[Parameter, Mention]
Scores = dict[Pair, float]


def used_by(row: Row) -> frozenset[Token]:
    return frozenset().union(*(each.tokens for each in row.values()))


def fill(tool: Tool, tokens: Sequence[Token], verb: Token | None = None, facts: Sequence[Token] = ()) -> Row:
    """`facts` are the task's statements. They fill what the request itself leaves open."""
    own, tokens, row = len(facts), [*facts, *tokens], Row()
    for parameter in (each for each in tool.parameters if each.kind == "boolean"):
        row |= _flag(parameter, tool, tokens, own)
    mentions = [each for each in mentions_in(tool, tokens, verb) if tokens[each.start] not in used_by(row)]
    cues = {(p, m): cue(p, m, tool, tokens) for p in tool.parameters for m in mentions if suit(p, m, tokens)}
    scores = {
        (p, m): suit(p, m, tokens) + cued + standing(m, tool, tokens, verb) + 0.7 * (m.start >= own) + 0.6 * p.required
        for (p, m), cued in cues.items()
        if cued >= 0 and (p.required or _may_be_given(p, m, cued, tool, m.start >= own))
    }
    scores |= {(p, m): score - 1 for (p, m), score in scores.items() if p.options and m.kind == "number"}
    chosen = _assigned(scores)
    for parameter, mention in chosen.items():
        free = [m for p, m in cues if p is parameter and cues[p, m] >= 0 and tokens[m.start] not in used_by(row)]
        free = [each for each in free if each is mention or not any(map(each.overlaps, chosen.values()))]
        worth = {each: scores.get((parameter, each), 0) + 9 * (each is mention) for each in free}
        free = [a for a in free if not any(a.overlaps(b) and worth[b] > worth[a] for b in free)]
        listed = _list(mention, parameter, free, tokens, tool)
        values = [_converted(each, parameter, tokens[listed[-1].end :]) for each in _values(listed, tokens)]
        words, cued = tokens[listed[0].start : listed[-1].end], CUED * (suit(parameter, mention, tokens) >= 4)
        if parameter.roles & {"title", "work"} and mention.kind == "name" and len(words) == 3 and words[1].has("and"):
            values = [spelled(words)]  # "War and Peace"
        kind = "words" if suit(parameter, mention, tokens) < 0.5 else mention.kind
        row[parameter.name] = Value(values, frozenset(words), kind, cued + cues[parameter, mention])
    for parameter in sorted(tool.parameters, key=lambda each: (not each.roles & {"topic", "because"}, each.required)):
        if parameter.kind in ("text", "brief") and parameter.name not in row:
            noted = parameter.required and "writes.add" in tool.verbs and facts.count(STOP) == 1  # "X. Note that."
            row |= _free_text(parameter, tool, facts if noted else (), None, used_by(row))
            row |= _free_text(parameter, tool, tokens[own:], verb, used_by(row))
    unused = [each for each in mentions if used_by(row).isdisjoint(tokens[each.start : each.end])]
    for parameter, mention in chosen.items():
        lead = scores[parameter, mention] - max((scores.get((parameter, each), -9) for each in unused), default=-9)
        crossed = any(_swap(scores, (parameter, mention), each, tokens) for each in chosen.items())
        later = [e for e in chosen.items() if e[0] in tool.parameters[tool.parameters.index(parameter) :]]
        later = [e for e in later if e[1].start < mention.start or "operand" in e[0].roles and e[1] is not mention]
        margin = min((_margin(scores, (parameter, mention), each) for each in later), default=9)
        row[parameter.name] = replace(row[parameter.name], lead=lead, margin=margin, swappable=crossed)
    return {each.name: row[each.name] for each in tool.parameters if each.name in row}


def _assigned(scores: Scores) -> dict[Parameter, Mention]:
    """The assignment with the best sum. Of two as good, the one whose values stand in the order of their arguments."""
    beam: list[tuple[float, dict[Parameter, Mention]]] = [(0, {})]
    for parameter, pairs in groupby(scores, lambda pair: pair[0]):
        best = sorted((pair[1] for pair in pairs), key=lambda each: -scores[parameter, each])[:_BEAM]
        for (total, chosen), new in product(beam[:], best):
            clock = new.kind == "time" and parameter.kind == "number"  # 7:30 is an hour and a minute
            if clock or not any(map(new.overlaps, chosen.values())):
                order = 0.05 * sum(each.start < new.start for each in chosen.values())
                beam.append((total + scores[parameter, new] + order, chosen | {parameter: new}))
        beam = sorted(beam, key=lambda each: -each[0])[: 4 * _BEAM]
    return beam[0][1]


def _margin(scores: Scores, one: Pair, other: Pair) -> float:
    return scores[one] + scores[other] - scores.get((one[0], other[1]), -9) - scores.get((other[0], one[1]), -9)


def _swap(scores: Scores, one: Pair, other: Pair, tokens: Sequence[Token]) -> bool:
    """Whether two values would do as well exchanged. In "3 by 4" and "gato = cat" their order says which is which."""
    (p, a), (q, b) = one, other
    if a is b or _margin(scores, one, other) > 0.1:
        return False
    between = tokens[min(a.end, b.end) : max(a.start, b.start)]
    apart = a.kind != b.kind or any((e.content or e.has("light")) and not e.has("versus") for e in between)
    return apart and not ("operand" in p.roles & q.roles or p.keys & q.keys or a.kind in ("date", "time"))


def _may_be_given(parameter: Parameter, mention: Mention, cued: float, tool: Tool, own: bool) -> bool:
    """An optional argument takes a value only on evidence."""
    if parameter.options and not (mention.owner or cued):
        return False
    enough = 0.8 if own and mention.kind not in ("number", "weak") else 1.2
    if cued >= enough or mention.owner or mention.kind == parameter.kind != "number":
        return True
    numbers = mention.kind == parameter.kind == "number"
    only = len(tool.parameters) == 1 or parameter.kind == "place"
    return own and (numbers or (mention.kind in ("quote", "name") and only))


def _list(best: Mention, parameter: Parameter, free: list[Mention], tokens: list[Token], tool: Tool) -> list[Mention]:
    """The mention and those in one list with it, as in "Tokyo, Oslo and Rome"."""
    wordy = {"name", "words", "code", "option", "weak"} if parameter.kind != "option" else set()
    labelled = (each for each in free if beside(tokens, each.end - 1)[1].keys & parameter.keys)  # "the big tank"
    free = free if parameter.many else sorted({best, *labelled, *(e for e in free if e.kind != "weak")}, key=free.index)
    runs: list[list[Mention]] = []
    for mention in (each for each in free if each.kind == best.kind or {each.kind, best.kind} <= wordy):
        between = tokens[runs[-1][-1].end : mention.start] if runs else [STOP]
        joined = has(between, "and", "or", "versus") or any(each.text == "," for each in between)
        ranged = has(between[:1], "range") and parameter.is_id if between else parameter.many
        joined |= best.kind == "number" and ranged
        unit = beside(tokens, mention.end - 1)[1].keys  # "5 km and 7 km", but not "1 hour and 5 minutes"
        loud = [e for e in between if not (e.has(*_IN_A_LIST) or e.text in (",", "#", "№") or e.keys & unit)]
        if joined and len(between) < 6 and all(each.keys & tool.vocabulary - {GET} for each in loud):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    listed = next((run for run in runs if best in run), [best])
    commas = not has(tokens[listed[0].end : listed[-1].start], "and", "or", "versus")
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
    if parameter.kind == "time" and isinstance(value, int):
        value = f"{value}:00"
    clock = re.fullmatch(r"(\d+):?(\d*) ?([ap]m)?", plain(value)) if isinstance(value, str) else None
    if clock and parameter.kind in ("time", "number"):
        evening = clock[3] == "pm" or has(after[:3], "evening")
        hour, minute = int(clock[1]) % 12 + 12 * evening if clock[3] or evening else int(clock[1]), int(clock[2] or 0)
        return f"{hour:02}:{minute:02}" if parameter.kind == "time" else minute if "minute" in parameter.keys else hour
    if parameter.kind == "number" and after and after[0].text not in parameter.name.split("_"):
        units = (unit_factor(after[0].keys, each) for each in (parameter.keys, parameter.hints))
        signs = {"k": 1000 * (measure(parameter.keys) <= {"money"}), "%": 0.01 * ("fraction" in parameter.hints)}
        value = round(value * next(filter(None, [*units, signs.get(after[0].text)]), 1), 4)
    return as_type(value, parameter)


def as_type(value: Any, parameter: Parameter) -> Any:
    if parameter.type == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    return str(value) if parameter.type == "string" else value


def _flag(parameter: Parameter, tool: Tool, tokens: Sequence[Token], own: int) -> Row:
    meanings = parameter.keys - {"on"} - tool.subject
    if named := [each for each in tokens if each.keys & meanings and each.kind == "word"]:
        near = tokens[max(tokens.index(named[0]) - 2, 0) : tokens.index(named[0]) + 2]
        denied = [each for each in near if each.has("negation", "without") or each.text == "off"]
        return {parameter.name: Value([not denied], frozenset([*named, *denied]), "flag", CUED)}
    switches = [each for each in tokens[own:] if bare(each.senses) & {"on", "off"} or each.senses & opposites(meanings)]
    if not switches or not (parameter.required or "on" in bare(parameter.keys)):
        return {}
    on = all("on" in bare(each.senses) for each in switches)
    return {parameter.name: Value([on], frozenset(switches[:1]), "flag", CUED)}


def _free_text(parameter: Parameter, tool: Tool, tokens: Sequence[Token], verb: Token | None, used: Set[Token]) -> Row:
    """The longest stretch that nothing else took, less the words that lead to the tool and say where the text goes."""
    cues = [i for i, each in enumerate(tokens) if each.roles & parameter.roles or nouns(each.keys & parameter.keys)]
    heading = "topic" in parameter.roles and sum(each.kind == "text" for each in tool.parameters) > 1
    if heading or (not parameter.required and len(tool.parameters) > 1):
        tokens = tokens[cues[0] + 1 :] if cues else []
    elif "topic" in parameter.roles and tool.effect != "writes":
        tokens = tokens[next((i for i, each in enumerate(tokens) if each.has("about")), 0) :]
    runs = groupby(tokens, lambda token: token in used or token is verb or token.text == ".")
    stretches = [words for taken, run in runs if not taken and (words := _trimmed(list(run), tool))]
    words = max(stretches, key=len, default=[])
    if not words or ("title" in parameter.roles and beside(tokens, tokens.index(words[0]))[0].has("maker")):
        return {}
    items = [list(run) for joins, run in groupby(words, lambda each: each.has("and") or each.text == ",") if not joins]
    things = max(map(len, items), default=3) < 3 and not (verbs(words[0].senses) and items[0][1:])
    listed = parameter.many or ("writes.append" in tool.verbs and things)
    lead = 9 * all(len(each) == 1 or each is words for each in stretches)
    return {parameter.name: Value([*map(spelled, items if listed else [words])], frozenset(words), "text", lead=lead)}


def _trimmed(words: list[Token], tool: Tool) -> list[Token]:
    """A message or a text to translate keeps its small words."""
    verbatim, end = bool(tool.verbs & {"reads.translate", "writes.send"}), len(words)
    meanings = [nouns(each.keys) if has_form(each.text, "described_action") else each.keys - {GET} for each in words]
    own = [
        bool(meanings[i] & tool.vocabulary) and (each.opens or not capitalised(each)) for i, each in enumerate(words)
    ]
    lead = next((i for i, each in enumerate(words) if each.content and not (own[i] or each.has("wish"))), end)
    lead = next((i for i in range(1, lead) if words[i - 1].has("goal") and verbs(words[i].senses)), lead)  # "to add it"
    start = max((i + 1 for i in range(lead) if own[i]), default=0)
    while start < lead and (not verbatim or words[start].has(*_LEADING) or words[start].kind == "mark"):
        start += 1
    while end > start and (not (last := words[end - 1]).has("it") or (last.has("that") and end < len(words))):
        led = has(words[max(end - 4, 0) : end - 1], "target", "place", "source", "topic")  # "to my tasks"
        kept = last.content or verbatim or (last.has("phrasal") and verbs(words[start].senses))  # "put the bins out"
        idle = last.has(*_LEADING, "plea") or last.kind == "mark" or not kept
        if not (idle or (own[end - 1] and (led or "~" + stem(last.text) in tool.subject | tool.inputs))):
            break
        end -= 1
    said = any(each.content or (verbatim and not each.has("it", "them")) for each in words[start:end])
    return words[start:end] if said else []
