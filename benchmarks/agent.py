"""What `Agent` and its guards add to the SDK's own work: python benchmarks/agent.py

Both loops get the same 100 replies from a transport that reads nothing. Times are this process's CPU seconds.
It exits with 1 if the ratio is above 1.2.
"""

import gc
import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import anthropic
import httpx2

from course_lib import Agent, model_id, tool
from course_lib.backends.transport import isolated

STEPS, ROUNDS, MOST = 100, 15, 1.2


@tool
def read_page(number: int) -> str:
    """Read one page."""
    return f"Page {number}. " + "Some words of text. " * 20


def reply(step: int) -> bytes:
    content: list[Any] = [{"type": "text", "text": "Reading on."}]
    if step < STEPS:
        content.append({"type": "tool_use", "id": f"toolu_{step}", "name": "read_page", "input": {"number": step}})
    usage = {"input_tokens": 500 + 150 * step, "output_tokens": 40}
    stop = "tool_use" if step < STEPS else "end_turn"
    message = {"id": "msg", "type": "message", "role": "assistant", "model": model_id()}
    return json.dumps(message | {"content": content, "stop_reason": stop, "usage": usage}).encode()


def bare(client: anthropic.Anthropic) -> None:
    messages: list[Any] = [{"role": "user", "content": "Read the book."}]
    while True:
        answer = client.messages.create(model=model_id(), max_tokens=4096, tools=[read_page.schema], messages=messages)
        if answer.stop_reason != "tool_use":
            return
        blocks: list[Any] = [block.to_dict() for block in answer.content]
        results = [
            {"type": "tool_result", "tool_use_id": block["id"], "content": read_page(**block["input"])}
            for block in blocks
            if block["type"] == "tool_use"
        ]
        messages += [{"role": "assistant", "content": blocks}, {"role": "user", "content": results}]


def ours(client: anthropic.Anthropic) -> None:
    run = Agent(client, tools=[read_page], max_seconds=3600).run("Read the book.")
    assert (run.status, run.steps) == ("done", STEPS)


def seconds(loop: Callable[[anthropic.Anthropic], None]) -> float:
    replies, headers = iter([reply(step) for step in range(1, STEPS + 1)]), {"content-type": "application/json"}
    transport = httpx2.MockTransport(lambda request: httpx2.Response(200, headers=headers, content=next(replies)))
    client = anthropic.Anthropic(http_client=httpx2.Client(transport=transport, trust_env=False), **isolated())
    gc.collect()
    start = time.process_time()
    loop(client)
    return time.process_time() - start


if __name__ == "__main__":
    pairs = [(seconds(bare), seconds(ours)) for _ in range(ROUNDS + 1)][1:]  # the first warms up
    ratio = statistics.median(agent / loop for loop, agent in pairs)
    print(f"bare loop {statistics.median(pair[0] for pair in pairs):.3f} s; Agent takes {ratio:.2f} times as long")
    sys.exit(ratio > MOST)
