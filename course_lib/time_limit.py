"""Running a student's code so that an endless loop ends in a message. No signals and no fork: it works on Windows."""

import ctypes
import io
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_KEPT_CHARS = 2000


class Failure(BaseException):
    """Ends a lost case. Not an Exception, so that it passes through the SDK and a student's `except Exception`."""


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in a student's loop can't swallow it."""


class _Insistent(OutOfTime):
    """Gets past a bare `except:`. It is made in the thread that it hits, and there arranges to be raised once more,
    on the next line of the student's code. That line is the handler itself, which the `try` does not cover.
    """

    def __init__(self) -> None:
        def again(frame: object, event: str, argument: object) -> Any:
            if event == "line":
                raise OutOfTime
            return again

        for frame, _ in traceback.walk_stack(sys._getframe()):
            if not frame.f_globals.get("__name__", "").startswith(("course_lib", "threading")):
                frame.f_trace = again
        sys.settrace(lambda *event: None)  # a frame's own trace function is called only while the thread has one


class Tail(io.TextIOBase):
    """Keeps only the end of what is printed, since a loop may print without end."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-_KEPT_CHARS:]
        return len(text)


def finishes(work: Callable[[], object], seconds: float) -> bool:
    """Do the work in a thread, and stop that thread if it takes too long or the student interrupts the cell."""

    def quietly() -> None:
        try:  # noqa: SIM105 (OutOfTime could arrive inside suppress's own code)
            work()
        except OutOfTime:
            pass

    thread = threading.Thread(target=quietly, daemon=True)
    thread.start()
    try:
        thread.join(seconds)
        return not thread.is_alive()
    finally:
        shots = [OutOfTime] * 10 + [_Insistent] * 100 if thread.is_alive() else []
        for error in shots:
            if not thread.is_alive():
                break
            _raise_in(thread, error)
            thread.join(0.005)
        if shots:  # while one is undelivered, Python 3.11 hangs under a debugger, unless it delivers another
            with suppress(OutOfTime):
                _raise_in(threading.current_thread(), OutOfTime)
                time.sleep(0)  # it arrives no later than this call's return


def _raise_in(thread: threading.Thread, error: type[BaseException]) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(error))
