"""What a run shares with the runs that its tools start: the money, the time and the rules (lessons 11 and 16)."""

import bisect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import anthropic
import httpx2

from ..models import iterations, prompt_tokens, table
from ..tools.awaiting import awaited
from .guards import Guard
from .hooks import Approver, Hook
from .run import Run, Wall
from .saving import Saver

DEADLINE = "deadline", "The work was unfinished when its time ran out."
_CANCELLED = "cancelled", "The run was stopped from above."

_books = threading.Condition()  # held by whoever reads or changes a tree's accounts
caller: ContextVar[tuple["Scope", tuple[int, int]] | None] = ContextVar("caller", default=None)  # and which call


@dataclass(eq=False)
class Scope:
    run: Run
    saver: Saver
    parent: "Scope | None"
    guards: tuple[Guard, ...]
    hooks: dict[Hook, Approver | None]  # and who answers its questions
    approve: Approver | None
    on_alarm: Callable[[str], object] | None
    clock: Callable[[], float]
    max_dollars: float
    max_seconds: float
    fields: dict[str, Any] = field(default_factory=dict)  # what the server wants back in later requests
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
        self.check_running()
        if self.seconds_left() <= 0:
            raise Wall(*DEADLINE)

    def check_running(self) -> None:
        if any(each.run.status != "running" for each in self.chain()):
            raise Wall(*_CANCELLED)

    def alarm(self, text: str) -> None:
        self.run.alarms.append(text)
        if self.on_alarm:
            awaited(self.on_alarm(text))

    def stop(self, status: str, reason: str) -> None:
        """The first reason stands. Spokes that are still at work stop with it."""
        with _books:
            _stop(self.run, status, reason, self.clock())
            _books.notify_all()

    @contextmanager
    def reserving(self, request: dict[str, Any], prompt: int) -> Iterator[None]:
        """Set aside the most that a request can cost, so that spokes can't each spend the whole remainder."""
        usage = request | {"cache_creation_input_tokens": prompt, "output_tokens": request["max_tokens"]}
        most, chain = _price(request["model"], usage), self.chain()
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
        lost = 0.0
        try:
            yield
        except BaseException as error:
            lost = most if _broke_off(error) else 0  # it was billed, and nobody said for how much
            raise
        finally:
            with _books:
                for each in chain:
                    each._held.remove(most)
                    each.run.dollars += lost
                _books.notify_all()

    def charge(self, model: str, usage: dict[str, Any]) -> None:
        tokens = sum(prompt_tokens(each) + (each.get("output_tokens") or 0) for each in iterations(usage))
        dollars = _price(model, usage)
        with _books:
            for each in self.chain():
                each.run.tokens += tokens
                each.run.dollars += dollars


def _stop(run: Run, status: str, reason: str, now: float) -> None:
    if run.status == "running":
        run.status, run.reason, run.ended = status, reason, now
    for spoke in run.spokes:
        _stop(spoke, *_CANCELLED, now)


def _broke_off(error: BaseException) -> bool:
    if isinstance(error, anthropic.APIStatusError):
        return error.status_code == 200
    if isinstance(error, anthropic.APIConnectionError):
        return not isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
    if isinstance(error, Wall):  # one from the client's middleware, such as a shared purse, comes before the request
        return error.status == DEADLINE[0]
    return not isinstance(error, anthropic.AnthropicError)


def _price(model: str, usage: dict[str, Any]) -> float:
    return table().priced(model).cost(usage)
