"""The border between the simulator's two halves: what a policy may read, and what it may answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from .blocks import of_type, text_in
from .wire import Json


@dataclass(frozen=True)
class Call:
    name: str
    input: Json
    result: str = ""
    failed: bool = False


@dataclass(frozen=True)
class Reply:
    """What a policy would say with unlimited room. The API half cuts it to size and names the stop reason."""

    text: str = ""
    calls: list[Call] = field(default_factory=list)
    thought: str = ""
    data: Json | None = None  # the same answer for a request that asks for structured output
    stop: str | None = None  # a staged stop reason


@dataclass(frozen=True)
class Context:
    """One request, arranged for reading. A policy has nothing else to go on."""

    request: Json
    turns: list[Json]
    seed: int = 0
    default_language: str = "en"

    @cached_property
    def system(self) -> str:
        later = [text_in(turn["content"], "\n") for turn in self.turns if turn["role"] == "system"]
        return "\n".join([text_in(self.request.get("system"), "\n"), *later]).strip()

    @cached_property
    def tools(self) -> dict[str, Json]:
        if (self.request.get("tool_choice") or {}).get("type") == "none":
            return {}
        return {tool["name"]: tool for tool in self.request.get("tools") or []}

    @cached_property
    def schema(self) -> Json | None:
        """The shape that the answer must take: the output format, or the input of a forced tool."""
        choice = self.request.get("tool_choice") or {}
        if choice.get("type") == "tool":
            return self.tools[choice["name"]].get("input_schema")
        return ((self.request.get("output_config") or {}).get("format") or {}).get("schema")

    @cached_property
    def task_index(self) -> int:
        """The newest user turn that says something of its own and does not merely carry results."""
        spoken = [i for i, turn in enumerate(self.turns) if turn["role"] == "user" and of_type(turn["content"], "text")]
        plain = [i for i in spoken if not of_type(self.turns[i]["content"], "tool_result")]
        return (plain or spoken or [0])[-1]

    @cached_property
    def task(self) -> str:
        return text_in(self.turns[self.task_index]["content"], "\n")

    @cached_property
    def calls(self) -> list[Call]:
        """Every call in the history, with its result."""
        blocks = [block for turn in self.turns for block in turn["content"]]
        results = {block["tool_use_id"]: block for block in of_type(blocks, "tool_result")}
        return [
            Call(call["name"], call["input"], text_in(result.get("content"), "\n"), bool(result.get("is_error")))
            for call in of_type(blocks, "tool_use")
            for result in [results.get(call["id"], {})]
        ]

    def texts(self, role: str) -> list[str]:
        return [text_in(turn["content"], "\n") for turn in self.turns if turn["role"] == role]

    def until(self, index: int) -> "Context":
        """The same request with only the turns before `index`."""
        return replace(self, turns=self.turns[:index])

    def say(self, english: str, russian: str) -> str:
        """Answer in the language of the task, or of the notebook when the task has no words."""
        if re.search("[а-яё]", self.task, re.I):
            return russian
        return english if re.search("[a-z]", self.task, re.I) or self.default_language == "en" else russian


Policy = Callable[[Context], Reply]
