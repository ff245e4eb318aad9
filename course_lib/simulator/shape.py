"""Field-by-field validation of a request: the names, the types and the allowed values."""

import re
from typing import Any

from .blocks import MEDIA, SERVER_CALLS, SERVER_RESULTS, THINKING, is_custom
from .fields import MARKER, Kinds, Rules, Unsimulated, check, check_fields
from .schema import first_fault, has_open_object
from .wire import ApiError, Json

EFFORTS = {"low", "medium", "high", "xhigh", "max"}
_THINKS: Rules = {
    "display": {"summarized", "omitted", "updates", "titles"},
    "block_binding": {"prefix_mismatch_behavior": {"error", "drop_block"}},
}
_SETTINGS: Rules = {
    "thinking": Kinds(enabled=_THINKS | {"budget_tokens!": int}, adaptive=_THINKS, disabled={}, between_tools={}),
    "output_config": {
        "effort": EFFORTS,
        "format": {"type!": {"json_schema"}, "schema!": dict},
        "task_budget": {"type!": {"tokens"}, "total!": int, "remaining": int},
    },
    "speed": {"standard", "fast"},
}
_PARALLEL: Rules = {"disable_parallel_tool_use": bool}
_COUNT: Rules = _SETTINGS | {
    "model!": str, "messages!": list, "system": (str, list), "tools": list, "cache_control": MARKER,
    "tool_choice": Kinds(auto=_PARALLEL, any=_PARALLEL, tool=_PARALLEL | {"name!": str}, none={}),
    "context_management": {"edits": list}, "compaction": {"type!": {"summarize"}, "instructions": str},
    "resumption": Kinds(disabled={}, enabled=Unsimulated("resumption tokens")),
    "billing_policy": {"type!": {"billing_policy"}, "bill_to": {"self", "user_profile"}},
    "mcp_servers": [{
        "type!": {"url"}, "name!": str, "url!": str, "authorization_token": str,
        "tool_configuration": {"allowed_tools": [str], "enabled": bool},
    }],
}  # fmt: skip
_CREATE: Rules = _COUNT | {
    "max_tokens!": int, "stream": bool, "stop_sequences": list, "metadata": {"user_id": str},
    "service_tier": {"auto", "standard_only"}, "inference_geo": str, "server_timeout_minutes": int,
    "container": (str, {"id": str, "skills": [{"type!": {"anthropic", "custom"}, "skill_id!": str, "version": str}]}),
    "diagnostics": {"previous_message_id": Unsimulated("diagnostics of the cache")},
    "fallbacks": ([_SETTINGS | {"model!": str, "max_tokens": int}], Unsimulated("default fallbacks")),
    "fallback_credit_token": Unsimulated("credit for a refused request"),
}  # fmt: skip
_MESSAGE: Rules = {"role!": {"user", "assistant", "system"}, "content!": (str, list)}
_SYSTEM_MESSAGE: Rules = {
    "role!": str, "content": (str, list), "clear_at": {"next_user_message", "never"},
    "output_config": {"effort": EFFORTS},
}  # fmt: skip
BLOCK: Rules = {"type": str, "cache_control": MARKER}
CALL: Rules = {"id!": str, "name!": str, "input!": dict, "caller": dict}
_BLOCKS: dict[str, Rules] = {
    "text": BLOCK | {"text!": str, "citations": [dict]},
    "thinking": BLOCK | {"thinking!": str, "signature!": str},
    "redacted_thinking": BLOCK | {"data!": str},
    "tool_use": BLOCK | CALL | {"toolset_name": str},
    "server_tool_use": BLOCK | CALL,
    "tool_result": BLOCK | {
        "tool_use_id!": str, "content": (str, list), "is_error": bool, "toolset_name": str,
        "status": {"running", "completed", "failed"},
    },
}  # fmt: skip
_ALLOWED_IN = {
    "user": ("text", "tool_result", *MEDIA, "container_upload", "compaction"),
    "assistant": (
        "text", *THINKING, "tool_use", *SERVER_CALLS, *SERVER_RESULTS, "mcp_tool_listing", "compaction", "fallback",
    ),
    "system": ("text", "tool_addition", "tool_removal"),
    "tool_result": ("text", *MEDIA, "tool_reference", "browser_state"),
}  # fmt: skip
TOOL: Rules = {
    "name!": str, "type": str, "strict": bool, "cache_control": MARKER, "defer_loading": bool, "allowed_callers": [str],
}  # fmt: skip
_CUSTOM_TOOL = TOOL | {"input_schema!": dict, "description": str, "eager_input_streaming": bool, "input_examples": list}
_TOOL_NAME = "^[a-zA-Z0-9_-]{1,128}$"
_PROPERTY_NAME = "^[a-zA-Z0-9_.-]{1,64}$"


def check_shape(request: Json, *, counting: bool, known_head: bool = False, known_messages: int = 0) -> None:
    """`known_head` says that the same tools and system prompt have passed before; `known_messages`, how many have."""
    if request.get("thread"):  # The SDK's tool_runner understands this code, and resends the whole history.
        details = {"error_code": "thread_unsupported_request"}
        raise ApiError(str(Unsimulated("threads").error("thread")), details=details)
    check_fields("", request, _COUNT if counting else _CREATE)
    _check_settings(request)
    if not known_head:
        check_content("system", request.get("system"), ("text",))
        for i, tool in enumerate(request.get("tools") or []):
            check_tool(f"tools.{i}", tool)
    _check_messages(request["messages"], known_messages)


def _check_settings(request: Json) -> None:
    schema = ((request.get("output_config") or {}).get("format") or {}).get("schema")
    _check_schema("output_config.format.schema", schema)
    if has_open_object(schema):
        raise ApiError(
            "output_config.format.schema: For 'object' type, 'additionalProperties' must be explicitly set to false"
        )
    for i, sequence in enumerate(request.get("stop_sequences") or []):
        if not isinstance(sequence, str) or not sequence.strip():
            raise ApiError(f"stop_sequences.{i}: each stop sequence must be a string that contains non-whitespace")
    if (display := (request.get("thinking") or {}).get("display")) in ("updates", "titles"):
        raise Unsimulated(f"thinking shown as {display}").error("thinking.display")
    if (request.get("billing_policy") or {}).get("bill_to") == "user_profile":
        raise Unsimulated("user profiles").error("billing_policy.bill_to")
    if request.get("server_timeout_minutes") not in (None, *range(15, 61)):
        raise ApiError("server_timeout_minutes: Input should be from 15 to 60")


def _check_schema(path: str, schema: Any) -> None:
    if fault := first_fault(schema):
        raise ApiError(f"{path}: JSON schema is invalid: {fault}")


def _check_messages(messages: list[Any], known: int) -> None:
    index, offset, role = -1, 0, None  # a message's place once its neighbours of one role are merged
    for place, message in enumerate(messages):
        previous, role = role, message.get("role") if isinstance(message, dict) else None
        if role is None or role != previous:
            index, offset = index + 1, 0
        if place >= known:
            check_fields(f"messages.{index}", message, _SYSTEM_MESSAGE if role == "system" else _MESSAGE)
            check_content(f"messages.{index}.content", message.get("content"), _ALLOWED_IN[message["role"]], offset)
        offset += len(content) if isinstance(content := message.get("content"), list) else 1


def check_content(path: str, content: Any, allowed: tuple[str, ...], offset: int = 0) -> None:
    for i, block in enumerate(content if isinstance(content, list) else [], offset):
        here = f"{path}.{i}"
        if not isinstance(block, dict):
            raise ApiError(f"{here}: Input should be a valid dictionary")
        kind = block.get("type")
        if not isinstance(kind, str):
            raise ApiError(f"{here}.type: Field required")
        if kind not in allowed:
            known = any(kind in kinds for kinds in _ALLOWED_IN.values())
            problem = f"`{kind}` blocks are not allowed here" if known else f"there is no block type `{kind}`"
            raise ApiError(f"{here}: {problem}; expected one of: {', '.join(allowed)}")
        if kind in _BLOCKS:
            check_fields(here, block, _BLOCKS[kind])
        else:
            from . import built_in, media

            (media if kind in MEDIA else built_in).check_block(here, block)
        if kind == "text" and not block["text"]:
            raise ApiError(f"{here}: text content blocks must be non-empty")
        if kind == "tool_result":
            _check_result(here, block)


def _check_result(path: str, result: Json) -> None:
    if result.get("status") == "running":
        raise Unsimulated("calls that stay open").error(f"{path}.status")
    if result.get("status") and result.get("is_error") is not None:
        raise ApiError(f"{path}: `status` and `is_error` cannot be sent together")
    check_content(f"{path}.content", result.get("content"), _ALLOWED_IN["tool_result"])


def check_tool(path: str, tool: Any) -> None:
    check(path, tool, dict)
    if not is_custom(tool):
        from . import built_in

        return check(path, tool, built_in.TOOLS)
    check_fields(path, tool, _CUSTOM_TOOL)
    if not re.fullmatch(_TOOL_NAME, tool["name"]):
        raise ApiError(f"{path}.name: String should match pattern '{_TOOL_NAME}'")
    schema = tool["input_schema"]
    if schema.get("type") != "object":
        raise ApiError(f"{path}.input_schema.type: Input should be 'object'")
    for key, wanted in (("properties", dict), ("required", list)):
        check(f"{path}.input_schema.{key}", schema.get(key) or wanted(), wanted)
    _check_schema(f"{path}.input_schema", schema)
    for name in schema.get("properties") or {}:
        if not re.fullmatch(_PROPERTY_NAME, name):
            raise ApiError(
                f"{path}.input_schema.properties: Property keys should match pattern '{_PROPERTY_NAME}', "
                f"and {name!r} does not"
            )
