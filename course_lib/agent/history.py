"""What keeps a history valid: which replies to store, when thinking must go, and calls that were left open."""

import json
from copy import deepcopy
from itertools import groupby
from typing import Any

from anthropic.types import Message

from ..tools.results import UNKNOWN, result

_CLEARED = "[Cleared to save room.]"


def kept(reply: Message) -> list[Any]:
    """All of its blocks, thinking included, as dicts, which the SDK sends fastest. Empty if it says nothing."""
    blocks: list[Any] = [block.to_dict(exclude_none=True, warnings=False) for block in reply.content or []]
    blocks = [block for block in blocks if block["type"] != "text" or block.get("text")]
    for block in blocks:
        block.pop("parsed_output", None)  # the SDK's own addition to a streamed block
    ids: set[str] = set()
    for i, call in enumerate(block for block in blocks if block["type"] == "tool_use"):
        if not call.get("id") or call["id"] in ids:  # some servers repeat an id, and the API would refuse that
            call["id"] = f"{call.get('id') or 'call'}_{i}"
        if not isinstance(given := call.setdefault("input", {}), dict):
            call["input"] = {"not_an_object": given} if given else {}
        ids.add(call["id"])
    return encodable(blocks) if _spoken(blocks) else []


def encodable(value: Any) -> Any:
    """The value itself, or a copy without lone surrogates, which can't be sent."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    text = json.dumps(value, ensure_ascii=False, default=str)
    return value if (sendable := encodable(text)) == text else json.loads(sendable)


def text_in(blocks: list[Any]) -> str:
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def open_server_calls(messages: list[Any]) -> list[Any]:
    """The server has yet to answer these: its turn was paused, or waits for the results of our own calls."""
    blocks = [block for message in messages for block in blocks_of(message)]
    closed = {block.get("tool_use_id") for block in blocks}
    return [block for block in blocks if block["type"].endswith("_tool_use") and block["id"] not in closed]


def without_open_server_calls(messages: list[Any]) -> list[Any]:
    """A history that can take a new task."""
    if not (calls := open_server_calls(messages)):
        return messages
    return without_thinking([each | {"content": [b for b in blocks_of(each) if b not in calls]} for each in messages])


def blocks_of(message: Any, kind: str | None = None) -> list[Any]:
    content = message["content"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [block for block in blocks if kind is None or block["type"] == kind]


def without_thinking(messages: list[Any]) -> list[dict[str, Any]]:
    """A copy made of dicts, with neighbours of one role merged as the API merges them."""
    turns: list[dict[str, Any]] = []
    for message in messages:
        blocks = _spoken([b if isinstance(b, dict) else b.to_dict(exclude_none=True) for b in blocks_of(message)])
        if turns and turns[-1]["role"] == message["role"]:
            turns[-1]["content"] += blocks
        elif blocks:
            turns.append({"role": message["role"], "content": blocks})
    return turns


def answered(messages: list[Any]) -> list[Any]:
    """A copy in which each call is followed by one result. A result that answers no call becomes plain text."""
    mended: list[Any] = []
    calls: list[Any] = []
    ending = {"role": "user", "content": []}
    for is_reply, group in groupby([*deepcopy(messages), ending], lambda each: each["role"] == "assistant"):
        turn = [each for each in group if each is not ending]
        if is_reply:
            calls = [call for each in turn for call in blocks_of(each, "tool_use")]
        else:
            blocks = [block for each in turn if each["role"] == "user" for block in blocks_of(each)]
            if (wanted := _results_first(calls, blocks)) != blocks:
                turn = [{"role": "user", "content": wanted}, *(each for each in turn if each["role"] != "user")]
        mended += turn
    return mended


def _results_first(calls: list[Any], blocks: list[Any]) -> list[Any]:
    waiting, results, rest = {call["id"]: call for call in calls}, [], []
    for block in blocks:
        if block["type"] != "tool_result":
            rest.append(block)
        elif waiting.pop(block["tool_use_id"], None):
            results.append(block)
        else:
            rest += blocks_of({"content": block.get("content") or "(no output)"})
    return [*results, *(result(call, UNKNOWN, failed=True) for call in waiting.values()), *rest]


def cleared(turns: list[Any]) -> list[Any]:
    """A copy with a stub in place of each result. The calls stay."""

    def stub(block: Any) -> Any:
        long = block["type"] == "tool_result" and len(str(block.get("content"))) > len(_CLEARED)
        return block | {"content": _CLEARED} if long else block

    return [turn | {"content": list(map(stub, turn["content"]))} for turn in turns]


def tagged(tag: str, text: str) -> dict[str, Any]:
    """A block that our code adds to the task, and must be able to find again."""
    return {"type": "text", "text": f"<{tag}>\n{text}\n</{tag}>"}


def has_tag(block: Any, *tags: str) -> bool:
    return block["type"] == "text" and any(block["text"].startswith(f"<{tag}>\n") for tag in tags)


def _spoken(blocks: list[Any]) -> list[Any]:
    """Without thinking and blank text."""
    return [b for b in blocks if not b["type"].endswith("thinking") and (b["type"] != "text" or b["text"].strip())]
