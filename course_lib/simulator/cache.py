"""The prompt cache: which part of a prompt is read from it, which is written to it, and which is neither."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..models import Model, prompt_tokens, table
from .blocks import merged
from .prefix import Prefixes
from .usage import CLOSING
from .wire import Json, digest

Clock = Callable[[], float]

_SECONDS = {"5m": 300, "1h": 3600}


@dataclass
class _Entry:
    tokens: int
    lifetime: int
    used: float


class Cache:
    """Holds hashes of prefixes, never their text. Past `capacity`, the entry unused for longest is dropped."""

    def __init__(self, clock: Clock = time.monotonic, capacity: int = 20_000) -> None:
        self._clock, self._capacity = clock, capacity
        self._entries: OrderedDict[tuple[str, str], _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def bill(
        self, request: Json, prefixes: Prefixes, breakpoints: dict[int, tuple[str, int]], total: int, owner: str = ""
    ) -> Json:
        """The input side of `usage` for a prompt of `total` tokens. Each breakpoint has a lifetime and a size."""
        owner = digest(owner)
        with self._lock:
            now = self._clock()
            hits = {length: self._read(request, prefixes, length, owner, now) for length in breakpoints}
            read = min(max(hits.values(), default=0), max((size for _, size in breakpoints.values()), default=0))
            written, cached = dict.fromkeys(_SECONDS, 0), read
            for length, (lifetime, size) in breakpoints.items():
                if size > hits[length]:
                    self._keep((owner, prefixes.key(length, request)), _Entry(size, _SECONDS[lifetime], now))
                written[lifetime] += max(size - cached, 0)
                cached = max(cached, size)
        return {
            "input_tokens": total - cached,
            "cache_creation_input_tokens": cached - read,
            "cache_read_input_tokens": read,
            "cache_creation": {f"ephemeral_{lifetime}_input_tokens": tokens for lifetime, tokens in written.items()},
        }

    def _read(self, request: Json, prefixes: Prefixes, length: int, owner: str, now: float) -> int:
        """The size of the longest live entry within reach of a breakpoint. Reading it starts its life anew."""
        for shorter in prefixes.lookback(length):
            entry = self._entries.get(key := (owner, prefixes.key(shorter, request)))
            if entry and now - entry.used < entry.lifetime:
                self._keep(key, _Entry(entry.tokens, entry.lifetime, now))
                return entry.tokens
        return 0

    def _keep(self, key: tuple[str, str], entry: _Entry) -> None:
        self._entries[key] = entry
        self._entries.move_to_end(key)
        if len(self._entries) > self._capacity:
            self._entries.popitem(last=False)


def as_if_cached(requests: Iterable[Json], usages: Iterable[Json]) -> list[Json]:
    """What a run's usage records would have been with a top-level 5-minute breakpoint, and no pause that long.

    The size of each prompt is taken from its record, so the run may come from any backend, cached or not.
    """
    cache = Cache(clock=lambda: 0)
    records = []
    for request, usage in zip(requests, usages, strict=True):
        total, breakpoints = prompt_tokens(usage), {}
        minimum = (table().find(str(request.get("model"))) or Model).cache_minimum
        prefixes = Prefixes(request, merged(request["messages"]) if total else [])  # a failed request has no usage
        if total - CLOSING >= minimum:
            breakpoints[prefixes.longest()] = ("5m", total - CLOSING)
        records.append(usage | cache.bill(request, prefixes, breakpoints, total))
    return records
