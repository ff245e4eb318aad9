"""Running a student's code so that an endless loop ends in a message. No fork: it works on Windows."""

import _thread
import ctypes
import io
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

_GENTLE_SHOTS = 10  # these let `finally` blocks run


class Failure(BaseException):
    """Ends a lost case. Not an Exception, so that it passes through the SDK and a student's `except Exception`."""


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in a student's loop can't swallow it."""


class Insistent(OutOfTime):
    """Gets past a bare `except:`. It is made in the thread that it hits, and there arranges to be raised once more,
    on the next line of the student's code. That line is the handler itself, which the `try` does not cover.
    If an outer handler catches it, it does the same when that handler drops it.
    """

    def __init__(self) -> None:
        stack = [frame for frame, _ in traceback.walk_stack(sys._getframe(1))]
        depth = next((i for i, frame in enumerate(stack) if frame.f_code is stoppable.__code__), 0)
        self._frames = [frame for frame in stack[:depth] if is_students(frame)]
        self._arm()

    def _arm(self) -> None:
        def again(frame: FrameType, event: str, argument: object) -> Any:
            if event == "line":
                raise Insistent
            return again

        for frame, _ in traceback.walk_stack(sys._getframe()):
            if frame in self._frames:
                frame.f_trace = again
                sys.settrace(lambda *event: None)  # a frame's trace function is called only while the thread has one

    __del__ = _arm


def is_students(frame: FrameType) -> bool:
    package, path = str(frame.f_globals.get("__name__")).partition(".")[0], frame.f_code.co_filename
    ours = package.startswith(("course_lib", "course_exercises"))
    return not (ours or package in sys.stdlib_module_names or "-packages" in path)


def stoppable(work: Callable[[], object]) -> None:
    """OutOfTime ends the work, and goes no further."""
    trace = sys.gettrace()
    try:
        work()
    except OutOfTime:
        sys.settrace(trace)


class Tail(io.TextIOBase):
    """Keeps only the end of what is printed, since a loop may print without end."""

    text = ""
    kept = 2000  # characters

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-self.kept :]
        return len(text)


def finishes(work: Callable[[], object], seconds: float) -> bool:
    """Do the work in a thread, and stop that thread if it takes too long or the student interrupts the cell."""
    thread = threading.Thread(target=stoppable, args=(work,), daemon=True)
    thread.start()
    try:
        thread.join(seconds)
        return not thread.is_alive()
    finally:
        shots = [OutOfTime] * _GENTLE_SHOTS + [Insistent] * 100 if thread.is_alive() else []
        for error in shots:
            if not thread.is_alive():
                break
            _raise_in(thread, error)
            thread.join(0.005)
        if shots:  # while one is undelivered, Python 3.11 hangs under a debugger, unless it delivers another
            with suppress(OutOfTime):
                _raise_in(threading.current_thread(), OutOfTime)
                time.sleep(0)  # it arrives no later than this call's return


def interrupt_after(work: Callable[[], object], seconds: float) -> None:
    """Do the work in the main thread, where a notebook's database connections live, and interrupt it if it takes long.

    The signal is the Stop button's, which leaves SIGALRM to an agent's deadline.
    """
    if threading.current_thread() is not threading.main_thread():
        finishes(work, seconds)
        return
    over, shots = threading.Event(), iter([OutOfTime] * _GENTLE_SHOTS)

    def stop(number: int, frame: FrameType | None) -> None:
        if any(each.f_code is getattr(work, "__code__", None) for each, _ in traceback.walk_stack(frame)):
            raise next(shots, Insistent)

    def watch(pause: float) -> None:
        while not over.wait(pause):
            pause = 0.02
            if hasattr(signal, "pthread_kill"):  # unlike interrupt_main, it ends a sleep
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
            else:
                _thread.interrupt_main()

    handler, watcher = signal.signal(signal.SIGINT, stop), threading.Thread(target=watch, args=(seconds,))
    watcher.start()
    try:
        stoppable(work)
    finally:
        over.set()
        watcher.join()
        signal.signal(signal.SIGINT, handler)


def _raise_in(thread: threading.Thread, error: type[BaseException]) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(error))
