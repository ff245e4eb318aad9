"""Writing a run's history to a saved conversation as it grows, each part once (lesson 10)."""

import threading
from typing import Any, Protocol, runtime_checkable

from .run import Run


@runtime_checkable
class Saved(Protocol):
    """A history that outlives the process. Its thinking is bound to the system prompt and the tools."""

    @property
    def messages(self) -> list[Any]: ...
    def load(self, *, system: Any = None, tools: Any = ()) -> list[Any]: ...
    def save(self, messages: list[Any], *, system: Any = None, tools: Any = (), unchanged: int = 0) -> None: ...
    def save_result(self, index: int, block: Any) -> None: ...


class Saver:
    def __init__(self, run: Run, conversation: Saved | None, bound: dict[str, Any]) -> None:
        self._run, self._conversation, self._bound = run, conversation, bound
        self._history: list[Any] = []
        self._count = 0
        self._lock = threading.RLock()  # a thread that was left behind at the deadline must not write after the run

    def save(self, *, last: bool = False) -> None:
        with self._lock:
            if self._conversation is not None:
                messages = self._run.messages
                same = self._count if messages is self._history and not last else 0
                self._conversation.save(messages, unchanged=same, **self._bound)
                self._history, self._count = messages, len(messages) - 1  # an alarm may yet join the newest
            if last:
                self._conversation = None

    def save_result(self, index: int) -> None:
        """One block of the newest message. The first of them brings the whole message along."""
        with self._lock:
            if self._count < len(self._run.messages) - 1:
                self.save()
            elif self._conversation is not None:
                self._conversation.save_result(index, self._run.messages[-1]["content"][index])
