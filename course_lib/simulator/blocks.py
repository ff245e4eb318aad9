"""Messages as the API sees them: lists of blocks, with neighbours of one role merged."""

from typing import Any

from .wire import Json

THINKING = ("thinking", "redacted_thinking")
MEDIA = ("image", "document", "search_result")
SERVER_CALLS = ("server_tool_use", "mcp_tool_use")
SERVER_RESULTS = (
    "web_search_tool_result", "web_fetch_tool_result", "advisor_tool_result", "tool_search_tool_result",
    "code_execution_tool_result", "bash_code_execution_tool_result", "text_editor_code_execution_tool_result",
    "mcp_tool_result",
)  # fmt: skip


def is_custom(tool: Json) -> bool:
    """Whether the request defines the tool. The others are built in: Anthropic defines them, and runs some."""
    return tool.get("type") in (None, "custom")


def as_blocks(content: Any) -> list[Json]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return list(content or [])


def of_type(content: Any, kind: str) -> list[Json]:
    return [block for block in as_blocks(content) if block["type"] == kind]


def blocks_in(messages: list[Json], kind: str) -> list[Json]:
    return [block for message in messages for block in of_type(message["content"], kind)]


def call_block(id: str, name: str, arguments: Json) -> Json:
    return {"type": "tool_use", "id": id, "name": name, "input": arguments}


def result_block(id: str, content: Any, **more: Any) -> Json:
    return {"type": "tool_result", "tool_use_id": id, "content": content, **more}


def text_in(content: Any, separator: str = "") -> str:
    return separator.join(block["text"] for block in of_type(content, "text"))


def merged(messages: list[Json]) -> list[Json]:
    """The history with consecutive messages of one role joined. Error paths use these indexes."""
    turns: list[Json] = []
    for message in messages:
        if turns and turns[-1]["role"] == message["role"]:
            turns[-1]["content"] += as_blocks(message.get("content"))
        else:
            turns.append({"role": message["role"], "content": as_blocks(message.get("content"))})
    return turns


def essence(block: Json) -> Json:
    """A block without what does not change its meaning: nulls, defaults and cache markers."""
    kept = {
        key: value
        for key, value in sorted(block.items())
        if value is not None and key not in ("cache_control", "caller") and (key, value) != ("is_error", False)
    }
    if block.get("type") == "tool_result":
        kept["content"] = [essence(part) for part in as_blocks(block.get("content"))]
    return kept


def markers_on(holder: Json) -> list[str]:
    """The lifetimes of the cache markers on a request, a tool or a block, those inside a result included."""
    inside = as_blocks(holder.get("content")) if holder.get("type") == "tool_result" else []
    return [each["cache_control"].get("ttl") or "5m" for each in (*inside, holder) if each.get("cache_control")]
