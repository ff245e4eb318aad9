"""Text as tokens: words and phrases with their senses, and literals such as numbers, dates, paths and quotations."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from .vocabulary import Senses, counted, dictionary, dictionary_form, entries, index, keys, plain, senses

_NUMBER = r"\d{1,30}(?:\.\d{1,30})?"
_LONGEST_PHRASE = 5

_MARKERS = {
    "spare",
    "invoke",
    "wish",
    "delegate",
    "times",
    "reported",
    "steps",
    "evening",
    "negative",
}  # roles of full words

COMPARISONS = ("above", "below", "at_least", "at_most", "equal")


@dataclass(frozen=True, eq=False)
class Token:
    text: str
    kind: str  # "word", "mark", or a kind of literal
    value: Any
    gap: str = " "  # the space before it
    senses: Senses = frozenset()
    roles: Senses = frozenset()  # the keys of the grammar that list it

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @cached_property
    def keys(self) -> Senses:
        """What it shares with a word that means the same, is built on the same stem, or is a slip away."""
        spoken = self.kind in ("word", "code") and (self.content or self.has("light"))
        return self.senses | keys(self.text) if spoken else self.senses

    @property
    def literal(self) -> bool:
        return self.kind not in ("word", "mark")

    @cached_property
    def content(self) -> bool:
        """Whether a reader who skipped it would miss something."""
        return self.literal or (self.kind == "word" and self.roles <= _MARKERS)


STOP = Token(".", "mark", ".", "")


def _any_of(phrases: Iterable[str]) -> str:
    ordered = sorted((each.replace("_", " ") for each in phrases), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, ordered))})"


@cache
def _pattern() -> re.Pattern[str]:
    month, operator = _any_of(counted("months", 1)), _any_of(index("operators").keys() - {"-"})
    day, year = r"\d\d?(?:st|nd|rd|th)?", r"(?:,? \d{4})?"
    kinds = {
        "quote": r"""\"[^"]*"|[“„][^“”]*[“”]|«[^»]*»|`[^`]*`|(?<!\w)['‘](?:[^'’\n]|(?<=\w)['’](?=\w))+['’](?!\w)""",
        "email": r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
        "url": r"(?:https?://|www\.)[^\s\"'»]*[\w/=]|(?:[a-z\d-]{1,63}\.){1,4}(?:com|org|net|ru|io|edu)\b(?:/\S*[\w/])?",
        "date": rf"(?:\d{{4}}-\d\d-\d\d(?:T[\d:]+)?|\d\d?[./]\d\d?[./]\d{{4}}|{day} (?:of )?{month}{year}"
        rf"|{month} {day}{year}|{_any_of(' '.join(entries('days')).split())})\b",
        "time": r"\d\d?:\d\d(?: ?[ap]m\b)?|\d\d? ?[ap]m\b",
        "phone": r"\+\d[\d ()-]{5,18}\d|(?:\(\d{3}\) ?|\d{3}-)(?:\d{3}-)?\d{4}\b",
        "sum": rf"\(*-?{_NUMBER}(?:\)*(?: ?(?:\*\*|[-+*/](?<!\d-)|{operator}) ?)\(*{_NUMBER})+\)*(?![a-z\d])",
        "path": r"(?:[a-z]:|[\w~.-]{0,80})(?:[/\\][\w.-]*\w)+/?|[\w-]{2,80}/|(?!e\.g)[\w-]{1,80}(?:\.[a-z]\w{0,7})+",
        "sign": r"d(?=\d+\b)",
        "number": rf"(?!0\d\d)-?(?:\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d{{1,30}},\d\d?(?![\d,])|{_NUMBER})"
        r"(?=(?-i:[^\W\dA-Z_]{1,3}|[CF]|[KMGT]B|d\d+)?\b)(?!\.\d)",
        "code": r"#(?=\d*[a-f])[\da-f]{6}\b|[\w.]{1,40}[@^][\w.]*\w|(?=[\w.-]{0,40}\d)\w+(?:[-.]\w+)*",
        "word": rf"(?-i:{_any_of(' '.join(entries('abbreviations')).split())})|"
        r"\w+(?:['’-]\w+)*|[<>]=?|[$€£₽%°#№&=]",
        "mark": r"\S",
    }
    return re.compile(r"(\s*)(?:" + "|".join(f"(?P<{kind}>{each})" for kind, each in kinds.items()) + ")", re.I)


@cache
def _rewordings() -> dict[str, str]:
    return {phrase: plainer for each in entries("rewordings") for phrase, plainer in each.items()}


def tokenize(text: str) -> list[Token]:
    found = [(each[1], str(each.lastgroup), each[str(each.lastgroup)]) for each in _pattern().finditer(text.strip())]
    tokens, i = [], 0
    while i < len(found):
        gap, kind, said = found[i]
        length = 1
        for n in range(2, _LONGEST_PHRASE + 1) if kind == "word" else ():
            phrase = " ".join(each[2] for each in found[i : i + n])
            if i + n <= len(found) and (
                plain(phrase) in index("grammar") or plain(phrase) in dictionary() or plain(phrase) in _rewordings()
            ):
                said, length = phrase, n
        if kind == "word" and plain(said) in _rewordings():  # the text stays, for when it is passed on whole
            first, *rest = tokenize(_rewordings()[plain(said)])
            tokens += [replace(first, text=said, gap=gap), *(replace(each, text="", gap="") for each in rest)]
        else:
            tokens.append(_token(said, kind, gap))
        i += length
    return tokens


def _token(text: str, kind: str, gap: str) -> Token:
    kind = "word" if kind == "sign" else kind
    word, roles = plain(text), index("grammar").get(plain(text), frozenset())
    if kind == "word" and word in counted("numbers", 0):
        return Token(text, "number", counted("numbers", 0)[word], gap, roles=roles)
    if kind == "word":
        meanings = dictionary().get(word, frozenset()) if roles and not roles & {"light", "judge"} else senses(word)
        return Token(text, kind, text, gap, meanings, roles)
    if kind == "sum":
        return Token(text, kind, formula := _formula(word), gap, _operations(formula), roles)
    read: dict[str, Callable[[str], Any]] = {"quote": lambda text: text[1:-1], "number": _number, "date": _date}
    meanings = senses(word) if kind == "date" and word.isalpha() else frozenset()
    return Token(text, kind, read.get(kind, str)(text), gap, meanings, roles)


def _number(text: str) -> float:
    digits = text.replace(",", "" if re.search(r",\d{3}", text) else ".")
    return float(digits) if "." in digits else int(digits)


def _formula(text: str) -> str:
    signs = index("operators")
    text = re.sub(_any_of(signs), lambda found: min(signs[found[0]]), text)
    return text.removesuffix(")") if text.count(")") > text.count("(") else text


def _operations(formula: str) -> Senses:
    return senses("calculate").union(*map(senses, re.findall(r"\*\*|[-+*/]", formula)))


def _date(text: str) -> str:
    """In ISO form if the year is given. The simulator has no calendar, so "tomorrow" stays as it is."""
    numbers = [int(each) for each in re.findall(r"\d+", text)]
    month = next((n for word in re.findall(r"\w+", plain(text)) if (n := counted("months", 1).get(word))), None)
    if month and len(numbers) == 2:
        return f"{numbers[1]}-{month:02}-{numbers[0]:02}"
    return f"{numbers[2]}-{numbers[1]:02}-{numbers[0]:02}" if text.count(".") == 2 else dictionary_form(text)


def spelled(tokens: Sequence[Token]) -> str:
    return "".join(token.gap + token.text for token in tokens).strip()


def keys_in(tokens: Iterable[Token]) -> Senses:
    return frozenset().union(*(token.keys for token in tokens))


def words_of(name: str) -> list[str]:
    """The words of an identifier, in snake case or camel case."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
