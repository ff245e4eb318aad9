"""The plain loop that lesson 06 writes out, for its exercises and checks."""

from collections.abc import Callable
from typing import Any

from ...models import model_id
from ...simulator.wire import Json
from ...transcript import plain
from .world import Blog


def attempt(client: Any, blog: Blog, *, answer: Callable[[Any], Json] | None = None, max_steps: int = 25) -> list[Json]:
    """Work on `blog.task`, and return the history as dicts. `answer` turns a call into a `tool_result` block."""

    def as_it_is(call: Any) -> Json:
        block = {"type": "tool_result", "tool_use_id": call.id}
        try:
            return block | {"content": blog.run_tool(call.name, call.input)}
        except Exception as error:
            return block | {"content": str(error), "is_error": True}

    messages: list[Json] = [{"role": "user", "content": blog.task}]
    for _ in range(max_steps):
        reply = client.messages.create(
            model=model_id("balanced"), max_tokens=4096, system=blog.system, tools=blog.schemas, messages=messages
        )
        messages.append({"role": "assistant", "content": plain(reply.content)})
        if reply.stop_reason != "tool_use":
            break
        calls = [block for block in reply.content if block.type == "tool_use"]
        messages.append({"role": "user", "content": [(answer or as_it_is)(call) for call in calls]})
    return messages
