"""A child process that leaves nothing behind, and whose output can't fill the memory."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import psutil

from ..errors import CourseError
from ..language import tr

_KEPT_BYTES = 2**20


@dataclass(frozen=True)
class Ended:
    code: int | None  # None if we ended it
    out: str
    err: str


def run(command: list[str], environment: dict[str, str], seconds: float, enough: Callable[[], bool]) -> Ended:
    """Run a command until it exits, its time is up or `enough()` is true. Then end all that it started."""
    try:
        child = subprocess.Popen(
            [shutil.which(command[0]) or command[0], *command[1:]],  # Windows finds npx.cmd only this way
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
    except OSError as error:
        raise CourseError(
            tr("Can't run {command!r}: {strerror}.", command=command[0], strerror=error.strerror)
        ) from None
    out, err = bytearray(), bytearray()
    readers = [
        threading.Thread(target=_keep_tail, args=pair, daemon=True)
        for pair in ((child.stdout, out), (child.stderr, err))
    ]
    deadline = time.monotonic() + seconds
    try:
        for reader in readers:
            reader.start()
        while (code := child.poll()) is None and time.monotonic() < deadline and not enough():
            time.sleep(0.02)
    finally:
        _end_tree(child)
    for reader in readers:
        reader.join(2)
    return Ended(code, out.decode("utf-8-sig", "replace"), err.decode("utf-8-sig", "replace"))


def _keep_tail(pipe: IO[bytes], tail: bytearray) -> None:
    with pipe:
        while chunk := os.read(pipe.fileno(), 2**16):
            tail += chunk
            del tail[:-_KEPT_BYTES]


def _end_tree(child: "subprocess.Popen[bytes]") -> None:
    family = []
    if child.poll() is None:
        with suppress(psutil.Error):
            family = psutil.Process(child.pid).children(recursive=True)
    child.kill()
    if sys.platform != "win32":  # the group also holds those whose parent has gone
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    for each in family:
        with suppress(psutil.Error):
            each.kill()
    child.wait()
