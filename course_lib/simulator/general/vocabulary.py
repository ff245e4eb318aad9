"""What a word may mean, by the word lists of every language at once: students mix them freely.

A sense is a key of the lists, such as "reads.get", "writes.delete" or "weather", or else a word's own stem.
"""

import re
from functools import cache, lru_cache
from typing import Any

from ...language import word_lists

Senses = frozenset[str]

GET = "reads.get"
_STEM_LETTERS = 6


@cache
def entries(key: str) -> list[Any]:
    """The value of a key in each language that has it."""
    return [words[key] for words in word_lists("course_lib.simulator.general").values() if key in words]


def plain(word: str) -> str:
    return word.lower().replace("\u0451", "\u0435").replace("’", "'")


@cache
def index(*tables: str) -> dict[str, Senses]:
    """For each word or phrase of some tables, the keys that list it."""
    found: dict[str, Senses] = {}
    for table in tables:
        prefix = f"{table}." if table in ("reads", "writes") else ""
        for key, words in (item for each in entries(table) for item in each.items()):
            for word in words.split():
                phrase = word.replace("_", " ")
                found[phrase] = found.get(phrase, frozenset()) | {prefix + key}
    return found


def dictionary() -> dict[str, Senses]:
    return index("reads", "writes", "nouns")


@cache
def counted(key: str, start: int) -> dict[str, int]:
    """The months or the numerals, with their numbers."""
    return {
        word: n for each in entries(key) for n, forms in enumerate(each.split(), start) for word in forms.split("|")
    }


@cache
def _endings() -> tuple[str, ...]:
    return tuple(" ".join(entries("endings")).split())


def _stems(word: str) -> list[str]:
    """The word, and what is left of it as up to three endings come off, the longest first."""
    found, shortest = {word}, 3 if word.isascii() else 2
    for _ in range(2 if word.isascii() else 3):
        found |= {each.removesuffix(ending) for each in found for ending in _endings()}
    return sorted((each for each in found if len(each) >= shortest or each == word), key=len, reverse=True)


@cache
def _alphabet() -> dict[int, str]:
    pairs = (pair.split(":") for pair in " ".join(entries("latin")).split())
    return str.maketrans(dict(pairs) | {"c": "k", "y": "i", "w": "v"})


def latin(text: str) -> str:
    """A spelling in which a borrowed word or a name looks much the same in every language."""
    return plain(text).translate(_alphabet())


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    stems = _stems(plain(word))
    return latin([each for each in stems if len(each) >= 3 or each == stems[0]][-1])[:_STEM_LETTERS]


@lru_cache(maxsize=20_000)
def senses(word: str) -> Senses:
    word = plain(word)
    for each in _stems(word):
        forms = [each]
        if word.endswith(("ing", "ed", "ion", "ies")) and each != word:  # closing, copies, stopped
            forms += [each + "e", each + "y", re.sub(r"(.)\1$", r"\1", each)]
        if known := next((dictionary()[form] for form in forms if form in dictionary()), None):
            return known - {GET} or frozenset({"~" + stem(word)}) if word.endswith("ing") else known
    return frozenset({"~" + stem(word)})


@lru_cache(maxsize=20_000)
def keys(word: str) -> Senses:
    """Its senses, its stem with and without a prefix, and its spellings with one inner letter dropped."""
    word = plain(word)
    roots = [word.removeprefix(each) for each in " ".join(entries("prefixes")).split() if len(word) > len(each) + 4]
    stems = {stem(each)[: _STEM_LETTERS - (not word.isascii())] for each in (word, *roots)} | {stem(word)}
    stems |= {each.rstrip("aeio") for each in stems if len(each) > 5}
    slips = {word[:i] + word[i + 1 :] for i in range(1, len(word) + 1)} if 5 < len(word) < 20 else set()
    return senses(word) | {f"~{each}" for each in stems} | {f"~~{each}" for each in slips}


def is_known(meanings: Senses) -> bool:
    return any(not each.startswith("~") for each in meanings)


@lru_cache(maxsize=1000)
def members(kinds: Senses) -> Senses:
    """The senses that are things of these kinds, as "red" is a colour."""
    return frozenset(each for each, its in index("members").items() if its & kinds)


@lru_cache(maxsize=20_000)
def measure(meanings: Senses, *, units: bool = False) -> Senses:
    """What a unit measures, such as money or length. Without `units`, also what a word like "height" does."""
    tables = [index("measured_in"), *([] if units else [index("measures")])]
    return frozenset(
        kind for table in tables for word, kinds in table.items() for kind in kinds if _names(meanings, word)
    )


def _names(meanings: Senses, word: str) -> bool:
    return word in meanings or "~" + stem(word) in meanings


def unit_factor(said: Senses, wanted: Senses) -> float | None:
    """What turns a number in the unit that was said into the unit that an argument's name has."""
    for scale in (each for scales in entries("units") for each in scales):
        one, other = sorted(said & scale.keys()), sorted(wanted & scale.keys())
        if one and other:
            return float(scale[one[0]] / scale[other[0]])
    return None


@lru_cache(maxsize=20_000)
def verbs(meanings: Senses, table: str = "") -> Senses:
    return frozenset(each for each in meanings if "." in each and each.startswith(table) and each[0] != "~")


def nouns(meanings: Senses) -> Senses:
    return meanings - verbs(meanings)


def has_form(word: str, key: str) -> bool:
    return any(re.search(pattern, plain(word)) for pattern in entries(key))


def opposites(meanings: Senses) -> Senses:
    bare = {each.rpartition(".")[2] for each in meanings}
    groups = [set(group.split()) for each in entries("opposites") for group in each]
    others = {word for group in groups if group & bare for word in group - bare}
    return frozenset(others | {f"writes.{word}" for word in others})


@cache
def _names_by_form() -> dict[str, str]:
    names = " ".join(entries("names")).split()
    return {name[:-1] + ending: name for name in names for ending in (*_endings(), name[-1])}


@lru_cache(maxsize=20_000)
def dictionary_form(phrase: str, after: str = "") -> str:
    """A name as a tool would expect it, in a language that declines names. `after` is the word before it."""
    cases = [each for table in entries("cases") for each in table if re.fullmatch(each["after"], plain(after))]
    words = phrase.split(" ")
    for i, word in enumerate(words):
        rules = (rule for case in cases for rule in case["endings"] if re.search(rule[0], word))
        rule = next(rules, None) if i == 0 or word.istitle() or has_form(phrase.split()[i - 1], "adjective") else None
        words[i] = _names_by_form().get(word) or (re.sub(rule[0], rule[1], word) if rule else word)
    return " ".join(words)


def other_forms(value: str) -> list[str]:
    """What else a word may be in a dictionary, for when a tool does not know it as it stands."""
    rules = (rule for table in entries("other_endings") for rule in table)
    forms = [re.sub(pattern, ending, value) for pattern, ending in rules]
    return [each for each in dict.fromkeys([*forms, value.lower(), value.title()]) if each != value]
