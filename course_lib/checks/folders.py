"""Finding exercises by looking: ROOT/lesson01_the_loop/ex2_my_agent is exercise 01.2.

A set of exercises need not belong to a lesson: ROOT/hw1/ex2_refund is exercise hw1.2.
"""

import re
import sys
import zlib
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from ..errors import CourseError

_PACKAGE = Path(__file__).parent.parent
_WHEEL = _PACKAGE / "notebooks"
COURSE = _WHEEL if _WHEEL.is_dir() else _PACKAGE.parent  # holds lessons, exercises and solutions
ROOT = COURSE / "solutions" / "src"
PACKAGE = "course_exercises"  # the name under which ROOT is imported
SOURCES = ("exercise.py", "notebook.py", "snippets.py")  # cells of notebooks, which are never imported
ANSWERS = "answers.toml"


def exercise_folders(root: Path = ROOT) -> dict[str, Path]:
    """By number, in the course's order."""
    found: dict[tuple[str, int], Path] = {}
    for folder in sorted(path.parent for path in root.glob("*/*/check.py")):
        if not (parts := re.fullmatch(r"(?:lesson)?([^\W_]+)\w*/ex(\d+)_\w+", folder.relative_to(root).as_posix())):
            raise CourseError(f"{folder}: name an exercise's folder like lesson01_the_loop/ex2_my_agent.")
        if (other := found.setdefault((parts[1], int(parts[2])), folder)) != folder:
            raise CourseError(f"{folder} has the same number as {other}.")
    return {f"{lesson}.{number}": found[lesson, number] for lesson, number in sorted(found)}


_found_once = cache(exercise_folders)  # looking takes as long as a short check


def name_of(folder: Path) -> str:
    return folder.name.partition("_")[2]


def load_check(folder: Path) -> ModuleType:
    """Its root becomes a package, so a check imports its neighbours as `from ..shared import`."""
    root = folder.parent.parent.resolve()
    package = PACKAGE if root == ROOT.resolve() else f"{PACKAGE}_{zlib.crc32(bytes(root)):x}"
    if package not in sys.modules:
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(root)]
        sys.modules[package] = module_from_spec(spec)
    return import_module(f"{package}.{folder.parent.name}.{folder.name}.check")


def stages_of(exercise: str, root: Path = ROOT, *, later: bool = True) -> dict[str, Path]:
    """The exercise alone or, if its check says `STAGE = True`, the exercises whose folders have its name.

    A stage after the stress test says `COUNTED = False`, and is left out of the earlier ones.
    """
    folders = _found_once(root)
    if not getattr(load_check(own := folders[exercise]), "STAGE", False):
        return {exercise: own}
    stages = {number: folder for number, folder in folders.items() if name_of(folder) == name_of(own)}
    return {n: at for n, at in stages.items() if n <= exercise or (later and getattr(load_check(at), "COUNTED", True))}


def check_files(folder: Path) -> list[Path]:
    """What the checks read in this folder: code, data and catalogues, and no solution or answer."""
    paths = sorted([*folder.iterdir(), *folder.glob("words/*.toml")])
    return [path for path in paths if path.is_file() and path.name not in (*SOURCES, ANSWERS)]
