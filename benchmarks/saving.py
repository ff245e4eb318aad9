"""What does ten times the work cost to save? Run: python benchmarks/saving.py

`Agent` runs on a scripted model, with a tool that returns 200 characters. The time is all that it spends inside
its `Conversation`, waits for the disk included. The requests are left out: each sends the whole history.
"""

import tempfile
import time
from pathlib import Path
from typing import Any

from course_lib import Agent
from course_lib.memory import Conversation
from course_lib.testing import call, reply, scripted


class Timed(Conversation):
    seconds = 0.0

    def save(self, *args: Any, **options: Any) -> None:
        start = time.perf_counter()
        super().save(*args, **options)
        self.seconds += time.perf_counter() - start

    def save_result(self, index: int, block: Any) -> None:
        start = time.perf_counter()
        super().save_result(index, block)
        self.seconds += time.perf_counter() - start


def look(number: int) -> str:
    """Look a number up."""
    return f"{number:0200}"


def cost(steps: int, calls: int) -> tuple[int, float]:
    replies = [reply(*(call("look", number=step * calls + i) for i in range(calls))) for step in range(steps)]
    with tempfile.TemporaryDirectory() as folder:
        chat = Timed(Path(folder, "chat.jsonl"))
        agent = Agent(scripted(*replies, "Done."), tools=[look], guards=[], max_steps=steps + 1, max_dollars=1e6)
        run = agent.run("Look them up.", conversation=chat)
        assert run.status == "done" and Conversation(chat.path).messages == run.messages
        return chat.path.stat().st_size, chat.seconds


def main() -> None:
    for title, sizes in {"40 and 400 steps": [(40, 1), (400, 1)], "20 and 200 calls": [(1, 20), (1, 200)]}.items():
        small = [cost(*sizes[0]) for _ in range(5)]  # ten short runs around the long one meet the same noise
        many, long = cost(*sizes[1])
        small += [cost(*sizes[0]) for _ in range(5)]
        few, short = small[0][0], sum(seconds for _, seconds in small) / len(small)
        print(f"{title}: {few:,} and {many:,} bytes, {many / few:.1f} times;", end=" ")
        print(f"{short * 1000:.0f} and {long * 1000:.0f} ms, {long / short:.1f} times")


if __name__ == "__main__":
    main()
