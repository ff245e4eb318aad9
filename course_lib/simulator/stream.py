"""A message as server-sent events, and back."""

import json
from collections.abc import Iterator

from .wire import Answer, Json, compact

_CHUNK = 24  # characters in one delta
_STOP_FIELDS = ("stop_reason", "stop_sequence", "stop_details")


def encode(answer: Answer, streaming: bool) -> tuple[dict[str, str], bytes]:
    """The headers and the body that carry an answer over HTTP."""
    if streaming and answer.status == 200:
        kind, sent = "text/event-stream", answer.events or events(answer.body)
        body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in sent)
    else:
        kind, body = "application/json", json.dumps(answer.body)
    return answer.headers | {"content-type": kind}, body.encode()


def events(message: Json) -> Iterator[Json]:
    opening = {"content": [], "usage": message["usage"] | {"output_tokens": 1}} | dict.fromkeys(_STOP_FIELDS)
    edits = {key: message[key] for key in ("context_management",) if key in message}
    yield {"type": "message_start", "message": message | opening | dict.fromkeys(edits)}
    yield {"type": "ping"}
    for index, block in enumerate(message["content"]):
        start, deltas = _split(block)
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {key: message.get(key) for key in _STOP_FIELDS}
    yield {"type": "message_delta", "delta": ending, "usage": message["usage"], **edits}
    yield {"type": "message_stop"}


def _split(block: Json) -> tuple[Json, list[Json]]:
    def deltas(kind: str, key: str, text: str) -> list[Json]:
        return [{"type": kind, key: text[i : i + _CHUNK]} for i in range(0, len(text) or 1, _CHUNK)]

    if block["type"] == "text":
        cited = [{"type": "citations_delta", "citation": citation} for citation in block.get("citations") or []]
        start: Json = block | {"text": ""} | ({"citations": []} if cited else {})
        return start, [*cited, *deltas("text_delta", "text", block["text"])]
    if block["type"] == "compaction":
        whole = {key: block.get(key) for key in ("content", "encrypted_content")}
        return block | dict.fromkeys(whole), [{"type": "compaction_delta", **whole}]
    if block["type"] == "thinking":
        signature = {"type": "signature_delta", "signature": block.get("signature", "")}
        start = block | {"thinking": "", "signature": ""}
        return start, [*deltas("thinking_delta", "thinking", block["thinking"]), signature]
    if "input" in block:
        arguments = compact(block["input"]) if block["input"] else ""
        return block | {"input": {}}, deltas("input_json_delta", "partial_json", arguments)
    return block, []


def assemble(body: str) -> Json:
    """As much of a message as an event stream holds. One that ended early has no stop reason."""
    message: Json = {"content": [], "usage": {}, "stop_reason": None}
    for line in body.split("\n")[:-1]:  # what follows the last newline is an unfinished line
        if not line.startswith("data:"):
            continue
        match json.loads(line.removeprefix("data:")):
            case {"type": "message_start", "message": start}:
                message |= start | {"content": []}
            case {"type": "content_block_start", "content_block": block}:
                message["content"].append(block)
            case {"type": "content_block_delta", "index": index, "delta": delta}:
                block = message["content"][index]
                for key in delta.keys() & {
                    "text",
                    "thinking",
                    "signature",
                    "partial_json",
                    "content",
                    "encrypted_content",
                }:
                    if delta[key] is not None:
                        block[key] = (block.get(key) or "") + delta[key]
                if "citation" in delta:
                    block["citations"] = [*(block.get("citations") or []), delta["citation"]]
            case {"type": "message_delta", "delta": delta, "usage": usage, **rest}:
                message |= delta | {key: value for key, value in rest.items() if value is not None and key != "type"}
                message["usage"] |= {key: value for key, value in usage.items() if value is not None}
    for block in message["content"]:
        try:
            block["input"] = json.loads(block.get("partial_json", ""))
        except ValueError:  # not a call, a call with no arguments, or a cut one whose text is worth keeping
            if not block.get("partial_json"):
                block.pop("partial_json", None)
        else:
            del block["partial_json"]
    return message
