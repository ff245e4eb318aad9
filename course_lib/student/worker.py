"""The process in which one student's file runs and is checked. `files` starts it and watches it.

It announces each step before taking it. If a step hangs or kills the process, `files` settles that step and starts
a new process, which passes over it.
"""

import ast
import builtins
import codeop
import json
import linecache
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType
from typing import Any

from ..checks.verdict import Verdict
from ..language import set_language, tr
from ..time_limit import finishes
from . import catalog
from .feedback import assess

_MOST_FILE_BYTES = 50 * 2**20
_MOST_VERSIONS = 5
_MOST_CHARS = 4000


@dataclass(frozen=True)
class Job:
    cells: list[str]
    numbers: list[str]
    language: str
    modules: dict[str, bytes] = field(default_factory=dict)  # the .py files beside it, which it may import
    seconds: float = 300  # for the whole file
    statement_seconds: float = 5
    slow_seconds: float = 30  # for an import, or for all the cases of one exercise
    megabytes: int = 1024


Step = tuple[str, int, int]  # (exercise, cell that defines its function, 0), or ("", cell, statement)
Namespace = dict[str, Any]


class _Shell:
    """What `get_ipython()` gives. `%time` runs its code. Other magics and shell commands do nothing."""

    def run_line_magic(self, magic: str, line: str) -> Any:
        if magic == "time":
            frame = sys._getframe(1)
            run: Any = eval if isinstance(ast.parse(line).body[0], ast.Expr) else exec
            return run(line, frame.f_globals, frame.f_locals)
        return None

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None


def work(job: Job, settled: dict[Step, Verdict], scratch: str, pipe: Connection) -> None:
    def tell(**message: Any) -> None:
        pipe.send_bytes(json.dumps(message).encode())

    def attempt(step: Step, run: Callable[[], None], statement: ast.stmt) -> None:
        if step not in settled:
            seconds = job.slow_seconds if isinstance(statement, ast.Import | ast.ImportFrom) else job.statement_seconds
            tell(step=step, seconds=seconds, line=linecache.getline(f"cell-{step[1]}", statement.lineno).strip()[:80])
            run()

    import_module(".preload", __package__)  # before the clock starts, and while matplotlib can find its font cache
    _confine(job, scratch)
    set_language(job.language)
    module = sys.modules["student"] = ModuleType("student")
    namespace = vars(module)
    functions = [catalog.exercise(number)["function"] for number in job.numbers]
    versions, errors = _run_cells(job.cells, namespace, functions, attempt)
    final = dict(namespace)
    for number, name in zip(job.numbers, functions, strict=True):
        latest = list(versions[name].values())[::-1][:_MOST_VERSIONS] or [(0, {})]
        for age, (cell, then) in enumerate(latest):
            step = (number, cell, 0)
            if step not in settled:
                tell(step=step, seconds=job.slow_seconds)
                namespace.update(final | then if age else final)
                set_language(job.language)
                missing = [tr("{name} is not defined.", name=name), *errors]
                verdict = assess(number, namespace[name]) if name in namespace else None
                settled[step] = verdict or Verdict("missing", "\n".join(missing))
                fields = asdict(settled[step]).items()
                tell(verdict={key: value[:_MOST_CHARS] if isinstance(value, str) else value for key, value in fields})
                if settled[step].code == "timeout" and threading.active_count() > 1:
                    os._exit(0)  # the loop could not be stopped, and would slow the other exercises down
            if settled[step].passed:
                break
    tell(done=True)
    os._exit(0)  # a thread that the student's code started must not keep the process alive


def _confine(job: Job, scratch: str) -> None:
    if sys.platform != "win32":
        import resource

        os.setsid()  # no terminal to ask for a password at, and one group to kill
        # The limit on CPU time matters only if the watching process is itself killed.
        for limit, most in ((resource.RLIMIT_FSIZE, _MOST_FILE_BYTES), (resource.RLIMIT_CPU, int(job.seconds) + 60)):
            with suppress(ValueError):  # it is lower already
                resource.setrlimit(limit, (most, most))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.chdir(scratch)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), scratch))
    tempfile.tempdir = scratch
    for name, content in job.modules.items():
        with suppress(OSError):
            Path(name).write_bytes(content)
    sys.path.append(scratch)


def run_cells(cells: list[str], namespace: Namespace) -> list[str]:
    """Run a file in a process that nobody watches, so a thread bears the time limit. Returns the syntax errors."""
    return _run_cells(cells, namespace, [], lambda step, run, statement: finishes(run, Job.statement_seconds))[1]


def _run_cells(
    cells: list[str],
    namespace: Namespace,
    functions: list[str],
    attempt: Callable[[Step, Callable[[], None], ast.stmt], object],
) -> tuple[dict[str, dict[str, tuple[int, Namespace]]], list[str]]:
    """Run statement by statement, so that scrap code costs the answers nothing.

    Returns, for each function, the cells that defined it and the globals as each left them; and the syntax errors.
    """
    versions: dict[str, dict[str, tuple[int, Namespace]]] = {function: {} for function in functions}
    errors = []
    compiler: Any = codeop.Compile()  # remembers `from __future__`, as a notebook does
    vars(builtins).update(get_ipython=_Shell, display=lambda *values, **options: print(*values))

    def run(statement: ast.stmt, name: str) -> None:
        with suppress(BaseException):
            exec(compiler(ast.Module([statement], []), name, "exec"), namespace)

    for i, cell in enumerate(cells):
        name, before = f"cell-{i}", dict(namespace)
        linecache.cache[name] = (len(cell), None, cell.splitlines(keepends=True), name)
        try:
            statements = ast.parse(cell).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            said, line = getattr(error, "msg", error), getattr(error, "text", None) or ""
            errors.append(f"{type(error).__name__}: {said}: {line.strip()}")
            continue
        for j, statement in enumerate(statements):
            match statement:
                case ast.Expr(ast.Call(ast.Name("check"))):
                    continue
            attempt(("", i, j), partial(run, statement, name), statement)
        for function, seen in versions.items():
            if function in namespace and namespace[function] is not before.get(function):
                seen.pop(cell, None)  # an exact copy is checked once
                seen[cell] = (i, dict(namespace))
    return versions, errors
