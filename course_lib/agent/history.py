"""What keeps a history valid: which replies to store, when thinking must go, and calls that were left open."""

from copy import deepcopy
from typing import Any, Protocol, runtime_checkable

from anthropic.types import Message

from .tools import UNKNOWN, result

_CLEARED = "[Cleared to save room.]"


@runtime_checkable
class Saved(Protocol):
    """A history that outlives the process (lesson 10). Its thinking is bound to the system prompt and the tools."""

    @property
    def messages(self) -> list[Any]: ...
    def load(self, *, system: Any = None, tools: Any = ()) -> list[Any]: ...
    def save(self, messages: list[Any], *, system: Any = None, tools: Any = ()) -> None: ...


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
    return blocks if _spoken(blocks) else []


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
