"""The course's lessons, exercises and terms, as `course build` wrote them into catalog.json."""

import json
import re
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


def exercise(number: object) -> Json:
    """Also by a number as one might type it: 1.2 or "1,2" for "01.2"."""
    known = exercises()
    lesson, _, place = re.sub(r"[,_ -]+", ".", str(number).strip()).partition(".")
    if (meant := f"{lesson.zfill(2)}.{place}") in known or str(number) in known:
        return known.get(str(number)) or known[meant]
    if near := [each for each in known if each.startswith(f"{lesson.zfill(2)}.")]:
        text = tr("There is no exercise {number}. That lesson has {near}.", number=number, near=", ".join(near))
        raise CourseError(text)
    typed = getattr(number, "__name__", number)
    raise CourseError(
        tr('There is no exercise {number}. Give the number from its heading, such as "01.2".', number=typed)
    )
