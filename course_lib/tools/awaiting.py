"""Running async tools from plain code, and inside a notebook's event loop too."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from contextvars import ContextVar, copy_context
from queue import Empty, LifoQueue
from typing import Any, TypeVar

import anyio.from_thread

from .results import MOST_ITEMS

T = TypeVar("T")
Loop = asyncio.AbstractEventLoop

awaiting_loop: ContextVar[Loop | None] = ContextVar("awaiting_loop", default=None)
_runners: LifoQueue[asyncio.Runner] = LifoQueue()  # idle loops: a tool's connections outlive one call


def in_thread(work: Callable[[], T]) -> Future[T]:
    """Threads work inside Jupyter's running event loop. A daemon one that hangs does not keep the process alive."""
    future: Future[T] = Future()

    def target() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=(target,), daemon=True).start()
    return future


def running_loop() -> Loop | None:
    return asyncio._get_running_loop()


def find_awaiting_loop(built_in: Loop | None) -> Loop | None:
    """The event loop that has handed this run to a thread with `to_thread`, and so is free to serve its tools."""
    try:
        return anyio.from_thread.run_sync(running_loop)
    except RuntimeError:
        return built_in if threading.current_thread().name.startswith("asyncio_") else None


def awaited(value: Any) -> Any:
    """The value itself, or what it gives if it is async."""
    if value is None or not isinstance(value, Awaitable | AsyncIterator):
        return value
    if (loop := awaiting_loop.get()) and loop is not running_loop():
        return asyncio.run_coroutine_threadsafe(_outcome(value), loop).result()
    if running_loop():
        return in_thread(lambda: _on_own_loop(value)).result()
    return _on_own_loop(value)


def _on_own_loop(value: Any) -> Any:
    try:
        runner = _runners.get_nowait()
    except Empty:
        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    try:
        return runner.run(_outcome(value), context=copy_context())
    finally:
        if isinstance(sys.exception(), Exception | None):
            _runners.put(runner)
        else:
            runner.close()  # or a call that was interrupted would wake up during a later one


async def _outcome(value: Any) -> Any:
    while isinstance(value, Awaitable):
        value = await value
    if not isinstance(value, AsyncIterator):
        return value
    items = []
    async for item in value:
        items.append(item)
        if len(items) > MOST_ITEMS:
            break
    return items
