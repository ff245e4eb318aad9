"""The stretches of a task that could be a value: literals, names, plain words and the options of an enum.

A value is what is left when the grammar, the common words and the tool's own words are taken away.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from typing import Any

from .tokens import STOP, Token, beside, capitalised, has, spelled, words_of
from .tools import Parameter, Tool
from .vocabulary import (
    GET,
    Senses,
    dictionary_form,
    has_form,
    index,
    is_known,
    measure,
    members,
    plain,
    senses,
    stem,
    verbs,
)

_BROAD = {"get", "set", "currency", "amount", "weather", "temperature"}


@dataclass(frozen=True, eq=False)
class Mention:
    kind: str  # a literal's kind, "name" with capitals, "words" without, "weak" for a common one, or "option"
    value: Any
    start: int
    end: int
    owner: Parameter | None = None  # of an option

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


def mentions_in(tool: Tool, tokens: Sequence[Token], verb: Token | None) -> list[Mention]:
    """They may overlap: "Greek yogurt" is offered whole and in halves."""
    found = [Mention(each.kind, each.value, i, i + 1) for i, each in enumerate(tokens) if each.literal]
    for i, each in enumerate(found if "reads.minus" not in tool.vocabulary else ()):  # "Minus 40"
        if each.kind == "number" and beside(tokens, each.start)[0].has("negative"):
            found[i] = Mention("number", -each.value, each.start - 1, each.end)
    options = [each for parameter in tool.parameters for each in _options(parameter, tool, tokens)]
    options = [each for each in options if not (tokens[each.start] is verb and GET in verb.senses)]  # "Check": checking
    kinds = ["" if each is verb else _kind(tokens, i, tool) for i, each in enumerate(tokens)]
    for option in options:
        if "name" not in kinds[max(option.start - 1, 0) : option.start] + kinds[option.end : option.end + 1]:
            kinds[option.start : option.end] = [""] * (option.end - option.start)
    for i, token in enumerate(tokens if all(each.kind != "date" for each in tool.parameters) else ()):  # "Black Friday"
        if token.kind == "date" and token.text.istitle() and "name" in kinds[max(i - 1, 0) : i + 2]:
            kinds[i] = "name"
    for start, end in pairwise(i for i, each in enumerate(kinds) if each == "name"):  # "Lord of the Rings"
        if all(each.has("particle") for each in tokens[start + 1 : end]) and not _is_own(tokens[start], tool):
            kinds[start:end] = ["name"] * (end - start)
    # In a language with cases, a noun ends its phrase unless a genitive follows.
    more = [each.text.isascii() or capitalised(each) or has_form(each.text, "attribute") for each in tokens]
    starts = [*accumulate(not (on or has_form(tokens[i - 1].text, "adjective")) for i, on in enumerate(more))]
    for (kind, _), run in groupby(range(len(tokens)), lambda i: (kinds[i], starts[i])):
        places = list(run)
        if places[1:] and "~" + stem(tokens[places[0]].text) in tool.inputs | tool.foreign:  # "Professor Lee"
            places.pop(0)
        if kind and not (kind == "name" and all(_is_own(tokens[i], tool) for i in places)):
            found.append(Mention(kind, _named(tokens, places[0], places[-1] + 1), places[0], places[-1] + 1))
    found.sort(key=lambda each: each.start)
    pairs = [(a.start, b.end) for a, b in pairwise(found) if a.end == b.start and _belong_together(a, b, tokens)]
    joined = [Mention("name", _named(tokens, start, end), start, end) for start, end in pairs]
    return sorted([*found, *joined, *options], key=lambda each: each.start)


def _is_own(token: Token, tool: Tool) -> bool:
    alike = token.text.isascii() == tool.description.isascii() and not (token.text.istitle() and len(token.text) < 4)
    return alike and "~" + stem(token.text) in tool.vocabulary  # but Tim is no time


def _kind(tokens: Sequence[Token], i: int, tool: Tool) -> str:
    token, (before, after) = tokens[i], beside(tokens, i)
    if token.kind != "word" or not token.text:
        return ""
    if "_" in token.text and all(token.text != each.name for each in tool.parameters):
        return "name"
    if capitalised(token) and not token.opens and not (token.text.isupper() and token.senses & tool.subject):
        return "name"
    if " " in token.text and verbs(token.senses) == token.senses:  # "is there"
        return ""
    if token.has("light") and before.has("place") and token.text.isascii() and not token.keys & tool.vocabulary:
        return "words" * (after.plain and not after.has("common") and not after.keys & tool.vocabulary)  # "in new york"
    if token.has("portion") and token.text.isascii() and before.plain and not (after.content or after.has("of")):
        return "words" * (_kind(tokens, i - 1, tool) == "words" and not token.keys & tool.vocabulary)  # "spring rolls"
    thing = token.senses & tool.takes and not (_is_own(token, tool) or token.keys & tool.subject)
    unit = before.kind == "number" and measure(token.senses, units=True)
    if not token.plain or unit or (token.keys & tool.vocabulary and not thing):
        return "weak" * token.has("position")  # "the back door"
    foreign = (token.keys - verbs(token.keys, "reads")) & tool.foreign
    if (token.has("common") and not thing) or foreign or _is_predicate(tokens, i, tool):
        return "weak"
    proper = capitalised(token) and capitalised(after) and not (" " in token.text or is_known(token.senses))
    return "name" if proper else "words"


def _is_predicate(tokens: Sequence[Token], i: int, tool: Tool) -> bool:
    """Whether a word tells what somebody does or what something is like, and so names nothing."""
    token, (before, after) = tokens[i], beside(tokens, i)
    acts = token.senses == verbs(token.senses)
    if not token.text.isascii():
        told = has_form(token.text, "predicate") and not token.senses & index("members").keys()
        acts = told or (acts and has_form(token.text, "imperative"))
        return acts and not (before.has("place", "source", "light") and not before.literal)
    if before.has("article", "light", "place", "of") or before.kind == "number" or "writes.send" in before.senses:
        return False
    if before.has("doer") or before.text.lower() == "how" or (after.has("article", "addressee") and not i):
        return True
    opener = next((each for each in tokens[:i][::-1] if each.has("copula", "do") or each is STOP), STOP)
    last = before.content and before.kind == "word" and not (after.content and not after.has("today", "common"))
    if opener.has("do") and last and not token.text.endswith("s"):  # "When does basil sprout?"
        return not any(each.keys & tool.vocabulary or each.has("common") for each in tokens[tokens.index(opener) : i])
    quality = opener.has("copula") and last and (before.keys & tool.subject or token.text.endswith(("ed", "ing")))
    governs = after.has("article", "it", "them", "addressee") or token.text.endswith(("ed", "s"))
    return bool(quality) or (acts and (governs or not (before.plain or before.has("topic", "and"))))


def _belong_together(a: Mention, b: Mention, tokens: Sequence[Token]) -> bool:
    """ "Apollo 13", "KL19 XPT", "Caesar salad"; but not "Ann's birthday" or "Is Pluto cold"."""
    if tokens[a.end - 1].text.endswith("'s"):
        return (a.kind, b.kind) == ("name", "name")
    if "words" not in (a.kind, b.kind):
        unit = beside(tokens, b.end - 1)[1]  # "Tom 40 grams", "Dune 4 out of 5"
        scale = b.kind == "number" and ("unavailable" in unit.senses or bool(measure(unit.senses, units=True)))
        return a.kind in ("name", "code") and b.kind in ("name", "code", "number") and not scale
    if not tokens[a.start].text.isascii():
        return b.kind == "words" and a.kind == "name" and has_form(tokens[a.end - 1].text, "adjective")
    asked = a.start > 0 and tokens[a.start - 1].has("copula") and not has(tokens[: a.start], "wh")
    return a.kind in ("name", "code") and b.kind == "words" and not asked


def _named(tokens: Sequence[Token], start: int, end: int) -> str:
    text = spelled(tokens[start:end]).removesuffix("'s").removesuffix("’s")
    if (before := beside(tokens, start)[0]).has("name", "label") or before.text == ":" or tokens[start].opens:
        return text
    person = text.istitle() and any("person" in index("kinds").get(each, ()) for each in before.senses)
    if person and has_form(before.text, "nominative"):  # a name is in the case of the title before it
        return text
    return dictionary_form(text, "1" if before.kind == "number" or before.has("portion") else before.text)


def _options(parameter: Parameter, tool: Tool, tokens: Sequence[Token]) -> list[Mention]:
    """Where the task names a value of an enum, one that the description lists, or a colour, a unit or the like."""
    found = []
    kind = parameter.keys | (tool.vocabulary if parameter.roles & {"source", "target"} else frozenset())
    for i, token in enumerate(tokens):
        exact, near = [], []
        for option in parameter.options if token.kind != "mark" and token.text not in ("a", "I") else ():
            words = words_of(str(option))
            there = [str(each.value) for each in tokens[i : i + len(words)]]
            if plain(str(token.value)) in (plain(str(option)), " ".join(words)):
                exact.append(Mention("option", option, i, i + 1, parameter))
            elif words and list(map(stem, there)) == list(map(stem, words)):
                exact.append(Mention("option", option, i, i + len(words), parameter))
            elif shared := bare(token.senses) & bare(senses(" ".join(words))):
                near.append((len(shared), Mention("option", option, i, i + 1, parameter)))
        closest = [mention for shared, mention in near if shared == max(each[0] for each in near)]
        here = exact[:1] or (closest if len(closest) == 1 else [])
        if not here and parameter.kind in ("name", "any", "place"):
            for member in sorted(token.senses & members(kind.intersection(index("translated"))))[:1]:
                as_said = not member.isupper() and (token.text.isascii() or not tool.description.isascii())
                value = _named(tokens, i, i + 1) if as_said else member.replace("_", " ")
                here = [Mention("option", value, i, i + 1, parameter)]
        found += here
    return found


def bare(meanings: Senses) -> set[str]:
    """Senses without the broad ones that opposites share."""
    return {each.rpartition(".")[2] for each in meanings} - _BROAD
