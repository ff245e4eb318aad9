"""From the SDK's reply to a message that the API will take back (lesson 03)."""

from typing import Any

from anthropic.types import Message


def kept(reply: Message) -> list[Any]:
    """All of its blocks, thinking included, as dicts, which the SDK sends fastest. None if it says nothing."""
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
    said = [b for b in blocks if not b["type"].endswith("thinking") and (b["type"] != "text" or b["text"].strip())]
    return blocks if said else []


def text_in(blocks: list[Any]) -> str:
    return "".join(block["text"] for block in blocks if block["type"] == "text")


def final_answer(message: Any) -> str | None:
    """The text of a saved reply that ended its turn. A paused reply has a server's call that is still open."""
    if message["role"] != "assistant":
        return None
    if isinstance(blocks := message["content"], str):
        return blocks
    answered = [block.get("tool_use_id") for block in blocks]
    if any(block["type"] == "server_tool_use" and block["id"] not in answered for block in blocks):
        return None
    return text_in(blocks)
