"""What a word may mean, by the word lists of every language at once: students mix them freely.

A sense is a key of the lists, such as "reads.get", "writes.delete" or "weather", or else a word's own stem.
"""

import re
from functools import cache, lru_cache
from itertools import chain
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


def _rewritten(word: str, key: str) -> list[str]:
    return [re.sub(pattern, ending, word) for rules in entries(key) for pattern, ending in rules]


@cache
def _listed_nouns() -> list[tuple[str, str]]:
    listed = [item for table in entries("nouns") for item in table.items()]
    own = [(key, key) for key in dict(listed) if key.islower()]
    return [(word.replace("_", " "), key) for key, words in (*own, *listed) for word in words.split()]


@cache
def dictionary() -> dict[str, Senses]:
    found = dict(index("reads", "writes"))
    for word, key in _listed_nouns():
        roots = () if word.isascii() else (*_rewritten(word, "noun_roots"), *_rewritten(word, "other_roots"))
        for form in {word.lower(), *(each.lower() for each in roots if len(each) > 1)}:
            found[form] = found.get(form, frozenset()) | {key}
    return found


@cache
def listed(key: str) -> tuple[str, ...]:
    return tuple(" ".join(entries(key)).split())


@lru_cache(maxsize=20_000)
def is_common(word: str) -> bool:
    """Whether it is one of the words that every talk is full of, and that hardly ever name a thing."""
    depth = None if word.endswith(("ing", "ed", "ly")) else 1 + (word.endswith("s") or not word.isascii())
    return not _common().isdisjoint(_forms(word)[:depth])


@cache
def _common() -> frozenset[str]:
    return frozenset(form for word in listed("common") for form in (word, *_rewritten(word, "noun_roots")[-1:]))


@cache
def counted(key: str, start: int) -> dict[str, int]:
    """The months or the numerals, with their numbers."""
    numbered = (pair for each in entries(key) for pair in enumerate(each.split(), start))
    return {word: n for n, forms in numbered for word in forms.split("|")}


def _stems(word: str) -> list[str]:
    """The word, and what is left of it as up to three endings come off, the longest first."""
    found, shortest = {word}, 3 if word.isascii() else 2
    for _ in range(2 if word.isascii() else 3):
        found |= {each.removesuffix(ending) for each in found for ending in listed("endings")}
    return sorted((each for each in found if len(each) >= shortest or each == word), key=len, reverse=True)


def _forms(word: str) -> list[str]:
    if not word.endswith(("ing", "ed", "ion", "ies")):
        return _stems(word)
    mended = ((each + "e", each, each + "y", re.sub(r"(.)\1$", r"\1", each)) for each in _stems(word)[1:])
    return [word, *chain(*mended)]  # closing, copies, stopped


@cache
def _alphabet() -> dict[int, str]:
    pairs = (pair.split(":") for pair in listed("latin"))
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
    known = next((dictionary()[form] for form in _forms(word) if form in dictionary()), frozenset())
    return (known - {GET} if word.endswith("ing") else known) or frozenset({"~" + stem(word)})


@lru_cache(maxsize=20_000)
def keys(word: str) -> Senses:
    """Its senses, its stem with and without a prefix, and its spellings with one inner letter dropped."""
    word = plain(word)
    roots = [word.removeprefix(each) for each in listed("prefixes") if len(word) > len(each) + 4]
    roots += _rewritten(word, "infinitives")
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
    table = index("measured_in", *([] if units else ["measures"]))
    return frozenset().union(*(kinds for word, kinds in table.items() if {word, "~" + stem(word)} & meanings))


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


@cache
def verbs_that(key: str) -> Senses:
    return frozenset(f"writes.{verb}" for verb, its in index("verbs_that").items() if key in its)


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
def _by_root(*, names_first: bool) -> dict[str, str]:
    words = [word for word, _ in _listed_nouns() if not word.isascii()]
    words = [*words, *listed("names")] if names_first else [*listed("names"), *words]
    roots = {plain(root): word for word in words for root in _rewritten(word, "noun_roots")}
    return roots | {plain(word) + ".": word for word in words}


def _by_rule(word: str, key: str, after: str) -> str:
    rules = (rule for table in entries(key) for e in table if re.fullmatch(e["after"], after) for rule in e["endings"])
    return next((re.sub(pattern, ending, word) for pattern, ending in rules if re.search(pattern, word)), word)


def _undeclined(word: str, after: str) -> str:
    known = _by_root(names_first=word.istitle())
    if word.islower() and after != "1" and has_form(word, "plural"):
        return word
    roots = [plain(word) + ".", *(plain(word)[: -len(e)] for e in listed("case_endings") if word.endswith(e))]
    found = next((known[root] for root in roots if root in known), None) or _by_rule(word, "cases", after)
    return word if plain(found) == plain(word) else found[0].upper() + found[1:] if word.istitle() else found


@lru_cache(maxsize=20_000)
def dictionary_form(phrase: str, after: str = "") -> str:
    """A value as a tool would expect it, in a language that declines words. `after` is the word before it."""
    words, after = phrase.split(" "), "1" if has_form(after, "genitive") else plain(after)
    head = next((i for i, each in enumerate(words[:-1]) if not has_form(each, "adjective")), len(words) - 1)
    if words[1:] and words[0] in listed("names"):
        return phrase
    rest = [_undeclined(each, after) if not i or each.istitle() else each for i, each in enumerate(words[head:])]
    if has_form(f"{words[head]} {rest[0]} {words[-1]}", "woman_as_object"):
        rest[-1] = _by_rule(words[-1], "agreement", rest[0])
    return " ".join([*(_by_rule(each, "agreement", rest[0]) for each in words[:head]), *rest])


def other_forms(value: str) -> list[str]:
    """What else a word may be in a dictionary, for when a tool does not know it as it stands."""
    english = [] if value.isascii() else [key for word, key in _listed_nouns() if word == value][:1]
    forms = [*_rewritten(value, "other_endings"), *english, value.lower(), value.title()]
    return [each for each in dict.fromkeys(forms) if each != value]
