"""Field-by-field validation of a request: the names, the types and the allowed values."""

import re
from typing import Any

from .schema import has_open_object
from .wire import ApiError, Json

# A field's rule is a type, a tuple of types or a set of allowed strings. "!" marks a required field.
Rules = dict[str, Any]

_COUNT: Rules = {
    "model!": str, "messages!": list, "system": (str, list), "tools": list, "tool_choice": dict, "thinking": dict,
    "output_config": dict, "cache_control": dict, "speed": str, "context_management": dict,
}  # fmt: skip
_CREATE: Rules = _COUNT | {
    "max_tokens!": int, "stream": bool, "stop_sequences": list, "metadata": dict, "service_tier": str,
    "container": (str, dict), "diagnostics": dict, "inference_geo": str,
}  # fmt: skip
_MESSAGE: Rules = {"role!": {"user", "assistant", "system"}, "content!": (str, list)}
_CALL: Rules = {"id!": str, "name!": str, "input!": dict, "caller": dict, "toolset_name": str}
_BLOCKS: dict[str, Rules] = {
    "text": {"text!": str, "citations": list},
    "thinking": {"thinking!": str, "signature!": str},
    "redacted_thinking": {"data!": str},
    "tool_use": _CALL,
    "server_tool_use": _CALL,
    "tool_result": {
        "tool_use_id!": str, "content": (str, list), "is_error": bool, "toolset_name": str,
        "status": {"running", "completed", "failed"},
    },
    "tool_reference": {"tool_name!": str},
    "tool_addition": {"tool!": dict},
    "tool_removal": {"tool!": dict},
}  # fmt: skip
_ALLOWED_IN = {
    "user": ("text", "tool_result"),
    "assistant": ("text", "thinking", "redacted_thinking", "tool_use", "server_tool_use"),
    "system": ("text", "tool_addition", "tool_removal"),
    "tool_result": ("text", "tool_reference"),
}
_TOOL: Rules = {
    "name!": str, "input_schema!": dict, "description": str, "type": str, "strict": bool, "cache_control": dict,
    "defer_loading": bool, "allowed_callers": list, "eager_input_streaming": bool, "input_examples": list,
}  # fmt: skip
_OPTIONS: dict[str, Rules] = {
    "tool_choice": {"type!": {"auto", "any", "tool", "none"}, "name": str, "disable_parallel_tool_use": bool},
    "thinking": {"type!": {"enabled", "disabled", "adaptive", "between_tools"}, "budget_tokens": int, "display": str},
    "output_config": {"effort": {"low", "medium", "high", "xhigh", "max"}, "format": dict, "task_budget": dict},
}
_BUILT_IN_CLIENT_TOOLS = ("bash_", "text_editor_", "memory_", "computer_")
_TOOL_NAME = "^[a-zA-Z0-9_-]{1,128}$"
_TYPE_NAMES = {str: "string", list: "list", dict: "dictionary", int: "integer", bool: "boolean"}


def check_shape(request: Json, *, counting: bool) -> None:
    if request.get("thread"):  # The SDK's tool_runner understands this code, and resends the whole history.
        raise ApiError("thread: Threads are not supported.", details={"error_code": "thread_unsupported_request"})
    if request.get("mcp_servers"):
        raise _not_simulated("mcp_servers", "remote MCP servers")
    _fields("", request, _COUNT if counting else _CREATE)
    for name, rules in _OPTIONS.items():
        if request.get(name) is not None:
            _fields(f"{name}.", request[name], rules)
    if (output_format := (request.get("output_config") or {}).get("format")) is not None:
        _fields("output_config.format.", output_format, {"type!": {"json_schema"}, "schema!": dict})
        if has_open_object(output_format["schema"]):
            raise ApiError(
                "output_config.format.schema: For 'object' type, 'additionalProperties' must be explicitly set to false"
            )
    for i, sequence in enumerate(request.get("stop_sequences") or []):
        if not isinstance(sequence, str) or not sequence.strip():
            raise ApiError(f"stop_sequences.{i}: each stop sequence must be a string that contains non-whitespace")
    _marker("", request)
    _content("system", request.get("system"), ("text",))
    for i, tool in enumerate(request.get("tools") or []):
        _tool(f"tools.{i}", tool)
    _messages(request["messages"])


def _messages(messages: list[Any]) -> None:
    index, offset, role = -1, 0, None  # a message's place once its neighbours of one role are merged
    for message in messages:
        if role is None or not isinstance(message, dict) or message.get("role") != role:
            index, offset = index + 1, 0
        _fields(f"messages.{index}.", message, _MESSAGE)
        role, content = message["role"], message["content"]
        _content(f"messages.{index}.content", content, _ALLOWED_IN[role], offset)
        offset += len(content) if isinstance(content, list) else 1


def _content(path: str, content: Any, allowed: tuple[str, ...], offset: int = 0) -> None:
    for i, block in enumerate(content if isinstance(content, list) else [], offset):
        here = f"{path}.{i}"
        if not isinstance(block, dict):
            raise ApiError(f"{here}: Input should be a valid dictionary")
        kind = block.get("type")
        if not isinstance(kind, str):
            raise ApiError(f"{here}.type: Field required")
        if kind not in _BLOCKS:
            raise _not_simulated(here, f"`{kind}` blocks")
        if kind not in allowed:
            raise ApiError(f"{here}: `{kind}` blocks are not allowed here; expected one of: {', '.join(allowed)}")
        _fields(f"{here}.", block, _BLOCK_RULES[kind])
        _marker(f"{here}.", block)
        if kind == "text" and not block["text"]:
            raise ApiError(f"{here}: text content blocks must be non-empty")
        if kind == "tool_result":
            _content(f"{here}.content", block.get("content"), _ALLOWED_IN[kind])


_BLOCK_RULES = {kind: rules | {"type": str, "cache_control": dict} for kind, rules in _BLOCKS.items()}


def _tool(path: str, tool: Any) -> None:
    kind = str(tool.get("type") or "custom") if isinstance(tool, dict) else "custom"
    if kind.startswith(_BUILT_IN_CLIENT_TOOLS) and isinstance(tool.get("name"), str):
        return
    if kind != "custom":
        raise _not_simulated(path, f"`{kind}` tools")
    _fields(f"{path}.", tool, _TOOL)
    _marker(f"{path}.", tool)
    if not re.fullmatch(_TOOL_NAME, tool["name"]):
        raise ApiError(f"{path}.name: String should match pattern '{_TOOL_NAME}'")
    schema = tool["input_schema"]
    if schema.get("type") != "object":
        raise ApiError(f"{path}.input_schema.type: Input should be 'object'")
    for key, wanted in (("properties", dict), ("required", list)):
        if not isinstance(schema.get(key) or wanted(), wanted):
            raise ApiError(f"{path}.input_schema.{key}: Input should be a valid {_TYPE_NAMES[wanted]}")


def _marker(prefix: str, holder: Json) -> None:
    if holder.get("cache_control") is not None:
        _fields(f"{prefix}cache_control.", holder["cache_control"], {"type!": {"ephemeral"}, "ttl": {"5m", "1h"}})


def _fields(prefix: str, value: Any, rules: Rules) -> None:
    if not isinstance(value, dict):
        raise ApiError(f"{prefix.rstrip('.')}: Input should be a valid dictionary")
    for key in rules:
        if key[-1] == "!" and value.get(key[:-1]) is None:
            raise ApiError(f"{prefix}{key[:-1]}: Field required")
    for key, item in value.items():
        rule = rules.get(key) or rules.get(key + "!")
        if item is None:  # model_dump() writes every unset field as null
            continue
        if rule is None:
            raise ApiError(f"{prefix}{key}: Extra inputs are not permitted")
        if isinstance(rule, set):
            if not isinstance(item, str) or item not in rule:
                raise ApiError(f"{prefix}{key}: Input should be {' or '.join(map(repr, sorted(rule)))}")
        elif not isinstance(item, rule) or (rule is int and isinstance(item, bool)):
            names = " or ".join(_TYPE_NAMES[kind] for kind in (rule if isinstance(rule, tuple) else (rule,)))
            raise ApiError(f"{prefix}{key}: Input should be a valid {names}")


def _not_simulated(path: str, what: str) -> ApiError:
    return ApiError(f"{path}: this backend does not support {what}; it handles text and client tools.")
