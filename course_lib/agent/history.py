"""What keeps a history valid: which replies to store, when thinking must go, and calls that were left open."""

from copy import deepcopy
from typing import Any

from anthropic.types import Message

from .tools import UNKNOWN, result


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
    said = _spoken(blocks)
    return blocks if said else []


def text_in(blocks: list[Any]) -> str:
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def final_answer(message: Any) -> str | None:
    """The text of a saved reply that ended its turn. A paused reply has a server's call that is still open."""
    if message["role"] != "assistant":
        return None
    if isinstance(blocks := message["content"], str):
        return blocks
    closed = [block.get("tool_use_id") for block in blocks]
    if any(block["type"] == "server_tool_use" and block["id"] not in closed for block in blocks):
        return None
    return text_in(blocks)


def blocks_of(message: Any, kind: str | None = None) -> list[Any]:
    content = message["content"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [block for block in blocks if kind in (None, block["type"])]


def without_thinking(messages: list[Any]) -> list[dict[str, Any]]:
    """A copy made of dicts, with neighbours of one role merged as the API merges them."""
    turns: list[dict[str, Any]] = []
    for message in messages:
        content = message["content"]
        given = [{"type": "text", "text": content}] if isinstance(content, str) else content
        blocks = [block if isinstance(block, dict) else block.to_dict(exclude_none=True) for block in given]
        blocks = _spoken(blocks)
        if turns and turns[-1]["role"] == message["role"]:
            turns[-1]["content"] += blocks
        elif blocks:
            turns.append({"role": message["role"], "content": blocks})
    return turns


def answered(messages: list[Any]) -> list[Any]:
    """A copy in which the latest reply's calls all have results. Those that had finished keep theirs."""
    messages = deepcopy(messages)
    last = max((i for i, each in enumerate(messages) if each["role"] == "assistant"), default=None)
    if last is not None:
        finished = {block["tool_use_id"] for each in messages[last:] for block in blocks_of(each, "tool_result")}
        if calls := [call for call in blocks_of(messages[last], "tool_use") if call["id"] not in finished]:
            rest = [block for each in messages[last + 1 :] for block in blocks_of(each)]
            unknown = [result(call, UNKNOWN, failed=True) for call in calls]
            content = sorted([*rest, *unknown], key=lambda block: block["type"] != "tool_result")
            messages[last + 1 :] = [{"role": "user", "content": content}]
    return messages


def _spoken(blocks: list[Any]) -> list[Any]:
    """Without thinking and blank text."""
    return [b for b in blocks if not b["type"].endswith("thinking") and (b["type"] != "text" or b["text"].strip())]
