"""Checking students' files, each in a watched process of its own: for `course check`, `course grade` and Gradescope."""

import json
import multiprocessing
import os
import re
import secrets
import signal
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

import psutil

from ..checks.verdict import Verdict
from ..errors import CourseError
from ..language import current_language, speaking, tr
from . import catalog, progress
from .confinement import Bounds, bounds
from .submission import MOST_MODULE_BYTES, Unreadable, read_work
from .worker import Job, Step, work

_MOST_MESSAGE_BYTES, _MOST_REMARKS = 2**20, 20
START_METHOD = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
_START_SECONDS = 120
_GLANCE_SECONDS = 0.05
# What Python needs in order to start and find its packages. The worker points the folders at its scratch folder.
_KEPT = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "HOME", "USERPROFILE", "APPDATA")
_SET = {
    "COURSE_BACKEND": "sim",
    "COURSE_SPEND_CAP": "0",
    "MPLBACKEND": "agg",
    "OPENBLAS_NUM_THREADS": "1",
    "PYDANTIC_DISABLE_PLUGINS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONSAFEPATH": "1",
    "PYTHONUTF8": "1",
}


@dataclass(frozen=True)
class Checked:
    language: str
    verdicts: dict[str, Verdict]
    # A kind and a line. A statement was "stopped" at a limit, or "refused" by the confinement; or the code opened the
    # "solutions", or changed the "checker".
    remarks: list[tuple[str, str]]


def check_file(path: Path, language: str | None = None) -> Checked:
    """Check one file, in the language that it sets unless one is given, and note the student's progress."""
    try:
        with path.open("rb") as file:
            found = read_work(path.name, file)
    except (OSError, Unreadable) as error:
        raise CourseError(tr("Can't check {path}: {error}", path=path, error=error)) from None
    language = language or found.language or current_language()
    job = Job(found.cells, found.numbers, language, _imported(found.cells, path.parent), later_stages=True)
    [(_, checked)] = run([job])
    for number, verdict in checked.verdicts.items():
        progress.note(path.parent, number, verdict)
    return checked


def _imported(cells: list[str], folder: Path) -> dict[str, bytes]:
    """The modules and packages in the folder that the code names, itself or through them."""
    modules, texts = {}, list(cells)
    unused = {each.stem: each for each in folder.iterdir() if each.suffix in ("", ".py")}
    for text in texts:  # it grows
        for name in re.findall(r"\w+", " ".join(line for line in text.splitlines() if "import" in line)):
            for each in [place, *place.rglob("*.py")] if (place := unused.pop(name, None)) else []:
                with suppress(OSError):
                    if each.suffix == ".py" and each.stat().st_size <= MOST_MODULE_BYTES:
                        code = modules[each.relative_to(folder).as_posix()] = each.read_bytes()
                        texts.append(code.decode(errors="replace"))
    return modules


def best(verdicts: Iterable[Verdict]) -> Verdict:
    """Of several tries at one exercise: one that passed, or else the first real attempt."""
    return min(verdicts, key=lambda each: (not each.passed, each.code == "missing", each.code == "not-started"))


def run(jobs: Sequence[Job], at_once: int = 1, private: tuple[Path, ...] = ()) -> Iterator[tuple[int, Checked]]:
    """Each job's place in the list and its result, as they finish. `private` stays unreadable, wherever it lies."""
    limits = bounds(private, tuple(Path(lesson["root"]) for lesson in catalog.own.values()))
    if START_METHOD == "forkserver":  # the first call starts the server; a worker imports whatever that lacks
        slow = {name for job in jobs for name in job.slow_imports}
        multiprocessing.set_forkserver_preload([*sorted(slow), f"{__package__}.preload"])
    waiting = enumerate(jobs)
    running: dict[int, _Watched] = {}
    try:
        while True:
            while len(running) < at_once and (item := next(waiting, None)):
                running[item[0]] = _Watched(item[1], limits)
            if not running:
                return
            wait([each.ended for each in running.values()], _GLANCE_SECONDS)  # not for each of their many messages
            for place in [place for place, each in running.items() if each.is_over()]:
                yield place, running.pop(place).result()
    finally:
        for each in running.values():
            each.stop()


@contextmanager
def _bare_environment() -> Iterator[None]:
    """multiprocessing takes no `env`, and a child must not have our keys even to begin with."""
    before = dict(os.environ)
    os.environ.clear()
    os.environ.update({name: before[name] for name in _KEPT if name in before} | _SET)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


class _Watched:
    """One job, through as many processes as it takes."""

    def __init__(self, job: Job, bounds: Bounds) -> None:
        self._job, self._bounds, self._spent, self._key = job, bounds, 0.0, secrets.token_hex()
        self._settled: dict[Step, Verdict] = {}
        self._scrap: set[Step] = set()  # tries after cells that define nothing. They count only if they pass.
        self._remarks: list[tuple[str, str]] = []
        self._start()

    def _start(self) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self._scratch = tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True)
        self._pipe, theirs = context.Pipe(duplex=False)
        own = list(catalog.own.values())
        arguments = (self._job, own, self._settled, self._bounds, self._scratch.name, theirs, self._key)
        self._process = context.Process(target=work, args=arguments)
        with _bare_environment(), theirs:
            self._process.start()
        self.ended = self._process.sentinel
        self._began: float | None = None  # when the student's code first ran
        self._step: Step | None = None
        self._line, self._due, self._done = "", time.monotonic() + _START_SECONDS, False

    def stop(self) -> None:
        if self._pipe.closed:
            return
        with suppress(OSError, psutil.Error):
            if sys.platform == "win32":
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    child.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.join()
        self._process.close()
        self._pipe.close()
        self._scratch.cleanup()

    def is_over(self) -> bool:
        cause = self._trouble()
        if not (cause or self._done):
            return False
        self.stop()
        if self._began is None:
            raise CourseError(tr("The process that checks files did not start. Run `course doctor`."))
        self._spent += time.monotonic() - self._began
        if self._done or self._spent >= self._job.seconds:
            return True
        if self._step and cause:
            self._settled[self._step] = self._verdict(cause)
            self._remarks += [] if self._step[0] else [("stopped", self._line)]
        self._start()
        return False

    def _trouble(self) -> str | None:
        alive = self._process.is_alive()  # asked first, so that its last words are read below
        try:
            while not self._done and self._pipe.poll():
                self._hear(json.loads(self._pipe.recv_bytes(_MOST_MESSAGE_BYTES)))
            if not alive:
                return "process-ended"
            if psutil.Process(self._process.pid).memory_info().rss > self._job.megabytes * 2**20:
                return "out-of-memory"
        except psutil.Error:  # it has only just ended, and may have said more
            return None
        except (EOFError, OSError, ValueError):
            return "process-ended"
        return "timeout" if time.monotonic() > self._due else None

    def _hear(self, message: Any) -> None:
        now = time.monotonic()
        self._began = self._began or now
        if not isinstance(message, dict) or message.get("key") != self._key or message.get("remark") == "checker":
            self._remarks.append(("checker", ""))
            self._done = True
        elif "remark" in message:
            self._remarks += [(message["remark"], message["line"])] * (len(self._remarks) < _MOST_REMARKS)
        elif "step" in message:
            self._step, self._line = tuple(message["step"]), message.get("line", "")
            self._due = min(now + message["seconds"], self._began + self._job.seconds - self._spent)
        elif "verdict" in message and self._step:
            fields = message["verdict"]
            self._settled[self._step] = Verdict(**fields | {"survived": tuple(fields["survived"] or ()) or None})
            self._scrap |= {self._step} if message["scrap"] else set()
            self._step = None
        else:
            self._done = True

    def _verdict(self, cause: str) -> Verdict:
        job = self._job
        with speaking(job.language):
            messages = {
                "timeout": tr(
                    "The check was still running after {slow_seconds:g} seconds, so it was stopped.",
                    slow_seconds=job.slow_seconds,
                ),
                "out-of-memory": tr(
                    "Your code took more than {megabytes} MB of memory, so it was stopped.", megabytes=job.megabytes
                ),
                "process-ended": tr("Your code ended its own process."),
                "tampered": tr("Your code changed the checker, so this file earns nothing."),
                "not-reached": tr(
                    "The file used up its {seconds:g} seconds before this exercise was checked.", seconds=job.seconds
                ),
            }
        return Verdict(cause, messages[cause])

    def result(self) -> Checked:
        if ("checker", "") in self._remarks:
            verdicts = dict.fromkeys(self._job.numbers, self._verdict("tampered"))
        else:
            verdicts = {}
            steps = sorted(self._settled, key=lambda step: step not in self._scrap)[::-1]  # the latest answer first
            for number in self._job.numbers:
                tries = [self._settled[step] for step in steps if step[0] == number]
                verdicts[number] = best(tries) if tries else self._verdict("not-reached")
        return Checked(self._job.language, verdicts, list(dict.fromkeys(self._remarks)))
