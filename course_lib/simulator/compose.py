"""Turns a policy's reply into content blocks, under the request's constraints and limits."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from .context import Call, Context, Reply
from .schema import fits
from .usage import Meter
from .wire import Json, compact, digest


@dataclass(frozen=True)
class ServerReply(Reply):
    """A reply in which a server tool ran. Its blocks come before the text."""

    blocks: list[Json] = field(default_factory=list)


def constrain(reply: Reply, context: Context) -> Reply:
    """Hold a reply to `tool_choice` and to the output format, as the API holds a real model.

    Where those leave no way to say that there is no answer, it is a refusal: made-up values would pass for data.
    """
    choice, schema = context.request.get("tool_choice") or {}, context.schema
    if reply.stop or isinstance(reply, ServerReply) and schema is None:
        return reply
    if choice.get("type") in ("any", "tool"):
        if not (calls := _forced_calls(reply, context, choice.get("name"))):
            return _declined(reply, context)
        reply = Reply(calls=calls, thought=reply.thought)
    elif schema is not None and not reply.calls:
        if reply.data is None or not fits(reply.data, schema):
            return _declined(reply, context)
        reply = replace(reply, text=compact(reply.data))
    return replace(reply, calls=reply.calls[:1]) if choice.get("disable_parallel_tool_use") else reply


def _forced_calls(reply: Reply, context: Context, forced: str | None) -> list[Call]:
    if calls := [call for call in reply.calls if forced in (None, call.name)]:
        return calls
    for name, tool in context.tools.items():
        schema = tool["input_schema"]
        data = {} if name == forced and not schema.get("properties") else reply.data
        if forced in (None, name) and data is not None and fits(data, schema):
            return [Call(name, data)]
    return []


def _declined(reply: Reply, context: Context) -> Reply:
    cause = context.say("The simulator has no answer in the form that the request demands.")
    return Reply(thought=f"{cause} {reply.text}".strip(), stop="refusal")  # which `stop_details` will give


def to_blocks(reply: Reply, fingerprint: str) -> list[Json]:
    content = reply.blocks[:] if isinstance(reply, ServerReply) else []
    if reply.text:
        content.append({"type": "text", "text": reply.text})
    for i, call in enumerate(reply.calls):
        call_id = f"toolu_{digest(fingerprint, str(i))}"
        content.append({"type": "tool_use", "id": call_id, "name": call.name, "input": call.input})
    if reply.stop == "pause_turn" and not isinstance(reply, ServerReply):  # the API pauses inside a job of its own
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
        if meter.written([*kept, block]) > room:
            return kept + _part_of(block, lambda part: meter.written([*kept, part]) <= room)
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
