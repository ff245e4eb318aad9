"""The code of each answer that has passed, kept in the student's folder; and their agent, in my_agent.py."""

import ast
import inspect
from collections.abc import Callable
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from ..errors import CourseError
from ..language import languages, tr
from . import catalog, files, progress
from .definitions import defined_in, needed
from .submission import as_python, exercises_in, read_cells, statements

AGENT = "my_agent"
AGENT_FILE = "my_agent.py"


def stages() -> list[str]:
    return [number for number, each in catalog.exercises().items() if each["function"] == AGENT and number[0].isdigit()]


def _path(folder: Path, number: str) -> Path:
    return folder / progress.MARKER / "passed" / f"{number}.py"


def _text(path: Path) -> str:
    try:
        return decode_source(path.read_bytes()).strip() if path.exists() else ""
    except (SyntaxError, UnicodeError):
        raise CourseError(tr("{path} is not in UTF-8. Save it again in that encoding.", path=path)) from None


def load(folder: Path | None, number: str) -> str:
    """Empty if nothing was kept."""
    return _text(_path(folder, number)) if folder else ""


def code_of(number: str, cells: list[str], name: str = "") -> str:
    """An answer with all that it needs, and with the functions that were written beside it."""
    function = catalog.exercise(number)["function"]
    name = name or function
    beside = next((names for names in map(defined_in, reversed(cells)) if name in names), set())
    others = {each["function"] for each in catalog.exercises().values()}
    # The check of a stage also calls helpers that `my_agent` does not. Our last starter has them all.
    helpers = defined_in(catalog.exercise(stages()[-1])["starter"]) if function == AGENT else set()
    code = needed(cells, {name} | ((beside | helpers) - others))
    return code if name == function or not code else f"{code}\n\n\n{function} = {name}"


def source_of(number: str, function: Callable[..., Any], cells: list[str], namespace: dict[str, Any]) -> str:
    """From the cells that have run, or from the file that the function was imported from."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code and (path := Path(code.co_filename)).is_file() and "ipykernel" not in path.parent.name:
        cells, namespace = [_text(path)], inspect.unwrap(function).__globals__
    names = [name for name, value in namespace.items() if value is function and not name.startswith("_")]
    return code_of(number, cells, "" if catalog.exercise(number)["function"] in names or not names else names[0])


def keep(folder: Path, number: str, code: str) -> bool:
    """Returns whether my_agent.py now holds this code. It follows the furthest stage, unless it has been edited."""
    is_ours = number in stages() and not is_edited(folder)
    later = [stage for stage in stages() if stage > number and load(folder, stage)]
    if is_ours and not later:
        files.write(folder / AGENT_FILE, f"{code}\n".encode())
    if code != load(folder, number):
        files.write(_path(folder, number), f"{code}\n".encode())
    return is_ours and not later


def is_edited(folder: Path) -> bool:
    try:
        return _text(folder / AGENT_FILE) not in ("", *(load(folder, stage) for stage in stages()))
    except CourseError:
        return True


def agent_for(folder: Path | None, stage: str) -> tuple[str, str]:
    """Where a stage should start from, and that code: the nearest stage that passed, or my_agent.py if edited since."""
    if folder is None:
        return "", ""
    kept = [each for each in stages() if load(folder, each)]
    times = [_path(folder, each).stat().st_mtime for each in kept]
    if is_edited(folder) and (folder / AGENT_FILE).stat().st_mtime >= max(times, default=0):
        return AGENT_FILE, _text(folder / AGENT_FILE)
    nearest = max((each for each in kept if each <= stage), default=min(kept, default=""))
    return nearest, load(folder, nearest) if nearest else ""


def adopt(folder: Path, language: str) -> None:
    """Answers that passed in `course check`, or before any were kept, are taken from the saved notebooks."""
    known = catalog.exercises()
    for number, solved in sorted(progress.load(folder).items()):
        if solved and number in known and not load(folder, number):
            cells = files.code_cells(folder / "exercises" / language / f"{known[number]['lesson']}.ipynb").values()
            code = code_of(number, list(map(as_python, cells)))
            if known[number]["function"] in defined_in(code) and not _is_untouched([code], number):
                keep(folder, number, code)


def _is_untouched(cells: list[str], number: str) -> bool:
    def shape(cells: list[str]) -> list[str]:
        return [ast.dump(each) for each in statements(needed(cells, [name])) or []][-1:]

    name = catalog.exercise(number)["function"]
    starters = [catalog.exercises(language)[number]["starter"] for language in languages()]
    if name == AGENT:
        starters.append(f'my_agent = load_agent("{number}")')
    return any(shape(cells) == shape([starter]) for starter in starters)


def agent_file(folder: Path, named: Path | None) -> Path:
    """The file for `course stress` to score: the one named, here or in the student's folder, or else my_agent.py."""
    path = named if named and (named.exists() or not (folder / named).exists()) else folder / (named or AGENT_FILE)
    if not named and not path.exists():
        raise CourseError(
            tr(
                "There is no {path} yet: it appears when exercise 01.2 passes. "
                "Or name one agent: `course stress --file FILE`, or `course stress -- COMMAND`.",
                path=path,
            )
        )
    cells = read_cells(path)
    asked = exercises_in(cells, whole_lessons=True) if path.suffix != ".py" else []
    if any(_is_untouched(cells, stage) for stage in stages() if stage in (stages()[0], *asked)):
        text = tr("The my_agent in {path} is still the template. Save your work, or run `course stress` with no file.")
        raise CourseError(text.format(path=path))
    return path
