"""The course's lessons, exercises and terms, as `course build` wrote them into catalog.json."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import CourseError
from ..language import current_language, tr
from ..simulator.wire import Json

PATH = Path(__file__).with_name("catalog.json")

own: dict[str, Json] = {}  # an instructor's sets of exercises, by number. Each is like a lesson, and has a `root`.


@cache
def _languages() -> Any:
    return json.loads(PATH.read_bytes())


def lessons(language: str | None = None) -> list[Json]:
    """Each has `number`, `name`, `title`, `terms`, `quiz` (the right letters), `questions` and `exercises`."""
    return [*_languages()[language or current_language()], *own.values()]


def exercises(language: str | None = None) -> dict[str, Json]:
    """Each has `id`, `lesson`, `cell`, `title`, `minutes`, `function`, `starter` and `hints`."""
    return {each["id"]: each for lesson in lessons(language) for each in lesson["exercises"]}


def exercise(number: str) -> Json:
    known = exercises()
    if number not in known:
        raise CourseError(
            tr('There is no exercise {number!r}. Its number goes in quotes, as in "01.2".', number=number)
        )
    return known[number]
