"""Runs in the browser: small stand-ins for `Agent` and `tool`, which need pydantic."""

import inspect
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any, get_origin

from ...language import tr
from ...models import model_id
from ...simulator.wire import Json

_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}


class NotHere(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(tr("`{name}` works only in the installed course.", name=name))


class Tool:
    """A function with a schema: its docstring, and its parameters' plain types."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, parameters = function, inspect.signature(function).parameters.values()
        kinds = {each.name: _TYPES.get(get_origin(each.annotation) or each.annotation) for each in parameters}
        shape = {
            "type": "object",
            "properties": {name: {"type": kind} if kind else {} for name, kind in kinds.items()},
            "required": [each.name for each in parameters if each.default is each.empty],
        }
        self.schema = {"name": function.__name__, "description": inspect.getdoc(function) or "", "input_schema": shape}

    def __call__(self, *args: Any, **arguments: Any) -> Any:
        return self.function(*args, **arguments)


class Agent:
    """The bare loop, with none of the library's guards, hooks or memory."""

    def __init__(self, client: Any, *, tools: Iterable[Any] = (), system: str = "", max_steps: int = 20, **more: Any):
        if more:
            raise NotHere(f"Agent({min(more)}=...)")
        self.client, self.max_steps = client, max_steps
        made = [each if isinstance(each, Tool) else Tool(each) for each in tools]
        self.tools = {each.schema["name"]: each for each in made}
        fields = {"model": model_id("balanced"), "max_tokens": 4096, "tools": [each.schema for each in made]}
        self.fields = fields | ({"system": system} if system else {})

    def run(self, task: str) -> SimpleNamespace:
        messages: list[Json] = [{"role": "user", "content": task}]
        for step in range(1, self.max_steps + 1):
            reply = self.client.messages.create(messages=messages, **self.fields)
            messages.append({"role": "assistant", "content": [block.to_dict() for block in reply.content]})
            if reply.stop_reason != "tool_use":
                text = "".join(block.text for block in reply.content if block.type == "text")
                status = "done" if reply.stop_reason == "end_turn" else reply.stop_reason
                return SimpleNamespace(status=status, text=text, steps=step, messages=messages)
            results = [self._result(block) for block in reply.content if block.type == "tool_use"]
            messages.append({"role": "user", "content": results})
        return SimpleNamespace(status="step_limit", text="", steps=self.max_steps, messages=messages)

    def _result(self, call: Any) -> Json:
        block = {"type": "tool_result", "tool_use_id": call.id}
        try:
            return block | {"content": str(self.tools[call.name](**call.input))}
        except Exception as error:
            return block | {"content": f"{type(error).__name__}: {error}", "is_error": True}
