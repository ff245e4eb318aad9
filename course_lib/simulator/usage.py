"""An estimate of Claude's token counts from a plain text counter. docs/simulator.md has its measured error."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import add

from ..models import Model
from .blocks import as_blocks, merged, text_in
from .wire import Json, compact

Counter = Callable[[str], int]

_TEXT = 1.15  # Claude's tokens for one of the counter's, in prose
_JSON = 1.27  # the same in tool definitions and schemas
_TOOL_PROMPT = 500  # the instructions that the API adds when a request has tools
_FORCED_PROMPT = 100  # what it adds to those when a call is forced
_FORMAT_PROMPT = 130  # the same for structured output
_THINKING_PROMPT = 29  # the same for a thinking budget
_TOOL_BLOCK = 32
_MESSAGE = 3
CLOSING = 4  # what follows the last block, and so is never cached


def rough_count(text: str) -> int:
    """A counter that needs no vocabulary. The checks use it, so that a verdict is the same everywhere."""
    return (len(text) + 3) // 4


@dataclass(frozen=True)
class Meter:
    count: Counter
    model: Model

    def prompt(self, request: Json) -> int:
        turns = merged(request["messages"])
        blocks = [block for turn in turns for block in turn["content"]]
        return self.total(request, turns, self.weigh(as_blocks(request.get("system")) + blocks))

    def weigh(self, blocks: list[Json], earlier: float = 0) -> float:
        """The tokens of some blocks before the model's scale and rounding, added to those of earlier ones."""
        return reduce(add, map(self._block, blocks), earlier)  # sum() rounds differently from Python 3.12 on

    def total(self, request: Json, turns: list[Json], weight: float) -> int:
        """The size of a prompt whose system prompt and turns are already weighed."""
        scaled = weight + sum(self._json(_definition(tool)) for tool in _loaded_tools(request, turns))
        fixed = CLOSING + _MESSAGE * len(turns) + (_TOOL_PROMPT if request.get("tools") else 0)
        if (request.get("tool_choice") or {}).get("type") in ("any", "tool"):
            fixed += _FORCED_PROMPT
        if output_format := (request.get("output_config") or {}).get("format"):
            scaled += _FORMAT_PROMPT + self._json(output_format["schema"])
        if (request.get("thinking") or {}).get("type") == "enabled":
            fixed += _THINKING_PROMPT
        return round(fixed + scaled * self.model.token_scale)

    def output(self, content: list[Json]) -> int:
        return round(self.weigh(content) * self.model.token_scale)

    def _json(self, value: Json) -> float:
        return _JSON * self.count(compact(value))

    def _block(self, block: Json) -> float:
        if "input" in block:
            return _TOOL_BLOCK + _TEXT * self.count(block["name"] + compact(block["input"]))
        if block["type"] == "tool_result":
            return _TOOL_BLOCK + _TEXT * self.count(text_in(block.get("content")))
        return _TEXT * self.count(block.get("text") or block.get("thinking") or "")


def _definition(tool: Json) -> Json:
    return {key: tool[key] for key in ("name", "description", "input_schema") if key in tool}


def _loaded_tools(request: Json, turns: list[Json]) -> list[Json]:
    """A tool with `defer_loading` takes no room until the history refers to it."""
    tools: list[Json] = request.get("tools") or []
    if not any(tool.get("defer_loading") for tool in tools):
        return tools
    blocks = [block for turn in turns for block in turn["content"]]
    parts = [part for block in blocks for part in as_blocks(block.get("content"))]
    named = {part.get("tool_name") for part in parts} | {(block.get("tool") or {}).get("name") for block in blocks}
    return [tool for tool in tools if not tool.get("defer_loading") or tool["name"] in named]
