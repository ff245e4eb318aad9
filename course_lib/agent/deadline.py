"""A deadline that holds even while a tool, a hook or a request hangs (lesson 11)."""

import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any

from ..tools.awaiting import in_thread


class Overdue(BaseException):
    """Not an Exception, so that a tool's `except Exception` lets it through."""


def in_time(work: Callable[[], None], seconds_left: Callable[[], float]) -> None:
    """Raises Overdue when the time is up. Where a signal can interrupt the work, it stays in this thread,
    as a tool with an SQLite connection needs. Elsewhere it gets a thread, which may be left behind.
    """
    if seconds_left() > 10**8:
        return work()
    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "setitimer"):
        future = in_thread(work)
        while wait([future], timeout=0.02).not_done:
            if seconds_left() <= 0:
                raise Overdue
        return future.result()

    def ring(number: int, frame: Any) -> None:
        if working and frame.f_code is not in_time.__code__ and seconds_left() <= 0:
            raise Overdue

    working, start = True, time.monotonic()
    handler = signal.signal(signal.SIGALRM, ring)
    delay, interval = signal.setitimer(signal.ITIMER_REAL, max(seconds_left(), 0.001), 0.2)  # again, if it is caught
    try:
        return work()
    finally:
        working = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, delay and max(start + delay - time.monotonic(), 0.001), interval)
