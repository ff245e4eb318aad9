"""Turns a policy's reply into content blocks, under the request's constraints and limits."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from .context import Call, Context, Reply
from .schema import fits, placeholder
from .usage import Meter
from .wire import Json, compact, digest


def constrain(reply: Reply, context: Context) -> Reply:
    """Hold a reply to `tool_choice` and to the output format, as the API holds a real model."""
    choice = context.request.get("tool_choice") or {}
    if reply.stop:
        return reply
    if choice.get("type") in ("any", "tool"):
        names = [choice["name"]] if choice["type"] == "tool" else list(context.tools)
        schema = context.tools[names[0]].get("input_schema") or {"type": "object"}
        calls = [call for call in reply.calls if call.name in names]
        reply = Reply(calls=calls or [Call(names[0], reply.data or placeholder(schema, schema, reply.text))])
    elif context.schema is not None and not reply.calls:
        data = placeholder(context.schema, context.schema, reply.text) if reply.data is None else reply.data
        # With no answer and no string field to say so in, made-up zeros would pass for an answer.
        silent = reply.data is None and compact(reply.text) not in compact(data)
        if silent or not fits(data, context.schema):
            return replace(reply, stop="schema_enforcement_failed")
        reply = replace(reply, text=compact(data))
    return replace(reply, calls=reply.calls[:1]) if choice.get("disable_parallel_tool_use") else reply


def to_blocks(reply: Reply, fingerprint: str) -> list[Json]:
    content: list[Json] = [{"type": "text", "text": reply.text}] if reply.text else []
    for i, call in enumerate(reply.calls):
        call_id = f"toolu_{digest(fingerprint, str(i))}"
        content.append({"type": "tool_use", "id": call_id, "name": call.name, "input": call.input})
    if reply.stop == "pause_turn":  # the real API pauses inside a long search of its own
        search = {"name": "web_search", "input": {"query": "(staged)"}}
        content.append({"type": "server_tool_use", "id": f"srvtoolu_{digest(fingerprint)}", **search})
    return content


def cut_at_sequence(content: list[Json], sequences: list[str]) -> tuple[list[Json], str | None]:
    for i, block in enumerate(content):
        text = block.get("text") or ""
        if found := [(text.index(sequence), sequence) for sequence in sequences if sequence in text]:
            position, sequence = min(found)
            return content[:i] + ([block | {"text": text[:position]}] if position else []), sequence
    return content, None


def cut_to_fit(content: list[Json], room: int, meter: Meter) -> list[Json]:
    """The longest beginning of the content that takes at most `room` tokens."""
    kept: list[Json] = []
    for block in content:
        if meter.output([*kept, block]) > room:
            return kept + _part_of(block, lambda part: meter.output([*kept, part]) <= room)
        kept.append(block)
    return kept


def _part_of(block: Json, has_room: Callable[[Json], bool]) -> list[Json]:
    def longest(text: str, build: Callable[[str], Json]) -> str:
        return text[: bisect_right(range(1, len(text) + 1), False, key=lambda n: not has_room(build(text[:n])))]

    if "input" not in block:
        key = block["type"]
        text = longest(block[key], lambda text: block | {key: text})
        return [block | {key: text}] if text.strip() else []
    arguments: Json = {}  # a cut call looks whole: its last arguments are just short or missing

    def with_argument(key: str, value: object) -> Json:
        return block | {"input": arguments | {key: value}}

    for key, value in block["input"].items():
        if not has_room(with_argument(key, value)):
            if isinstance(value, str) and (start := longest(value, partial(with_argument, key))):
                arguments[key] = start
            break
        arguments[key] = value
    return [part] if has_room(part := block | {"input": arguments}) else []
