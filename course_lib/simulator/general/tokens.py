"""Text as tokens: words and phrases with their senses, and literals such as numbers, dates, paths and quotations."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from . import vocabulary
from .vocabulary import Senses, counted, dictionary, entries, index, keys, listed, plain, senses

_NUMBER = r"\d{1,30}(?:\.\d{1,30})?"
_LONGEST_PHRASE = 5

_PLAIN = {"common", "when", "morning", "argument", "failure", "passing", "lost", "final"}  # no part of the grammar
_MARKERS = {"spare", "invoke", "wish", "delegate", "times", "reported", "steps", "evening", "negative", "portion"}
_INFLECTED = _PLAIN | {"light", "judge", "portion"}
COMPARISONS = ("above", "below", "at_least", "at_most", "equal")


@dataclass(frozen=True, eq=False)
class Token:
    text: str
    kind: str  # "word", "mark", or a kind of literal
    value: Any
    gap: str = " "  # the space before it
    senses: Senses = frozenset()
    roles: Senses = frozenset()  # the keys of the grammar that list it
    opens: bool = False  # its sentence, so that a capital letter says nothing

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @cached_property
    def keys(self) -> Senses:
        """What it shares with a word that means the same, is built on the same stem, or is a slip away."""
        spoken = self.kind in ("word", "code") and (self.content or self.has("light"))
        return self.senses | keys(self.text) if spoken else self.senses

    @property
    def plain(self) -> bool:
        """Whether it is a word with no part in the grammar."""
        return self.kind == "word" and self.roles <= _PLAIN

    @property
    def literal(self) -> bool:
        return self.kind not in ("word", "mark")

    @cached_property
    def content(self) -> bool:
        """Whether a reader who skipped it would miss something."""
        return self.literal or (self.kind == "word" and self.roles <= _PLAIN | _MARKERS)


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
        "symbol": r"@\w+|#[^\W\d][\w-]*|\w{1,20}\?+\w[\w?]*|"
        r"\d+(?::\d+){3,}|\w{0,9}[a-z](?:#\w*|\++(?![\w(]))|(?-i:[A-Z]\w{0,9}\([A-Z]\w*\)\w*)",
        "date": rf"(?:\d{{4}}-\d\d-\d\d(?:T[\d:]+)?|\d\d?[./]\d\d?[./]\d{{4}}|{day} (?:of )?{month}{year}"
        rf"|{month} {day}{year}|(?:{_any_of(listed('before_days'))} )?{_any_of(listed('days'))})\b(?:'s)?",
        "time": r"\d\d?:\d\d(?: ?[ap]m\b)?|\d\d? ?[ap]m\b",
        "phone": r"\+\d[\d ()-]{5,18}\d|(?:\(\d{3}\) ?|\d{3}-)(?:\d{3}-)?\d{4}\b",
        "sum": rf"\(*-?{_NUMBER}(?:\)*(?! -\d)(?: ?(?:\*\*|[-+*/]|{operator}) ?)\(*{_NUMBER})+\)*(?![a-z\d])",
        "ratio": r"(?:(?<=\d )|(?<=\d))[^\W\d]{1,4}/[^\W\d]{1,4}(?![\w/]|\.\w)",
        "path": r"(?:[a-z]:|[\w~.-]{0,80})(?:[/\\][\w.-]*\w)+/?|[\w-]{2,80}/|(?!e\.g)[\w-]{1,80}(?:\.[a-z]\w{0,7})+",
        "sign": r"d(?=\d+\b)",
        "number": r"\d(?:\.\d+)?e-?\d\d?\b|"
        rf"(?!0\d\d|\d+-(?-i:[A-Z\u0410-\u042f]))-?(?:(?:\d\d?|\d{{3}}(?= 000))(?: \d{{3}})+|"
        rf"\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|(?<!\d,)\d{{1,30}},\d\d?(?!,?\d)|{_NUMBER})"
        r"(?=(?-i:[^\W\dA-Z\u0410-\u042f_]{1,3}|[CF]|[KMGT]B|d\d+)?\b)(?!\.\d)",
        "code": r"#(?=\d*[a-f])[\da-f]{6}\b|[\w.]{1,40}[@^][\w.]*\w|(?=[\w.-]{0,40}\d)\w+(?:[-.]\w+)*",
        "word": rf"(?-i:{_any_of(listed('abbreviations'))}|"
        r"(?<=\w )(?:[A-Z][a-z]+|[A-Z]\.)(?: ?[A-Z]\.)+(?= [A-Z]))|"
        r"\w+(?:['’-]\w+)*|[-=]>|\.\.(?<!\.{3})(?!\.)|[<>]=?|[$€£₽%°#№&=→]|(?<= )[+/](?= )",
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
        (gap, kind, said), length = found[i], 1
        for n in range(2, min(_LONGEST_PHRASE, len(found) - i) + 1) if kind == "word" else ():
            phrase = " ".join(each[2] for each in found[i : i + n])
            if any(plain(phrase) in each for each in (index("grammar"), dictionary(), _rewordings())):
                said, length = phrase, n
        if kind == "word" and plain(said) in _rewordings():  # the text stays, for when it is passed on whole
            first, *rest = tokenize(_rewordings()[plain(said)])
            tokens += [replace(first, text=said, gap=gap), *(replace(each, text="", gap="") for each in rest)]
        elif kind == "word" and "-" in said and plain(said.partition("-")[0]) in _numerals():  # six-sided
            tokens += [_token(each, kind, gap if not n else "-") for n, each in enumerate(said.split("-"))]
        else:
            opens = not tokens or tokens[-1].text in (".", "!", "?") or "\n" in gap
            tokens.append(replace(_token(said, kind, gap), opens=opens))
        tokens[-2:] = _added_up(tokens[-2:])
        i += length
    return tokens


@cache
def _numerals() -> dict[str, int]:
    return counted("numbers", 0) | {word: 10 * n for word, n in counted("tens", 1).items()}


def _added_up(pair: list[Token]) -> list[Token]:
    """ "Twenty five" and "3 thousand" are one number each."""
    if [each.kind for each in pair] == ["number", "number"] and pair[1].text.isalpha():
        a, b = (each.value for each in pair)
        if a < b in (100, 1000, 1000000) or (pair[0].text.isalpha() and a % 10 == 0 and 20 <= a > b):
            return [replace(pair[0], text=spelled(pair), value=a * b if a < b else a + b)]
    if pair[1:] and pair[0].kind == "number" and not pair[1].gap and pair[1].text in listed("thousands"):
        return [replace(pair[0], text=spelled(pair), value=pair[0].value * 1000)]
    return pair


def _token(text: str, kind: str, gap: str) -> Token:
    if kind == "ratio":  # a unit such as km/h
        return Token(text, "word", text, gap, frozenset({"ratio"}))
    kind = {"sign": "word", "symbol": "code"}.get(kind, kind)
    word, roles = plain(text), index("grammar").get(plain(text), frozenset())
    if kind == "word" and word in _numerals():
        return Token(text, "number", _numerals()[word], gap, roles=roles)
    if kind == "word":
        meanings = dictionary().get(word, frozenset()) if roles and not roles & _INFLECTED else senses(word)
        roles = roles or frozenset({"common"} if vocabulary.is_common(word) else ())
        return Token(text, kind, text, gap, meanings, roles)
    if kind == "sum":
        signs = re.findall(r"\*\*|[-+*/]", formula := _formula(word))
        return Token(text, kind, formula, gap, senses("calculate").union(*map(senses, signs)), roles)
    if kind == "number":
        digits = text.replace(" ", "").replace(",", "" if re.search(r",\d{3}", text) else ".")
        return Token(text, kind, int(digits) if digits.lstrip("-").isdecimal() else float(digits), gap)
    meanings = senses(word) if kind == "date" and word.isalpha() else frozenset()
    value = text[1:-1] if kind == "quote" else _date(text) if kind == "date" else text
    return Token(text, kind, value, gap, meanings, roles)


def _formula(text: str) -> str:
    signs = index("operators")
    text = re.sub(_any_of(signs), lambda found: min(signs[found[0]]), text)
    return text.removesuffix(")") if text.count(")") > text.count("(") else text


def _date(text: str) -> str:
    """In ISO form if the year is given. The simulator has no calendar, so "tomorrow" stays as it is."""
    numbers, text = [int(each) for each in re.findall(r"\d+", text)], text.removesuffix("'s")
    month = next((n for word in re.findall(r"\w+", plain(text)) if (n := counted("months", 1).get(word))), None)
    if month and len(numbers) == 2:
        return f"{numbers[1]}-{month:02}-{numbers[0]:02}"
    return f"{numbers[2]}-{numbers[1]:02}-{numbers[0]:02}" if text.count(".") == 2 else vocabulary.dictionary_form(text)


def capitalised(token: Token) -> bool:
    capital = token.text[:1].isupper() or (token.plain and token.text != token.text.lower())
    return token.kind == "word" and capital and not token.has("person", "name", "polite", "actor", "wish", "doer")


def spelled(tokens: Sequence[Token]) -> str:
    return "".join(token.gap + token.text for token in tokens).strip()


def has(tokens: Iterable[Token], *roles: str) -> bool:
    return any(each.has(*roles) for each in tokens)


def beside(tokens: Sequence[Token], i: int) -> tuple[Token, Token]:
    return tokens[i - 1] if i else STOP, tokens[i + 1] if i + 1 < len(tokens) else STOP


def keys_in(tokens: Iterable[Token]) -> Senses:
    return frozenset().union(*(token.keys for token in tokens))


def words_of(name: str) -> list[str]:
    """The words of an identifier, in snake case or camel case."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
