"""The SDK's own loop, with a step limit. It has no status, so its last `stop_reason` stands for one."""

from collections.abc import Callable
from typing import Any

from anthropic import beta_tool

from course_lib import model_id
from course_lib.stress import run_as_command
from course_lib.stress.examples.functions import as_functions


def my_agent(client: Any, task: str, tools: list[Any], run_tool: Callable[..., Any], max_steps: int) -> dict[str, str]:
    reply = client.beta.messages.tool_runner(
        model=model_id(),
        max_tokens=1024,
        max_iterations=max_steps,
        tools=[beta_tool(function) for function in as_functions(run_tool)],
        messages=[{"role": "user", "content": task}],
    ).until_done()
    text = "".join(block.text for block in reply.content if block.type == "text")
    return {"status": "done" if reply.stop_reason == "end_turn" else str(reply.stop_reason), "text": text}


if __name__ == "__main__":
    run_as_command(my_agent)
