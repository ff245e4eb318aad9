"""Importing this does the slow things that every check needs. A fork server does them once for a whole class."""

import gc
from importlib import import_module
from typing import Any

gc.disable()  # there is nothing to collect yet, and the SDK's import is the longest part
# ruff: noqa: E402
from ..backends.clients import connect
from ..backends.transport import client_for
from ..checks.folders import exercise_folders, stages_of
from ..checks.loops import at_step, closing_job
from ..checks.verdict import run_check
from ..models import model_id
from ..scenarios.desk import Desk
from .tampering import seal


def _loop(client: Any, task: str, tools: list[Any], run_tool: Any) -> None:
    """The tokenizer, the SDK's types and the policies' regular expressions are all built at their first use."""
    messages: list[Any] = [{"role": "user", "content": task}]
    for _ in range(3):
        reply = client.messages.create(model=model_id(), max_tokens=1024, tools=tools, messages=messages)
        calls = [block for block in reply.content if block.type == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": run_tool(c.name, c.input)} for c in calls]
        messages.append({"role": "assistant", "content": reply.content})
        if results:
            messages.append({"role": "user", "content": results})
        elif reply.stop_reason != "pause_turn":
            break


for _name in ("..memory", ".worker"):
    import_module(_name, __package__)
import_module("..cli", __package__)  # multiprocessing has each child import the `course` script again
for _number in exercise_folders():
    stages_of(_number)
for _script in (at_step(1, "pause_turn"), at_step(3, "refusal")):
    run_check({"": [lambda bench: closing_job(bench, 2).run(script=_script)]}, "", _loop, client_for)  # noqa: B023
for _task in ("Close ticket 201.", "Write a summary.\n\n" + Desk().read_ticket(101)):
    _loop(connect("sim"), _task, Desk().schemas("close_ticket"), Desk().run_tool)
is_intact = seal()
gc.freeze()  # or each child's collector would touch, and so copy, all of this
gc.set_threshold(20_000)  # a child is short-lived, and makes few cycles
gc.enable()
