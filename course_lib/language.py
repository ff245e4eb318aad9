"""The language of feedback, views and the lessons' worlds.

The library's messages stand in the code as English and Russian pairs: neither half can go missing,
and a check needs no catalogue file beside it in a grader's sandbox.
"""

from collections.abc import Iterator
from contextlib import contextmanager

LANGUAGES = ("en", "ru")

_current = "en"


def set_language(language: str) -> None:
    """Choose "en" or "ru" for everything that the library says in this process."""
    global _current
    if language not in LANGUAGES:
        raise ValueError(f"The language must be one of {', '.join(LANGUAGES)}, not {language!r}.")
    _current = language


def current_language() -> str:
    return _current


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = _current
    set_language(language)
    try:
        yield
    finally:
        set_language(before)


def tr(english: str, russian: str) -> str:
    return russian if _current == "ru" else english
