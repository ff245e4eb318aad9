"""What the simulator adds to the SDK's own work: python benchmarks/simulator.py

An agent works for 200 steps. The same requests then go through the SDK to a transport that hands back the recorded
replies without reading anything. Times are this process's CPU seconds. It exits with 1 if a ratio is above 2.
"""

import gc
import json
import statistics
import sys
import time
from typing import Any

import anthropic
import httpx2

from course_lib import connect, model_id, record
from course_lib.backends.transport import isolated
from course_lib.scenarios.desk import Desk, Ticket
from course_lib.tokens import count_piece

STEPS, ROUNDS, MOST = 200, 7, 2.0
CLOSE, FOLLOW = f"Close tickets 1 to {STEPS - 1}.", f"What is the fix for ticket {STEPS - 1}?"
CACHED = {"cache_control": {"type": "ephemeral"}}


def run(client: anthropic.Anthropic, task: str, options: dict[str, Any]) -> float:
    """The loop of lesson 01, with a history of plain dicts, which the SDK sends fastest. Returns its seconds."""
    desk = Desk({n: Ticket("Logged out every hour", duplicate_of=n - 1 or None) for n in range(1, STEPS)})
    tools: list[Any] = desk.schemas("close_ticket" if task == CLOSE else "read_ticket")
    messages: list[Any] = [{"role": "user", "content": task}]
    count_piece.cache_clear()
    gc.collect()
    start = time.process_time()
    for step in range(1, STEPS + 1):
        reply = client.messages.create(model=model_id(), max_tokens=4096, tools=tools, messages=messages, **options)
        assert reply.stop_reason == ("tool_use" if step < STEPS else "end_turn")
        results = [
            {"type": "tool_result", "tool_use_id": block.id, "content": desk.run_tool(block.name, block.input)}
            for block in reply.content
            if block.type == "tool_use"
        ]
        messages += [{"role": "assistant", "content": reply.to_dict()["content"]}, {"role": "user", "content": results}]
    return time.process_time() - start


def idle(replies: list[bytes]) -> anthropic.Anthropic:
    queue, headers = iter(replies), {"content-type": "application/json"}
    transport = httpx2.MockTransport(lambda request: httpx2.Response(200, headers=headers, content=next(queue)))
    return anthropic.Anthropic(http_client=httpx2.Client(transport=transport, trust_env=False), **isolated())


def compare(name: str, task: str, options: dict[str, Any]) -> float:
    with record() as recording:
        run(connect("sim"), task, options)
    replies = [json.dumps(exchange.response).encode() for exchange in recording.exchanges]
    recording.exchanges.clear()
    rounds = [(run(connect("sim"), task, options), run(idle(replies), task, options)) for _ in range(ROUNDS)]
    simulated, bare = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(ours / theirs for ours, theirs in rounds)
    print(f"{name:<28} simulator {simulated:.2f} s, idle transport {bare:.2f} s, median ratio {ratio:.2f}")
    return ratio


if __name__ == "__main__":
    ratios = [
        compare("close 199 tickets", CLOSE, {}),
        compare("close 199 tickets, cached", CLOSE, CACHED),
        compare("follow 199 duplicates", FOLLOW, {}),
    ]
    sys.exit(max(ratios) > MOST)
