"""Runs in the browser: small stand-ins for `Agent`, `tool` and the SDK's tool runner, which need pydantic."""

import inspect
from collections.abc import Callable, Iterable, Iterator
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


def tool_runner(
    client: Any, *, messages: list[Json], tools: Iterable[Any], max_iterations: int = 20, **fields: Any
) -> Iterator[Any]:
    """Yields each reply before it runs the reply's calls. It adds to `messages`."""
    named = {each.function.__name__: each for each in (one if isinstance(one, Tool) else Tool(one) for one in tools)}
    for _ in range(max_iterations):
        reply = client.messages.create(messages=messages, tools=[each.schema for each in named.values()], **fields)
        yield reply
        messages.append({"role": "assistant", "content": [block.to_dict() for block in reply.content]})
        if reply.stop_reason != "tool_use":
            return
        results = [_result(block, named) for block in reply.content if block.type == "tool_use"]
        messages.append({"role": "user", "content": results})


def _result(call: Any, tools: dict[str, Tool]) -> Json:
    block = {"type": "tool_result", "tool_use_id": call.id}
    try:
        return block | {"content": str(tools[call.name](**call.input))}
    except Exception as error:
        return block | {"content": f"{type(error).__name__}: {error}", "is_error": True}


class Agent:
    """The bare loop, with none of the library's guards, hooks or memory."""

    def __init__(self, client: Any, *, tools: Iterable[Any] = (), system: str = "", max_steps: int = 20, **more: Any):
        if more:
            raise NotHere(f"Agent({min(more)}=...)")
        self.client = client
        self.fields: Json = {"model": model_id("balanced"), "max_tokens": 4096, "max_iterations": max_steps}
        self.fields |= {"tools": list(tools)} | ({"system": system} if system else {})

    def run(self, task: str) -> SimpleNamespace:
        messages: list[Json] = [{"role": "user", "content": task}]
        *earlier, last = tool_runner(self.client, messages=messages, **self.fields)
        status = {"end_turn": "done", "tool_use": "step_limit"}.get(last.stop_reason, last.stop_reason)
        text = "".join(block.text for block in last.content if block.type == "text")
        return SimpleNamespace(status=status, text=text, steps=len(earlier) + 1, messages=messages)
