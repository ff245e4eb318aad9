"""A history as lines for a person to read. The views draw these, and the checks print them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .language import tr
from .simulator.blocks import as_blocks, text_in
from .simulator.wire import Json


@dataclass(frozen=True)
class Line:
    index: int  # of the message
    role: str
    kind: str  # text, thinking, call, result, error or other
    text: str

    @property
    def label(self) -> str:
        return {
            "text": tr("text"),
            "thinking": tr("thinking"),
            "call": tr("call"),
            "result": tr("result"),
            "error": tr("error"),
            "other": tr("block"),
        }[self.kind]

    def short(self, width: int) -> str:
        text = " ".join(self.text.split())
        return text if len(text) <= width else text[: width - 1] + "…"


def plain(value: Any) -> Any:
    """A copy made of dicts and lists, whether the original holds those or the SDK's objects."""
    return json.loads(json.dumps(value, default=lambda each: each.to_dict() if hasattr(each, "to_dict") else str(each)))


def lines_of(messages: Iterable[Any]) -> list[Line]:
    return [
        Line(index, message["role"], *_describe(block))
        for index, message in enumerate(plain(list(messages)))
        for block in as_blocks(message["content"]) or [{"type": "[]"}]
    ]


def as_text(lines: list[Line], width: int = 80) -> str:
    return "\n".join(f"{line.index:>2} {line.role:<9} {line.label:<9} {line.short(width)}" for line in lines)


def call_text(name: str, arguments: Json) -> str:
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"


def _describe(block: Json) -> tuple[str, str]:
    match block["type"]:
        case "text" | "thinking" as kind:
            return kind, block[kind]
        case "tool_use" | "server_tool_use":
            return "call", call_text(block["name"], block["input"])
        case "tool_result":
            text = text_in(block.get("content"), "\n") or tr("(empty)")
            return "error" if block.get("is_error") else "result", text
    return "other", block["type"]
