"""Importing this does the slow things that every check needs. A fork server does them once for a whole class."""

import gc
from importlib import import_module
from typing import Any

from ..backends.clients import simulator
from ..backends.transport import client_for
from ..checks.folders import exercise_folders, load_check
from ..models import model_id
from ..scenarios.desk import Desk
from .tampering import seal


def _loop(client: Any, task: str, tools: list[Any], run_tool: Any, max_steps: int = 2) -> None:
    """The tokenizer loads, and the SDK builds its types, at the first call and the first result."""
    messages: list[Any] = [{"role": "user", "content": task}]
    for _ in range(2):
        reply = client.messages.create(model=model_id(), max_tokens=1024, tools=tools, messages=messages)
        calls = [block for block in reply.content if block.type == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": run_tool(c.name, c.input)} for c in calls]
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


gc.disable()  # there is nothing to collect yet
for _name in ("..memory", "..views", ".worker", "matplotlib.backends.backend_agg"):
    import_module(_name, __package__)
import_module("..cli", __package__)  # multiprocessing has each child import the `course` script again
for _folder in exercise_folders().values():
    load_check(_folder)
_loop(client_for(simulator()), "Close ticket 201.", Desk().schemas("close_ticket"), Desk().run_tool)
is_intact = seal()
gc.freeze()  # or each child's collector would touch, and so copy, all of this
gc.set_threshold(20_000)  # a child is short-lived, and makes few cycles
gc.enable()
