"""Text as the stems that a search compares. A language is a file in `words`."""

import functools
import re
import unicodedata
import zlib

import snowballstemmer

from ..language import word_lists

_LANGUAGES = word_lists("course_lib.memory")
_FILLER = {word for each in _LANGUAGES.values() for word in each["filler"].split()}
_SAME = str.maketrans({old: new for each in _LANGUAGES.values() for old, new in each.get("same_letters", {}).items()})
_STEMMERS = {each["letters"]: each["stemmer"] for each in _LANGUAGES.values() if "letters" in each}

RULES = zlib.crc32(repr([_SAME, _STEMMERS]).encode()) >> 1  # changes whenever stored stems may have to


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold().translate(_SAME))


def stems(text: str) -> list[str]:
    """The text's words, each cut so that its forms coincide."""
    return [_stem(word) for word in words(text)]


def keywords(query: str) -> list[str]:
    """The stems worth looking for: all but the filler, unless there is nothing else."""
    every = words(query)
    telling = [word for word in every if word not in _FILLER] or every
    return list(dict.fromkeys(map(_stem, telling)))


@functools.lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    claimed = (stemmer for letters, stemmer in _STEMMERS.items() if re.search(letters, word))
    return str(snowballstemmer.stemmer(next(claimed, _LANGUAGES["en"]["stemmer"])).stemWord(word))
