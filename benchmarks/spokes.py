"""Whether spokes really run at once: python benchmarks/spokes.py

Each of a spoke's two requests takes half a second, and the hub's take none, so nothing hides a queue.
It runs inside an event loop, as a notebook's cell does, and exits with 1 if three take over 1.3 times as long as one.
"""

import asyncio
import json
import statistics
import sys
import time
from typing import Any

import anthropic
import httpx2

from course_lib import Agent
from course_lib.agent.hub import AgentDefinition, task_tool
from course_lib.backends.transport import isolated

LATENCY, ROUNDS, MOST = 0.5, 5, 1.3


def search() -> str:
    """Search the papers."""
    return "One paper."


def answer(request: httpx2.Request) -> httpx2.Response:
    body = json.loads(request.content)
    calls: list[Any] = [{"name": "search", "input": {}}]
    if body["tools"][0]["name"] == "Task":
        calls = [{"name": "Task", "input": {"agent": "searcher", "brief": "Search."}}] * int(body["system"])
    else:
        time.sleep(LATENCY)
    if len(body["messages"]) > 1:
        return httpx2.Response(200, json={"content": [{"type": "text", "text": "Found."}], "stop_reason": "end_turn"})
    content = [call | {"type": "tool_use", "id": f"toolu_{i}"} for i, call in enumerate(calls)]
    return httpx2.Response(200, json={"content": content, "stop_reason": "tool_use"})


async def seconds(spokes: int) -> float:
    http = httpx2.Client(transport=httpx2.MockTransport(answer), trust_env=False)
    client = anthropic.Anthropic(http_client=http, **isolated())
    task = task_tool(client, [AgentDefinition("searcher", "Finds papers.", tools=[search])])
    run = Agent(client, system=str(spokes), tools=[task]).run("Survey the papers.")
    assert [each.status for each in run.spokes] == ["done"] * spokes
    return run.ended - run.started


if __name__ == "__main__":
    ratio = statistics.median(asyncio.run(seconds(3)) / asyncio.run(seconds(1)) for _ in range(ROUNDS))
    print(f"three spokes take {ratio:.2f} times as long as one")
    sys.exit(ratio > MOST)
