"""An instructor's own exercises: carried by the students' notebook, or loaded for grading with their hidden cases."""

import base64
import json
import tempfile
import zlib
from importlib import import_module
from pathlib import Path

from ..checks.bench import Bench, Case
from ..checks.folders import exercise_folders, load_check
from ..language import tr
from ..simulator.wire import Json
from . import catalog

HIDDEN = "hidden.py"
_unpacked: list[tempfile.TemporaryDirectory[str]] = []  # each is removed when the kernel ends


def pack(lesson: Json, files: dict[str, str]) -> str:
    """Notebooks in students' hands hold this form, so it stays readable."""
    whole = {"version": 1, "lesson": lesson, "files": files}
    return base64.b64encode(zlib.compress(json.dumps(whole).encode())).decode()


def add_exercises(packed: str) -> None:
    """Let `check` and `hint` know the exercises that `course exercise build` put into a notebook."""
    whole = json.loads(zlib.decompress(base64.b64decode(packed)))
    _unpacked.append(folder := tempfile.TemporaryDirectory(prefix="course-"))
    for name, text in whole["files"].items():
        Path(folder.name, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder.name, name).write_text(text, encoding="utf-8")
    catalog.own[whole["lesson"]["number"]] = whole["lesson"] | {"root": folder.name}


def load_with_hidden_cases(lesson: Json) -> None:
    catalog.own[lesson["number"]] = lesson
    folders = exercise_folders(Path(lesson["root"]))
    for folder in (folders[each["id"]] for each in lesson["exercises"]):
        check = vars(load_check(folder))
        if (folder / HIDDEN).exists():
            hidden = import_module(".hidden", check["__package__"]).CASES
            check["CASES"] = [*check["CASES"], *map(_said_to_be_hidden, hidden)]


def _said_to_be_hidden(case: Case) -> Case:
    """Or the feedback would seem to contradict the student's own `check`, which passed."""

    def announced(bench: Bench) -> None:
        try:
            case(bench)
        finally:
            bench.given = f"{tr('A hidden case, which `check` does not try.')} {bench.given}".strip()

    return announced
