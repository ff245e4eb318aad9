"""What a run shares with the runs that its tools start: the money, the time and the rules (lessons 11 and 16)."""

import bisect
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..models import prompt_tokens, table
from .guards import Guard
from .hooks import Approver, Hook
from .run import Run, Wall

T = TypeVar("T")

_books = threading.Condition()  # held by whoever reads or changes a tree's accounts
caller: ContextVar[tuple["Scope", tuple[int, int]] | None] = ContextVar("caller", default=None)  # and which call


@dataclass(eq=False)
class Scope:
    run: Run
    parent: "Scope | None"
    guards: tuple[Guard, ...]
    hooks: tuple[Hook, ...]
    approve: Approver | None
    on_alarm: Callable[[str], object] | None
    clock: Callable[[], float]
    max_dollars: float
    max_seconds: float
    _held: list[float] = field(default_factory=list)  # set aside for requests that are on their way
    _order: list[tuple[int, int]] = field(default_factory=list)

    def chain(self) -> list["Scope"]:
        return [self, *(self.parent.chain() if self.parent else [])]

    def adopt(self, spoke: Run, call: tuple[int, int]) -> None:
        """Spokes are listed in the order of their calls, whichever thread comes first."""
        with _books:
            place = bisect.bisect(self._order, call)
            self._order.insert(place, call)
            self.run.spokes.insert(place, spoke)

    def seconds_left(self) -> float:
        return min(each.run.started + each.max_seconds - each.clock() for each in self.chain())

    def check(self) -> None:
        """Comes before every request and every call."""
        if any(each.run.status != "running" for each in self.chain()):
            raise Wall("cancelled", "The run was stopped from above.")
        if self.seconds_left() <= 0:
            raise Wall("deadline", "The work was unfinished when its time ran out.")

    def stop(self, status: str, reason: str) -> None:
        """The first reason stands. Spokes that are still at work stop with it."""
        with _books:
            _stop(self.run, status, reason, self.clock())
            _books.notify_all()

    @contextmanager
    def reserving(self, model: str, prompt: int, room: int) -> Iterator[None]:
        """Set aside the most that a request can cost, so that spokes can't each spend the whole remainder."""
        most, chain = _price(model, {"cache_creation_input_tokens": prompt, "output_tokens": room}), self.chain()
        with _books:
            while True:
                self.check()
                if short := next((each for each in chain if each.run.dollars + most > each.max_dollars), None):
                    spent = f"${short.run.dollars:.4f} of ${short.max_dollars:g} is spent"
                    raise Wall("money_limit", f"{spent}, and the next request could cost ${most:.4f}.")
                if all(each.run.dollars + sum(each._held) + most <= each.max_dollars for each in chain):
                    break
                _books.wait(0.1)  # the others will probably cost less than they hold
            for each in chain:
                each._held.append(most)
        try:
            yield
        finally:
            with _books:
                for each in chain:
                    each._held.remove(most)
                _books.notify_all()

    def charge(self, model: str, usage: dict[str, Any]) -> None:
        tokens, dollars = prompt_tokens(usage) + (usage.get("output_tokens") or 0), _price(model, usage)
        with _books:
            for each in self.chain():
                each.run.tokens += tokens
                each.run.dollars += dollars


def _stop(run: Run, status: str, reason: str, now: float) -> None:
    if run.status == "running":
        run.status, run.reason, run.ended = status, reason, now
    for spoke in run.spokes:
        _stop(spoke, "cancelled", "The run was stopped from above.", now)


def _price(model: str, usage: dict[str, Any]) -> float:
    return table().priced(model).cost(usage)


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
