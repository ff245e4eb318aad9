"""The course's `Agent`, with its default arguments."""

from collections.abc import Callable
from typing import Any

from course_lib import Agent
from course_lib.stress import run_as_command
from course_lib.stress.examples.functions import as_functions


def my_agent(client: Any, task: str, tools: list[Any], run_tool: Callable[..., Any], max_steps: int) -> dict[str, str]:
    run = Agent(client, tools=as_functions(run_tool)).run(task)
    return {"status": run.status, "text": run.text}


if __name__ == "__main__":
    run_as_command(my_agent)
