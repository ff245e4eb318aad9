"""A request as the cache reads it: one row of blocks, the tools first, then the system prompt, then the messages."""

import hashlib
from collections.abc import Iterator

from .blocks import THINKING, as_blocks, essence
from .wire import Json, compact

_LOOKBACK = 20
_RUNS = ("tool_use", "tool_result")


class Prefixes:
    """A prefix is named by its length in blocks, so the whole prompt is `len(self.row)`."""

    def __init__(self, request: Json, turns: list[Json]) -> None:
        self.request = request
        self.row = [("tools", tool) for tool in request.get("tools") or [] if not tool.get("defer_loading")]
        self.row += [("system", block) for block in as_blocks(request.get("system") or None)]
        self.row += [(turn["role"] + " message", block) for turn in turns for block in turn["content"]]

    def breakpoints(self) -> dict[int, str]:
        """The lifetime that each marked prefix asks for, the shortest prefix first."""
        found = {}
        for length, (_, block) in enumerate(self.row, 1):
            for holder in (*block["content"], block) if isinstance(block.get("content"), list) else (block,):
                if marker := holder.get("cache_control"):
                    found[length] = marker.get("ttl") or "5m"
        if marker := self.request.get("cache_control"):
            found.setdefault(self.longest(), marker.get("ttl") or "5m")
        return dict(sorted(found.items()))

    def longest(self) -> int:
        """Where a top-level marker lands: on the last block that can hold one."""
        return next((n for n in range(len(self.row), 0, -1) if self.row[n - 1][1].get("type") not in THINKING), 0)

    def lookback(self, length: int) -> Iterator[int]:
        """The prefixes that a lookup from a breakpoint tries. A run of calls, or of results, is one position."""
        positions, previous = 0, None
        for shorter in range(length, 0, -1):
            kind = self.row[shorter - 1][1].get("type")
            positions += kind != previous or kind not in _RUNS
            if positions > _LOOKBACK:
                return
            previous = kind
            yield shorter

    def key(self, length: int) -> bytes:
        """Equal for two prefixes when the model would read the same thing, wherever their markers are."""
        blocks = [(place, essence(block)) for place, block in self.row[:length]]
        text = compact([self.request.get("model"), self._options(length), blocks])
        return hashlib.sha256(text.encode(errors="surrogatepass")).digest()

    def as_request(self, length: int) -> Json:
        """A request that holds only this prefix, for counting its tokens."""
        deferred = [tool for tool in self.request.get("tools") or [] if tool.get("defer_loading")]
        request: Json = self._options(length) | {"tools": deferred, "system": [], "messages": []}
        for place, block in self.row[:length]:
            if place in ("tools", "system"):
                request[place].append(block)
            else:
                request["messages"].append({"role": place.split()[0], "content": [block]})
        return request

    def _options(self, length: int) -> Json:
        """The settings that the API writes into the prompt, by the point where the prefix ends."""
        place = self.row[length - 1][0] if length else "tools"
        names = {"tools": (), "system": ("output_config",)}.get(place, ("output_config", "tool_choice", "thinking"))
        options = {name: self.request.get(name) or {} for name in names}
        return {
            name: dict(sorted(value.items())) for name, value in options.items() if value != {"type": "auto"} and value
        }
