"""The process in which one student's file runs and is checked. `check_files` starts it and watches it.

An answer is checked after each cell that changes it or what it uses, until it passes, so later scrap can't harm it.
Each step is announced before it is taken. If one hangs or kills the process, `check_files` settles that step and
starts a new process, which passes over it.
"""

import json
import linecache
import os
import re
import sys
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType
from typing import Any

from ..checks.verdict import Verdict
from ..language import set_language, tr
from ..simulator.wire import Json
from . import catalog
from .cells import Cells, Namespace, used_by
from .confinement import Bounds, Refused, confine
from .feedback import assess
from .own_exercises import load_with_hidden_cases
from .tampering import seal

_MOST_FILE_BYTES = 50 * 2**20
_MOST_EARLY_TRIES = 5  # after these, an exercise waits for the end of the file
_MOST_CHARS = 4000
DRAWING = ["course_lib.views", "matplotlib.backends.backend_agg"]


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
    later_stages: bool = False  # also count how many of the later lessons' faults `my_agent` survives

    @property
    def slow_imports(self) -> list[str]:
        code = "\n".join([*self.cells, *(each.decode(errors="replace") for each in self.modules.values())])
        return DRAWING if re.search("views|widgets|plot", code) else []


Step = tuple[str, int, int]  # (exercise, cell after which it is checked, 0), or ("", cell, statement)


def work(
    job: Job, own: list[Json], settled: dict[Step, Verdict], bounds: Bounds, scratch: str, pipe: Connection, key: str
) -> None:
    """`own` has the instructor's exercises. `key` tells our messages from the student's."""
    send, encode, leave = pipe.send_bytes, json.dumps, os._exit

    def tell(**message: Any) -> None:
        send(encode(message | {"key": key}).encode())

    opened: list[str] = []

    def on_read(path: str) -> None:
        if not opened and re.search(
            r"(^|[/\\])(solutions[/\\].*(\.ipynb|\.py|answers\.toml)|(exercise|hidden)\.py)$", path
        ):
            opened.append(path)
            tell(remark="solutions", line=path[-200:])

    def require_intact() -> None:
        if not is_intact():
            tell(remark="checker", line="")
            leave(0)

    # Before the clock starts, and while matplotlib can find its font cache.
    preload = import_module(".preload", __package__)
    for name in job.slow_imports:
        import_module(name)
    for lesson in own:
        load_with_hidden_cases(lesson)
    _settle_in(job, scratch)
    is_intact = seal() if own else preload.is_intact
    confine(bounds, scratch, on_read)
    set_language(job.language)
    module = sys.modules["student"] = ModuleType("student")
    cells = Cells(vars(module))
    waiting = {number: catalog.exercise(number)["function"] for number in job.numbers}
    tried: dict[str, Namespace] = {}
    tries: Counter[str] = Counter()

    def try_answer(number: str, step: Step, cell: str) -> None:
        name, before = waiting[number], tried.get(number, {})
        used = tried[number] = used_by(name, cells.namespace)
        tries[number] += 1
        if step not in settled:
            tell(step=step, seconds=job.slow_seconds)
            set_language(job.language)
            require_intact()
            verdict = assess(number, used[name], later=job.later_stages) if used else cells.why_not(name)
            require_intact()
            verdict = settled[step] = _explained(verdict, cells) if used else verdict
            is_scrap = bool(before) and used.keys() <= before.keys() and not re.search(r"\b(def|class) ", cell)
            fields = {
                key: each[:_MOST_CHARS] if isinstance(each, str) else each for key, each in asdict(verdict).items()
            }
            tell(verdict=fields, scrap=is_scrap)
            if verdict.code == "timeout" and threading.active_count() > 1:
                leave(0)  # the loop could not be stopped, and would slow the other exercises down
        if settled[step].passed:
            del waiting[number]

    for place, cell in enumerate([*job.cells, ""]):
        for order, statement in enumerate(cells.read(cell, f"cell-{place}")):
            if (step := ("", place, order)) not in settled:
                line = linecache.getline(f"cell-{place}", statement.lineno).strip()[:80]
                slow = line.startswith(("import ", "from "))
                tell(step=step, seconds=job.slow_seconds if slow else job.statement_seconds, line=line)
                if isinstance(cells.run(statement, f"cell-{place}"), Refused):
                    tell(remark="refused", line=line)
        is_last = place == len(job.cells)
        for number, name in list(waiting.items()):
            changed = cells.has_changed(name, tried.get(number, {}), cell)
            is_due = tries[number] < _MOST_EARLY_TRIES or f'check("{number}"' in cell  # one file may hold every stage
            if (changed and is_due) or (is_last and (changed or not tries[number])):
                try_answer(number, (number, place, 0), cell or "def ")
            if number in waiting and (broken := cells.broken(name, cell)):
                tries[number] += 1
                tell(step=(number, place, 1), seconds=job.slow_seconds)
                tell(verdict=asdict(broken), scrap=False)
        if not waiting:
            break
    tell(done=True)
    leave(0)  # a thread that the student's code started must not keep the process alive


def _explained(verdict: Verdict, cells: Cells) -> Verdict:
    """A name is most often missing because an earlier line failed."""
    if "NameError" in verdict.message and cells.errors:
        return replace(verdict, message="\n".join([verdict.message, tr("Lines that failed earlier:"), *cells.errors]))
    return verdict


def _settle_in(job: Job, scratch: str) -> None:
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
        with suppress(OSError, ValueError):
            if (path := Path(scratch, name)).is_relative_to(scratch):  # on Windows, a name may start with a drive
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
    sys.path.append(scratch)
