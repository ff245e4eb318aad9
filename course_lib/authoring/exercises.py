"""A lesson's folder of exercises, read as the cells of one notebook; and each exercise's sample answers."""

import re
import textwrap
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..checks.folders import ANSWERS, exercise_folders, name_of
from ..errors import CourseError
from .source import Cell
from .translation import translated

PARTS = ("statement", "starter", "solution", "try", "hints")
_INCLUDE = re.compile(r"^( *)# include: (.*)$", re.M)


def lesson_cells(root: Path, name: str, language: str, medium: str = "notebook") -> list[Cell]:
    """The cells of notebook.py, with the exercises after its `setup`. `name` is like 01_the_loop or hw1."""
    home = root / (f"lesson{name}" if name[0].isdecimal() else name)
    frame = translated(home / "notebook.py", language, medium)
    if "setup" not in (ids := [cell.id for cell in frame]):
        raise CourseError(f'{home / "notebook.py"} needs a cell with id="setup". The exercises go after it.')
    folders = {number: folder for number, folder in exercise_folders(root).items() if folder.parent == home}
    if unchecked := sorted({path.parent for path in home.glob("*/exercise.py")} - set(folders.values())):
        raise CourseError(f"{unchecked[0]} has no check.py.")
    tasks = [cell for number, folder in folders.items() for cell in _exercise_cells(number, folder, language, medium)]
    shared = root / "snippets.py"
    snippets = {cell.id: cell.text for cell in translated(shared, language)} if shared.exists() else {}
    after = ids.index("setup") + 1
    return [_with_snippets(cell, snippets) for cell in (*frame[:after], *tasks, *frame[after:])]


def _exercise_cells(number: str, folder: Path, language: str, medium: str) -> list[Cell]:
    source, name = folder / "exercise.py", name_of(folder).replace("_", "-")
    cells = {cell.id: cell for cell in translated(source, language, medium)}
    if not {"statement", "solution", "hints"} <= cells.keys() <= set(PARTS):
        raise CourseError(f"{source}: the cells' ids are {', '.join(PARTS)}. Only starter and try may be left out.")
    statement = cells["statement"]
    if "minutes" not in statement.options:
        raise CourseError(f'{source}: say how long it takes, as in id="statement" minutes=10.')
    first = replace(statement, id=name, options=statement.options | {"exercise": number})
    return [first, *(replace(cells[part], id=f"{name}-{part}") for part in PARTS[1:] if part in cells)]


def _with_snippets(cell: Cell, snippets: dict[str, str]) -> Cell:
    def snippet(found: re.Match[str]) -> str:
        if found[2] not in snippets:
            raise CourseError(f"{cell.id}: snippets.py has no cell {found[2]!r} to include.")
        return textwrap.indent(_INCLUDE.sub(snippet, snippets[found[2]]), found[1])

    return replace(cell, text=_INCLUDE.sub(snippet, cell.text)) if cell.kind == "code" else cell


@dataclass(frozen=True)
class Answer:
    """What a student might write, and the verdict that it must get."""

    verdict: str
    source: str = ""  # the whole answer, or else:
    replace: list[list[str]] = field(default_factory=list)  # old and new texts in the solution
    language: str = ""  # if the verdict holds only in one
    note: str = ""

    def code(self, solution: str) -> str:
        code = self.source or solution
        for old, new in self.replace:
            if old not in code:
                raise CourseError(f"An answer replaces {old!r}, which is not in the solution.")
            code = code.replace(old, new)
        return code


def answers_in(folder: Path) -> list[Answer]:
    path = folder / ANSWERS
    try:
        return [Answer(**each) for each in tomllib.loads(path.read_text(encoding="utf-8-sig")).get("answer", [])]
    except (OSError, TypeError, ValueError) as error:
        raise CourseError(f"{path}: {error}") from None
