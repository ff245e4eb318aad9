"""Translates between the Messages API and the part of it that local servers share."""

import json
import re

from ..simulator import schema
from ..simulator.blocks import as_blocks, merged, of_type, text_in
from ..simulator.compose import cut_at_sequence
from ..simulator.wire import ApiError, Json, compact, digest

_PASSED_ON = ("max_tokens", "tools", "tool_choice", "thinking", "temperature", "top_p", "top_k", "metadata")
_APPLIED_HERE = ("model", "messages", "system", "stream", "stop_sequences", "output_config")
_ONLY_BILLING = ("cache_control", "service_tier", "speed", "inference_geo", "billing_policy")
_BLOCKS = ("text", "image", "tool_use", "tool_result", "thinking", "redacted_thinking")


def outgoing(request: Json) -> Json:
    """What the server is sent. Stop sequences are applied on the way back."""
    _refuse_the_unsupported(request)
    body = {key: request[key] for key in _PASSED_ON if request.get(key) is not None}
    if effort := (request.get("output_config") or {}).get("effort"):
        body["output_config"] = {"effort": effort}
    system = text_in(request.get("system"), "\n")
    if shape := _output_schema(request):
        example = compact(schema.placeholder(shape, shape, "..."))
        system += f"\nReply with nothing but one JSON object like {example}, under this schema: {compact(shape)}"
    match request.get("tool_choice") or {}:  # Ollama ignores it
        case {"type": "none"}:
            body.pop("tools", None)
        case {"type": "any" | "tool"} as choice:
            body["tools"] = [tool for tool in body["tools"] if choice.get("name") in (None, tool["name"])]
            system += "\nReply with a call of a tool."
    turns = [turn | {"content": [_marked(block) for block in turn["content"]]} for turn in merged(request["messages"])]
    return body | {"messages": turns} | ({"system": system.strip()} if system else {})


def incoming(message: Json, request: Json) -> Json:
    """The server's reply as the API would give it."""
    content = [block for block in as_blocks(message.get("content")) if block["type"] != "text" or block.get("text")]
    for block in of_type(content, "thinking"):
        block["signature"] = block.get("signature") or ""
    for i, block in enumerate(of_type(content, "tool_use")):  # some servers reuse ids from one reply to the next
        block |= {"id": f"toolu_{digest(compact(request['messages']), str(i))}", "input": block.get("input") or {}}
    content, sequence = cut_at_sequence(content, request.get("stop_sequences") or [])
    if (request.get("tool_choice") or {}).get("disable_parallel_tool_use"):
        content = [block for block in content if block not in of_type(content, "tool_use")[1:]]
    stop = "stop_sequence" if sequence else message.get("stop_reason")
    if stop == "end_turn" and of_type(content, "tool_use"):
        stop = "tool_use"
    if stop in ("end_turn", "tool_use") and not _calls_comply(of_type(content, "tool_use"), request):
        stop = "schema_enforcement_failed"
    if stop == "end_turn" and (shape := _output_schema(request)):
        if found := _object_in(text_in(content), shape):
            content = [{"type": "text", "text": found}]
        else:
            stop = "schema_enforcement_failed"
    return message | {"content": content, "stop_reason": stop, "stop_sequence": sequence}


def _refuse_the_unsupported(request: Json) -> None:
    """A local server would drop these without a word."""
    if request.get("thread"):  # the SDK's tool_runner knows this code, and resends the whole history
        raise ApiError("thread: Threads are not supported.", details={"error_code": "thread_unsupported_request"})
    blocks = [block for message in request["messages"] for block in as_blocks(message["content"])]
    blocks += [part for result in of_type(blocks, "tool_result") for part in as_blocks(result.get("content"))]
    config = request.get("output_config") or {}
    unsupported = [
        *(key for key, value in request.items() if value and key not in _PASSED_ON + _APPLIED_HERE + _ONLY_BILLING),
        *(f"output_config.{key}" for key, value in config.items() if value and key not in ("format", "effort")),
        *(f"the tool {tool.get('type')}" for tool in request.get("tools") or [] if "input_schema" not in tool),
        *(f"a {block['type']} block" for block in blocks if block["type"] not in _BLOCKS),
    ]
    if unsupported:
        raise ApiError(f"The local backend does not support {unsupported[0]}. Leave it out, or use another backend.")


def _calls_comply(calls: list[Json], request: Json) -> bool:
    """Whether the calls are what `tool_choice` and strict tools promise."""
    choice = request.get("tool_choice") or {}
    if choice.get("type") in ("any", "tool") and not calls:
        return False
    strict = {tool["name"]: tool["input_schema"] for tool in request.get("tools") or [] if tool.get("strict")}
    return all(
        choice.get("name") in (None, call["name"])
        and (call["name"] not in strict or schema.fits(call["input"], strict[call["name"]]))
        for call in calls
    )


def _output_schema(request: Json) -> Json | None:
    return ((request.get("output_config") or {}).get("format") or {}).get("schema")


def _marked(block: Json) -> Json:
    """Local servers drop `is_error`, so the text has to say it."""
    if block.get("is_error"):
        text, pictures = "Error: " + text_in(block["content"], "\n"), of_type(block["content"], "image")
        return block | {"content": [*as_blocks(text), *pictures] if pictures else text}
    return {key: value for key, value in block.items() if value is not None}


def _object_in(text: str, shape: Json) -> str | None:
    found = re.search(r"\{.*\}", text, re.S)  # small models like to wrap JSON in a code fence
    try:
        return found[0] if found and schema.fits(json.loads(found[0]), shape) else None
    except ValueError:
        return None
