"""Running a student's code so that an endless loop ends in a message. No signals and no fork: it works on Windows."""

import ctypes
import io
import threading
from collections.abc import Callable

_KEPT_CHARS = 2000


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in a student's loop can't swallow it."""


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
        for _ in range(200):  # a bare `except:` swallows it, until one arrives between two turns of the loop
            if not thread.is_alive():
                break
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(OutOfTime))
            thread.join(0.005)
