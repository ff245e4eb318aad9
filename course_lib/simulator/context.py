"""The border between the simulator's two halves: what a policy may read, and what it may answer."""

import json
import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..language import translator, word_lists
from .blocks import of_type, text_in
from .wire import Json


@dataclass(slots=True)  # never changed, but a frozen one takes several times as long to make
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


class Turns(list[Json]):
    """A history that notes, as each turn is added, what policies will ask of it."""

    def __init__(self, turns: Iterable[Json] = ()) -> None:
        self.texts: dict[str, tuple[str, ...]] = {}
        self.calls: list[Call] = []
        self.alike: dict[Hashable, tuple[Call, ...]] = {}  # the calls again, by name and input
        self.task = (False, 0)  # whether the task's turn is free of results, and its index
        self._asked: dict[str, int] = {}
        for turn in turns:
            self.add(turn)

    def add(self, turn: Json) -> None:
        role, content = turn["role"], turn["content"]
        results = of_type(content, "tool_result")
        if role == "user" and of_type(content, "text"):
            self.task = max(self.task, (not results, len(self)))
        self.texts[role] = (*self.texts.get(role, ()), text_in(content, "\n"))
        for result in results:
            if (i := self._asked.get(result["tool_use_id"])) is not None:
                said, failed = text_in(result.get("content"), "\n"), bool(result.get("is_error"))
                asked, key = self.calls[i], _likeness(self.calls[i])
                self.calls[i] = replace(asked, result=said, failed=failed)
                self.alike[key] = tuple(self.calls[i] if each is asked else each for each in self.alike[key])
        for block in of_type(content, "tool_use"):
            call, i = Call(block["name"], block["input"]), len(self.calls)
            self.calls.append(call)
            self._asked[block["id"]] = i
            self.alike[_likeness(call)] = (*self.alike.get(_likeness(call), ()), call)
        self.append(turn)

    def copy(self) -> "Turns":
        twin = Turns()
        twin += self
        twin.texts, twin.calls, twin.alike = self.texts.copy(), self.calls.copy(), self.alike.copy()
        twin.task, twin._asked = self.task, self._asked.copy()
        return twin


def _likeness(call: Call) -> Hashable:
    try:
        return call.name, frozenset(call.input.items())
    except TypeError:  # an argument is a list or an object
        return call.name, json.dumps(call.input, sort_keys=True)


@dataclass(frozen=True)
class Context:
    """One request, arranged for reading. A policy has nothing else to go on."""

    request: Json
    turns: list[Json]
    default_language: str = "en"

    @cached_property
    def system(self) -> str:
        return "\n".join([text_in(self.request.get("system"), "\n"), *self.texts("system")]).strip()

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
        return self._read.task[1]

    @cached_property
    def task(self) -> str:
        return text_in(self.turns[self.task_index]["content"], "\n")

    @cached_property
    def instruction(self) -> str:
        """The task without what a loop has put after it: a reminder, or a summary of dropped messages."""
        return re.split(r"\n(?:<\w+>|• )", self.task)[0]

    @cached_property
    def calls(self) -> list[Call]:
        """Every call in the history, with its result."""
        return self._read.calls[:]

    def calls_like(self, call: Call) -> tuple[Call, ...]:
        """Those of `calls` that have this call's name and input."""
        return self._read.alike.get(_likeness(call), ())

    def texts(self, role: str) -> list[str]:
        return list(self._read.texts.get(role, ()))

    @cached_property
    def _read(self) -> Turns:
        return self.turns if isinstance(self.turns, Turns) else Turns(self.turns)

    def until(self, index: int) -> "Context":
        """The same request with only the turns before `index`."""
        return replace(self, turns=self.turns[:index])

    @cached_property
    def language(self) -> str:
        """The language of the task, or of the notebook when the task has no words."""
        known = word_lists("course_lib.simulator")
        found = [code for code, words in known.items() if re.search(words["marks"], self.task, re.I)]
        found = [code for code in found if code != "en"] or found  # tools and files have English names everywhere
        return found[0] if found and self.default_language not in found else self.default_language

    @cached_property
    def say(self) -> Callable[..., str]:
        """As `tr`, from the calling module's catalogue, but in the language of the request."""
        return translator(self.language)


Policy = Callable[[Context], Reply]
