"""A request as the cache reads it: one row of blocks, the tools first, then the system prompt, then the messages."""

import copy
from collections.abc import Iterable, Iterator

from .blocks import THINKING, as_blocks, essence, markers_on
from .wire import Json, compact, digest

_LOOKBACK = 20
_RUNS = ("tool_use", "tool_result")
# The settings that the API writes into the prompt, and which are therefore part of a prefix that ends in each place.
_SETTINGS = {"tools": (), "system": ("output_config",), "messages": ("output_config", "tool_choice", "thinking")}


class Prefixes:
    """A prefix is named by its length in blocks, so the whole prompt is `len(prefixes)`."""

    def __init__(self, request: Json, turns: Iterable[Json] = ()) -> None:
        self.markers: list[tuple[int, str]] = []  # the prefix and the lifetime of each marker on a block
        self._row: list[tuple[str, str, Json]] = []  # the place, the role and the block
        self._hashes = [[str(request.get("model"))]]  # a slot for each prefix, filled on demand. Copies share them.
        self._add("tools", "", [tool for tool in request.get("tools") or [] if not tool.get("defer_loading")])
        self._add("system", "", as_blocks(request.get("system") or None))
        for turn in turns:
            self.add(turn)

    def __len__(self) -> int:
        return len(self._row)

    def add(self, turn: Json) -> None:
        self._add("messages", turn["role"], turn["content"])

    def copy(self) -> "Prefixes":
        twin = copy.copy(self)
        twin.markers, twin._row, twin._hashes = self.markers[:], self._row[:], self._hashes[:]
        return twin

    def breakpoints(self, request: Json) -> dict[int, str]:
        """The lifetime that each marked prefix asks for, the shortest prefix first."""
        top_level = {self.longest(): lifetime for lifetime in markers_on(request)}
        return dict(sorted((top_level | dict(self.markers)).items()))

    def longest(self) -> int:
        """Where a top-level marker lands: on the last block that can hold one."""
        return next((n for n in range(len(self), 0, -1) if self._kind(n) not in THINKING), 0)

    def lookback(self, length: int) -> Iterator[int]:
        """The prefixes that a lookup from a breakpoint tries. A run of calls, or of results, is one position."""
        positions, previous = 0, None
        for shorter in range(length, 0, -1):
            kind = self._kind(shorter)
            positions += kind != previous or kind not in _RUNS
            if positions > _LOOKBACK:
                return
            previous = kind
            yield shorter

    def key(self, length: int, request: Json) -> str:
        """Equal for two prefixes when the model would read the same thing, wherever their markers are."""
        known = next(n for n in range(length, -1, -1) if self._hashes[n])
        for n, (place, role, block) in enumerate(self._row[known:length], known):
            self._hashes[n + 1].append(digest(self._hashes[n][0], place, role, compact(essence(block))))
        settings, blocks = self._settings(length, request), self._hashes[length][0]
        return digest(blocks, compact(settings)) if settings else blocks

    def as_request(self, length: int, request: Json) -> Json:
        """A request that holds only this prefix, for counting its tokens."""
        deferred = [tool for tool in request.get("tools") or [] if tool.get("defer_loading")]
        part: Json = self._settings(length, request) | {"tools": deferred, "system": [], "messages": []}
        for place, role, block in self._row[:length]:
            part[place].append({"role": role, "content": [block]} if role else block)
        return part

    def _add(self, place: str, role: str, blocks: list[Json]) -> None:
        for block in blocks:
            self._row.append((place, role, block))
            self._hashes.append([])
            self.markers += [(len(self), lifetime) for lifetime in markers_on(block)]

    def _kind(self, length: int) -> str | None:
        return self._row[length - 1][2].get("type")

    def _settings(self, length: int, request: Json) -> Json:
        names = _SETTINGS[self._row[length - 1][0]] if length else ()
        return {name: essence(request[name]) for name in names if request.get(name) not in (None, {}, {"type": "auto"})}
