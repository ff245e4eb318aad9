"""The loop of lesson 01, with its step limit and nothing else."""

from collections.abc import Callable
from typing import Any

from course_lib import model_id
from course_lib.stress import run_as_command


def my_agent(client: Any, task: str, tools: list[Any], run_tool: Callable[..., Any], max_steps: int) -> dict[str, str]:
    messages: list[Any] = [{"role": "user", "content": task}]
    for _ in range(max_steps):
        reply = client.messages.create(model=model_id(), max_tokens=1024, tools=tools, messages=messages)
        if reply.stop_reason != "tool_use":
            return {"status": "done", "text": "".join(block.text for block in reply.content if block.type == "text")}
        results = [
            {"type": "tool_result", "tool_use_id": block.id, "content": run_tool(block.name, block.input)}
            for block in reply.content
            if block.type == "tool_use"
        ]
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    return {"status": "step_limit", "text": ""}


if __name__ == "__main__":
    run_as_command(my_agent)
