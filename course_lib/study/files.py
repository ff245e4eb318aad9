"""`course check`: each file is run in a process of its own, and its functions are then checked there."""

import ast
import json
import linecache
import os
import subprocess
import sys
import tempfile
from dataclasses import asdict
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from ..checks.limits import finishes
from ..checks.runner import Verdict
from ..errors import CourseError
from ..language import current_language, set_language, tr
from . import catalog, feedback, progress
from .submission import exercises_in, read_cells

_STATEMENT_SECONDS = 5
_FILE_SECONDS = 300


def check_file(path: Path) -> dict[str, Verdict]:
    cells = read_cells(path)
    numbers = exercises_in(cells, whole_lessons=path.suffix.lower() == ".ipynb")
    if not numbers:
        raise CourseError(
            tr(f"{path} defines no function of any exercise.", f"В {path} нет ни одной функции из упражнений.")
        )
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "verdicts.json")
        job = {"cells": cells, "numbers": numbers, "language": current_language(), "out": str(out)}
        try:
            subprocess.run(
                [sys.executable, "-P", "-m", __name__],
                input=json.dumps(job).encode(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=path.parent,
                env=os.environ
                | {"COURSE_BACKEND": "sim", "COURSE_SPEND_CAP": "0", "MPLBACKEND": "agg", "PYTHONUTF8": "1"},
                timeout=_FILE_SECONDS,
            )
            verdicts = {number: Verdict(**fields) for number, fields in json.loads(out.read_bytes()).items()}
        except (subprocess.TimeoutExpired, FileNotFoundError):
            raise CourseError(
                tr(
                    f"The code in {path} hung or ended its own process.",
                    f"Код в {path} завис или завершил свой процесс.",
                )
            ) from None
    for number, verdict in verdicts.items():
        progress.note(path.parent, number, verdict)
    return verdicts


def run_cells(cells: list[str], namespace: dict[str, Any]) -> list[str]:
    """Run statement by statement, so that scrap code costs the answers nothing. Returns the syntax errors."""
    errors = []

    def attempt(statement: ast.stmt, name: str) -> None:
        try:
            exec(compile(ast.Module([statement], []), name, "exec"), namespace)
        except (Exception, SystemExit):
            return

    for i, cell in enumerate(cells):
        name = f"cell-{i}"
        linecache.cache[name] = (len(cell), None, cell.splitlines(keepends=True), name)
        try:
            statements = ast.parse(cell).body
        except (SyntaxError, ValueError) as error:
            errors.append(f"{type(error).__name__}: {error.args[0]}: {(getattr(error, 'text', None) or '').strip()}")
            continue
        for statement in statements:
            if not ast.unparse(statement).startswith("check("):
                finishes(partial(attempt, statement, name), _STATEMENT_SECONDS)
    return errors


def _work(cells: list[str], numbers: list[str], language: str, out: str) -> None:
    import_module("..backends.clients", __package__)  # slow, and not to be counted against the student's time
    module = sys.modules["student"] = ModuleType("student")
    sys.path.append(os.getcwd())
    errors = run_cells(cells, vars(module))
    set_language(language)
    verdicts = {}
    for number in numbers:
        name = catalog.exercise(number)["function"]
        missing = Verdict(
            "missing", "\n".join([tr(f"{name} is not defined.", f"Функция {name} не определена."), *errors])
        )
        verdicts[number] = asdict(feedback.assess(number, getattr(module, name)) if hasattr(module, name) else missing)
    Path(out).write_text(json.dumps(verdicts), encoding="utf-8")


if __name__ == "__main__":
    _work(**json.load(sys.stdin))
    os._exit(0)  # a thread that the student's code started must not keep the process alive
