"""What the server does to a history before the model reads it: clearing, compaction, and dropping stale thinking.

The client keeps its whole history, so signatures are checked against that, and only the model's view is edited.
"""

import base64
import json
import re
from dataclasses import replace

from .api import Simulator
from .blocks import THINKING, as_blocks, merged, of_type, text_in
from .fallbacks import iteration
from .fields import Kinds, Rules, check
from .prompt import Prompt
from .thinking import History, Unbound
from .usage import Meter
from .validate import validate
from .wire import COUNT_TOKENS, ApiError, Json, digest

CLEAR_TOOLS, CLEAR_THINKING, COMPACT = "clear_tool_uses_20250919", "clear_thinking_20251015", "compact_20260112"
_TOKENS: Rules = {"type!": {"input_tokens"}, "value!": int}
_EDITS = Kinds({
    CLEAR_TOOLS: {
        "trigger": {"type!": {"input_tokens", "tool_uses"}, "value!": int},
        "keep": {"type!": {"tool_uses"}, "value!": int},
        "clear_at_least": _TOKENS, "clear_tool_inputs": (bool, [str]), "exclude_tools": [str],
    },
    CLEAR_THINKING: {"keep": ({"all"}, Kinds(thinking_turns={"value!": int}, all={}))},
    COMPACT: {"trigger": _TOKENS, "instructions": str, "pause_after_compaction": bool},
})  # fmt: skip
_CLEAR_ABOVE, _COMPACT_ABOVE, _KEPT_USES, _KEPT_THINKING = 100_000, 150_000, 3, 1  # the API's defaults
_CLEARED = "[Cleared to save room.]"
_SUMMARISE = "Summarise the conversation so far."
_SUMMARY = "{task}\n\n<earlier_messages>\n{points}\n</earlier_messages>"
_PARTS = re.compile(r"(?s)(.+?)\n\n(<earlier_messages>\n.*)")


class Editor:
    """Answers one request. `_turns` is what the model is shown, and `_history` is what its thinking is bound to."""

    def __init__(self, simulator: Simulator, path: str, request: Json, api_key: str) -> None:
        self._simulator, self._path, self._request, self._api_key = simulator, path, request, api_key
        self._meter = Meter(simulator.count, validate(path, request))
        self._edits = _edits_of(request)
        self._dropped: list[Json] = []
        self._load(request["messages"])

    def answer(self, staged: str) -> Json:
        original = self._size(self._turns)
        applied = [done for edit in self._edits if edit["type"] != COMPACT and (done := self._clear(edit))]
        managed = self._request.get("context_management") is not None
        if self._path == COUNT_TOKENS:
            before = {"context_management": {"original_input_tokens": original}} if managed else {}
            return {"input_tokens": self._size(self._turns)} | before
        config = self._request.get("compaction") or self._due()
        message = self._compact(config, staged) if config else self._sample(self._request, self._turns, staged)
        if managed:
            message["context_management"] = {"applied_edits": applied}
        if _on_mismatch(self._request):
            message["input_transformations"] = self._dropped
        return message

    def _load(self, messages: list[Json]) -> None:
        """Starts from the newest summary, and verifies the thinking after it."""
        self._history, shown = History(self._request), []
        last_user = max((i for i, message in enumerate(messages) if message["role"] == "user"), default=0)
        blocks = [
            (i, j, block) for i, each in enumerate(messages) for j, block in enumerate(as_blocks(each.get("content")))
        ]
        start = max((n for n, (*_, block) in enumerate(blocks) if _is_summary(block)), default=0)
        for i, j, block in blocks[start:]:
            role, path = messages[i]["role"], f"messages.{i}.content.{j}"
            if block["type"] == "compaction":
                for turn in [*_summary_turns(block), *self._carried(block)]:
                    self._history.add(i, turn, self._meter.model)
                    shown.append(turn)
                continue
            try:
                self._history.add_block(path, role, block, self._meter.model)
            except Unbound:
                if _on_mismatch(self._request) != "drop_block":
                    raise
                self._dropped.append({"type": "thinking_dropped", "path": path, "reason": "prefix_binding_mismatch"})
                continue
            expired = messages[i].get("clear_at") == "next_user_message" and i < last_user and block["type"] == "text"
            if not expired:
                shown.append({"role": role, "content": [block]})
        self._turns = merged(shown)
        if not self._turns:
            raise ApiError("messages: at least one message with content is required")

    def _carried(self, block: Json) -> list[Json]:
        sealed = block.get("encrypted_content") or ""
        if not _is_summary(block) or not sealed.startswith("sim."):
            return []
        try:
            messages = json.loads(base64.b64decode(sealed.removeprefix("sim.")))
            validate(COUNT_TOKENS, {"model": self._request["model"], "messages": messages})
        except (ValueError, ApiError):
            raise ApiError("messages: Invalid `encrypted_content` in `compaction` block.") from None
        return merged(messages)

    def _size(self, turns: list[Json]) -> int:
        return self._meter.prompt(self._request | {"messages": turns})

    def _sample(self, request: Json, turns: list[Json], staged: str) -> Json:
        read = Prompt.of(request, self._meter).extended(turns, self._meter, verify=False)
        return self._simulator.sample(request, replace(read, history=self._history), self._meter, staged, self._api_key)

    def _clear(self, edit: Json) -> Json | None:
        """Applies an edit if it is due, and gives its entry in `applied_edits`."""
        size = self._size(self._turns)
        if edit["type"] == CLEAR_THINKING:
            counted, (turns, count) = "cleared_thinking_turns", _without_old_thinking(self._turns, edit)
        else:
            counted, (turns, count) = "cleared_tool_uses", _without_old_results(self._turns, edit, size)
        if not count:
            return None
        saved = max(size - self._size(turns), 0)
        if saved < _value(edit, "clear_at_least", 0):
            return None
        self._turns = turns
        return {"type": edit["type"], counted: count, "cleared_input_tokens": saved}

    def _due(self) -> Json | None:
        if of_type(self._request["messages"][-1].get("content"), "compaction"):
            return None  # a request that goes on from a pause after compaction
        size = self._size(self._turns)
        due = (
            edit for edit in self._edits if edit["type"] == COMPACT and size > _value(edit, "trigger", _COMPACT_ABOVE)
        )
        return next(due, None)

    def _compact(self, config: Json, staged: str) -> Json:
        """The policy writes the summary, as the model does on the API. The task goes before it, word for word."""
        asked = {"role": "user", "content": f"{_SUMMARISE} {config.get('instructions') or ''}".strip()}
        plain = {"tool_choice": {"type": "none"}, "output_config": None, "stop_sequences": None}
        request = self._request | plain | {"max_tokens": self._meter.model.max_output}
        written = self._sample(request, [*self._turns, asked], "ok")
        read = Prompt.of(request, self._meter).extended(self._turns, self._meter, verify=False)
        task = self._simulator.context(request, read.turns).task.partition("<earlier_messages>")[0].strip()
        summary = _SUMMARY.format(task=task, points=text_in(written["content"]))
        block: Json = {"type": "compaction", "content": summary}
        if len(self._turns) > 3 and of_type(self._turns[-1]["content"], "tool_result"):
            # A model would put what it needs from unread results in the summary. A policy can't, so they travel whole.
            calls = {"role": "assistant", "content": of_type(self._turns[-2]["content"], "tool_use")}
            block["encrypted_content"] = (
                "sim." + base64.b64encode(json.dumps([calls, self._turns[-1]]).encode()).decode()
            )
        if changes := [each for turn in self._turns for each in turn["content"] if "tool" in each]:
            block["tool_changes"] = changes
        if config["type"] == "summarize":
            block["signature"] = f"sim.{digest(summary)}"
        passes = [{key: value for key, value in iteration(written).items() if key != "model"} | {"type": "compaction"}]
        if config["type"] == "summarize" or config.get("pause_after_compaction"):
            usage = {key: 0 if key.endswith("_tokens") else value for key, value in written["usage"].items()}
            usage |= {"cache_creation": None, "iterations": passes}
            return written | {"content": [block], "stop_reason": "compaction", "stop_details": None, "usage": usage}
        self._load([{"role": "assistant", "content": [block]}])
        message = self._sample(self._request, self._turns, staged)
        usage = message["usage"] | {"iterations": [*passes, iteration(message)]}
        return message | {"content": [block, *message["content"]], "usage": usage}


def _edits_of(request: Json) -> list[Json]:
    edits: list[Json] = (request.get("context_management") or {}).get("edits") or []
    check("context_management.edits", edits, [_EDITS])
    if request.get("compaction") and request.get("context_management"):
        raise ApiError("compaction: cannot be combined with `context_management`")
    for i, edit in enumerate(edits):
        for key in ("trigger", "keep", "clear_at_least"):
            if _value(edit, key, 1) < (least := int(edit["type"] == CLEAR_THINKING or key == "trigger")):
                raise ApiError(f"context_management.edits.{i}.{key}.value: Input should be at least {least}")
    return edits


def _value(edit: Json, key: str, default: int) -> int:
    return int(edit[key].get("value", default)) if isinstance(edit.get(key), dict) else default


def _on_mismatch(request: Json) -> str | None:
    return ((request.get("thinking") or {}).get("block_binding") or {}).get("prefix_mismatch_behavior")


def _is_summary(block: Json) -> bool:
    return block["type"] == "compaction" and block.get("content") is not None


def _summary_turns(block: Json) -> list[Json]:
    """What a compaction block stands for. One with no content is a compaction that failed, and changes nothing."""
    if not _is_summary(block):
        return []
    if not (summary := block["content"]):
        raise ApiError("messages: the content of a `compaction` block cannot be empty")
    if (signature := block.get("signature") or "").startswith("sim.") and signature != f"sim.{digest(summary)}":
        raise ApiError("messages: Invalid `signature` in `compaction` block. Send the block back unchanged.")
    texts = parts.groups() if (parts := _PARTS.fullmatch(summary)) else [summary]
    changes = [{"role": "system", "content": block["tool_changes"]}] if block.get("tool_changes") else []
    return [{"role": "user", "content": [{"type": "text", "text": text} for text in texts]}, *changes]


def _without_old_results(turns: list[Json], edit: Json, size: int) -> tuple[list[Json], int]:
    calls = [(i, call) for i, turn in enumerate(turns) for call in of_type(turn["content"], "tool_use")]
    by_uses = (edit.get("trigger") or {}).get("type") == "tool_uses"
    if (len(calls) if by_uses else size) <= _value(edit, "trigger", _CLEAR_ABOVE):
        return turns, 0
    calls = [(i, call) for i, call in calls if call["name"] not in (edit.get("exclude_tools") or [])]
    old = {(i, call["id"]) for i, call in calls[: max(len(calls) - _value(edit, "keep", _KEPT_USES), 0)]}
    inputs = edit.get("clear_tool_inputs") or []

    def cleared(i: int, block: Json) -> Json:
        if block["type"] == "tool_result" and (i - 1, block["tool_use_id"]) in old:
            return block | {"content": _CLEARED}
        if block["type"] == "tool_use" and (i, block["id"]) in old and (inputs is True or block["name"] in inputs):
            return block | {"input": {}}
        return block

    return [turn | {"content": [cleared(i, each) for each in turn["content"]]} for i, turn in enumerate(turns)], len(
        old
    )


def _without_old_thinking(turns: list[Json], edit: Json) -> tuple[list[Json], int]:
    if edit.get("keep") in ("all", {"type": "all"}):
        return turns, 0
    thinking = [i for i, turn in enumerate(turns) if any(block["type"] in THINKING for block in turn["content"])]
    old = set(thinking[: -_value(edit, "keep", _KEPT_THINKING)])
    return [
        turn | {"content": [block for block in turn["content"] if block["type"] not in THINKING]} if i in old else turn
        for i, turn in enumerate(turns)
    ], len(old)
