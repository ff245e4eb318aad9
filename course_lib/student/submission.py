"""A student's notebook or script as Python code, the exercises that it answers, and its quiz answers."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path, PurePath
from typing import IO

from ..checks.folders import stages_of
from ..errors import CourseError
from ..language import languages, tr, word_lists
from . import catalog, try_cells

MOST_BYTES, MOST_MODULE_BYTES = 50 * 2**20, 2**20
_MOST_CODE = 1_000_000
_IS_CODE = {"code": True, "markdown": False, "raw": False}  # any other type means a damaged file
_WRAPPERS = ("time", "capture", "prun", "try_it")  # cell magics whose body is ordinary code


class Unreadable(Exception):
    """Says why a file can't be checked, in a clause that follows the file's name."""

    def __init__(self, cause: Callable[[], str]) -> None:
        self.cause = cause  # so that it can be said in any language

    def __str__(self) -> str:
        return self.cause()


@dataclass(frozen=True)
class Work:
    cells: list[str]  # plain Python. A script is one cell.
    numbers: list[str]  # the exercises that it is held to
    language: str | None  # the one that its code sets, in which its own `check` calls ran
    quiz: dict[str, dict[int, str]]  # by the number of the lesson, then of the question


def read_cells(path: Path) -> list[str]:
    """Only the code, without the `%%try_it` cells, for a caller that runs it many times over."""
    try:
        with path.open("rb") as file:
            return [as_python(cell) for cell in _sources(path.name, file)[0] if not cell.startswith("%%try_it")]
    except (OSError, Unreadable) as error:
        raise CourseError(tr("Can't read {path}: {error}", path=path, error=error)) from None


def _sources(name: str, file: IO[bytes]) -> tuple[list[str], bool]:
    """The code as it was typed, and whether it is a notebook's. A notebook is known by its content."""
    raw, suffix = file.read(MOST_BYTES + 1), PurePath(name).suffix.lower()
    if len(raw) > MOST_BYTES:
        raise Unreadable(lambda: tr("it is larger than 50 MB: clear its outputs"))
    try:
        notebook = _code_cells(raw, suffix)
        cells = [decode_source(raw)] if notebook is None else notebook
    except (SyntaxError, UnicodeError):
        raise Unreadable(lambda: tr("its encoding is not UTF-8: save it again as UTF-8")) from None
    if sum(map(len, cells)) > _MOST_CODE:
        raise Unreadable(lambda: tr("it has over a million characters of code"))
    return cells, notebook is not None


def read_work(name: str, file: IO[bytes], likely: Collection[str] = ()) -> Work:
    """`likely` has the numbers of the lessons that are expected."""
    sources, is_notebook = _sources(name, file)
    cells = [as_python(cell) for cell in sources]
    numbers = exercises_in(cells, whole_lessons=is_notebook, likely=likely)
    if not catalog.own and any("\nadd_exercises(" in cell for cell in cells):
        raise Unreadable(lambda: tr("it holds an instructor's exercises: run its cells, or `course grade` with --with"))
    if not numbers:
        raise Unreadable(lambda: tr("it defines no function of any exercise"))
    idle = try_cells.idle(sources, cells, {catalog.exercise(number)["lesson"] for number in numbers})
    cells = try_cells.without_idle_views([cell for place, cell in enumerate(cells) if place not in idle])
    named = re.findall(r"""^set_language\(\s*["'](\w+)["']""", "\n".join(cells), re.M)
    return Work(cells, numbers, next((each for each in named if each in languages()), None), _quiz(cells))


def _code_cells(raw: bytes, suffix: str) -> list[str] | None:
    """None for a script."""
    start = raw.removeprefix(b"\xef\xbb\xbf").lstrip()[:1]
    if not start:
        raise Unreadable(lambda: tr("it is empty"))
    try:
        return ["".join(cell["source"]) for cell in json.loads(raw)["cells"] if _IS_CODE[cell["cell_type"]]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        if suffix == ".py":
            return None
        if suffix != ".ipynb":
            raise Unreadable(lambda: tr("only .ipynb and .py files can be checked")) from None
        if start == b"{" and isinstance(error, json.JSONDecodeError):
            line = error.lineno
            raise Unreadable(lambda: tr("it is cut short or damaged at line {lineno}", lineno=line)) from None
        if start == b"{" and isinstance(error, UnicodeDecodeError):
            if error.end < len(error.object):
                raise
            raise Unreadable(lambda: tr("it is cut short")) from None  # in the middle of a letter
        raise Unreadable(lambda: tr("it is not a notebook, though it is named like one")) from None


def statements(code: str) -> list[ast.stmt] | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(code).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


@lru_cache(maxsize=256)  # most cells are the same for a whole class
def as_python(cell: str) -> str:
    if magic := re.match(r"\s*%%(\w+).*\n?", cell):
        return as_python(cell[magic.end() :]) if magic[1] in _WRAPPERS else ""
    if statements(cell) is not None:
        return cell
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return str(TransformerManager().transform_cell(cell))
    except Exception:  # IPython gives up on it too, and shows the error under the cell
        return cell


def _quiz(cells: list[str]) -> dict[str, dict[int, str]]:
    """Read, not run, so that a letter counts without its quotes, and a blank copy of the cell erases nothing."""
    sheets: dict[str, dict[int, str]] = {}
    latin = {typed: meant for words in word_lists(__package__).values() for typed, meant in words["letters"].items()}
    for statement in (each for cell in cells if "quiz_" in cell for each in statements(cell) or []):
        match statement:
            case ast.Assign([ast.Name(name)], ast.Dict(keys, values)) if re.fullmatch(r"quiz_\d\d", name):
                for key, value in zip(keys, values, strict=True):
                    question = str(getattr(key, "value", ""))
                    typed = value.value if isinstance(value, ast.Constant) else getattr(value, "id", "")
                    letter = str(typed or "").strip().lower().rstrip(").")[:20]
                    if letter and re.fullmatch(r"\d\d?", question):
                        sheets.setdefault(name[-2:], {})[int(question)] = latin.get(letter, letter)
    return sheets


def lesson_of(number: str) -> str:
    return number.partition(".")[0]


def exercises_in(cells: list[str], *, whole_lessons: bool, likely: Collection[str] = ()) -> list[str]:
    """Found by `check` calls and function names, so renaming a file or moving cells changes nothing."""
    code, known = "\n".join(cells), catalog.exercises()
    names = set(re.findall(r"^(?:async\s+)?def\s+(\w+)", code, re.M))
    found = {number for number in re.findall(r"""^[ \t]*check\(\s*["']([\w.]+)""", code, re.M) if number in known}
    if not (found and whole_lessons):  # otherwise a helper that shares its name with an exercise would bring a lesson
        stages = [[number for number in known if known[number]["function"] == name] for name in names]
        found |= {numbers[0] for numbers in stages if len(numbers) == 1}
        neighbours = set(map(lesson_of, found))
        for numbers in stages:
            if numbers and not found & set(numbers):  # my_agent: its neighbours' stage, the expected one, or 18.4
                near, expected = ([n for n in numbers if lesson_of(n) in each] for each in (neighbours, likely))
                found.add(max(near or expected or stages_of(numbers[0])))
    lessons = set(map(lesson_of, found))
    return [number for number in known if number in found or (whole_lessons and lesson_of(number) in lessons)]
