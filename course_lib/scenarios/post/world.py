"""A mail service that honours idempotency keys, a journal on disk, and a power cut that can strike either."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...language import tr


class PowerCut(BaseException):
    """Stands for the death of the process, so `except Exception` does not catch it."""


class Power:
    """Fails at the `cut_at`-th moment, counted from 1, and stays off. Each operation has a moment before and after."""

    def __init__(self, cut_at: int | None = None) -> None:
        self.cut_at = cut_at
        self.moments: list[str] = []

    @property
    def off(self) -> bool:
        return len(self.moments) == self.cut_at

    def restore(self) -> None:
        self.cut_at, self.moments = None, []

    @contextmanager
    def during(self, operation: str) -> Iterator[None]:
        self._pass(tr("just before {operation}", operation=operation))
        yield
        self._pass(tr("just after {operation}", operation=operation))

    def _pass(self, moment: str) -> None:
        if not self.off:
            self.moments.append(moment)
        if self.off:
            raise PowerCut(self.moments[-1])


class Journal:
    """Values by name, kept as JSON. A write happens whole or not at all."""

    def __init__(self, power: Power) -> None:
        self._power = power
        self._disk: dict[Any, str] = {}

    def get(self, name: Any) -> Any:
        return json.loads(self._disk.get(name, "null"))

    def put(self, name: Any, value: Any) -> None:
        with self._power.during("journal.put"):
            self._disk[name] = json.dumps(value)


class Post:
    def __init__(self, power: Power, first_number: int = 1) -> None:
        self._power = power
        self._number = first_number
        self._receipts: dict[str, str | None] = {}
        self.delivered: list[tuple[str, str, str]] = []  # key, text, receipt

    def new_key(self) -> str:
        with self._power.during("post.new_key"):
            key = f"key-{self._number + len(self._receipts)}"
            self._receipts[key] = None
        return key

    def send(self, key: str, text: str) -> str:
        with self._power.during("post.send"):
            if key not in self._receipts:
                raise LookupError(tr("{key!r} is not a key from new_key().", key=key))
            if not (receipt := self._receipts[key]):
                receipt = self._receipts[key] = f"receipt-{self._number + len(self.delivered)}"
                self.delivered.append((key, text, receipt))
        return receipt

    def next_day(self) -> None:
        """Forget which keys have been used."""
        self._receipts = dict.fromkeys(self._receipts)
