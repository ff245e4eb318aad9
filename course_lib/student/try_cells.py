"""The course's own `%%try_it` cells only show an answer at work, so checking a file does without them."""

import re
import symtable
import warnings
from collections.abc import Iterable
from functools import cache, lru_cache

from ..checks.folders import COURSE
from .files import code_cells

_VIEWS = re.compile(r"^from course_lib\.views import (\w+(?:, \w+)*)$", re.M)


def idle(sources: list[str], cells: list[str], lessons: Iterable[str]) -> set[int]:
    """The places of those that are as we gave them, and define nothing that another cell uses.

    `sources` are as they were typed, `cells` are the same as Python, and `lessons` are names.
    """
    given = {source for lesson in lessons for source in _given(lesson)}
    tries = {place for place, source in enumerate(sources) if source in given}
    names = [_names(cell) for cell in cells] if tries else []
    needed = {name for place, (made, used) in enumerate(names) for name in (used - made if place in tries else used)}
    return {place for place in tries if needed.isdisjoint(names[place][0])}


def without_idle_views(cells: list[str]) -> list[str]:
    """Most often only those cells draw, and the import brings in matplotlib and the widgets, which are slow to load."""
    words = set(re.findall(r"\w+", _VIEWS.sub("", "\n".join(cells))))
    return [_VIEWS.sub(lambda line: line[0] if words & {*line[1].split(", ")} else "", cell) for cell in cells]


@cache
def _given(lesson: str) -> list[str]:
    cells = (cell for path in COURSE.glob(f"exercises/*/{lesson}.ipynb") for cell in code_cells(path).values())
    return [cell for cell in cells if cell.startswith("%%try_it")]


@lru_cache(maxsize=256)  # most cells are the same for a whole class
def _names(cell: str) -> tuple[set[str], set[str]]:
    """The globals that a cell defines, and those that it uses."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tables = [symtable.symtable(cell, "cell", "exec")]
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # some of its statements may still run
        return (words := set(re.findall(r"\w+", cell))), words
    for table in tables:  # it grows
        tables += table.get_children()
    made = {each.get_name() for each in tables[0].get_symbols() if each.is_assigned() or each.is_imported()}
    return made, {each.get_name() for table in tables for each in table.get_symbols() if each.is_global()}
