"""A ready reply, for a function that takes one and no client."""

from collections.abc import Mapping
from typing import Any

from ..simulator.blocks import of_type
from ..simulator.wire import Answer, Api, Json
from .bench import Bench


def reply_with(bench: Bench, content: list[Json]) -> Any:
    """A reply with these blocks, as the client would hand it to a student."""

    class Canned(Api):
        def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
            stop = "tool_use" if of_type(content, "tool_use") else "end_turn"
            return Answer(200, {"type": "message", "role": "assistant", "content": content, "stop_reason": stop})

    return bench.make_client(Canned()).messages.create(model="none", max_tokens=1, messages=[])
