"""Three ways to keep a history within a budget of tokens: trimming, clearing and compaction (lesson 07)."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import anthropic

from ..agent.history import tagged
from ..agent.layers import Layer, NoRoom
from ..language import tr
from .exchanges import EARLIER, History

_Json = dict[str, Any]
_Size = Callable[[History], int]

_BETA = {"betas", "context_management", "mcp_servers"}
_COUNTED = {"model", "system", "tools", "thinking", "tool_choice", "output_config", "extra_headers", "workspace_id"}
# These would shape a summary or cut it short. The rest, such as where it may be processed, hold for it too.
_NOT_FOR_SUMMARY = {
    *("messages", "max_tokens", "stream", "cache_control", "tool_choice", "stop_sequences", "output_format"),
    *("context_management", "compaction", "resumption", "thread"),
}
_SUMMARISE = (
    "Summarise the conversation so far, for yourself: your summary will replace it. Keep what was done, what was "
    "found, with exact names and numbers, and what is left to do. Carry over all that any earlier summary holds. "
    "Be brief, use the language of the task, and reply with the summary alone."
)


class _Budget(Layer):
    def __init__(self, budget: int) -> None:
        if budget < 1:
            raise ValueError(tr("The budget must be at least 1 token."))
        self.budget = budget

    def fit(self, client: anthropic.Anthropic, request: dict[str, Any], reminder: str = "") -> list[Any]:
        # `Agent` may pass the client's beta half already.
        api = (getattr(client, "beta", client) if _BETA & request.keys() else client).messages
        counted = {key: value for key, value in request.items() if key in _COUNTED | _BETA}

        def count(messages: list[Any]) -> int:  # the whole prompt, cached or not
            return int(api.count_tokens(messages=messages, **counted).input_tokens)

        messages: list[Any] = request["messages"]
        if count(messages) <= self.budget:
            return messages
        history = History.of(messages, reminder)
        return self._shorten(history, lambda each: count(each.messages()), api, request).messages()

    def _shorten(self, history: History, size: _Size, api: Any, request: _Json) -> History:
        raise NotImplementedError

    def _just_enough(self, cut: Callable[[int], History], most: int, size: _Size) -> History:
        """Frees half of the room that can be freed. Each edit costs the cache, so the next should be far off."""
        if (least := size(cut(most))) > self.budget:
            raise NoRoom(f"{type(self).__name__} can't get below {least} tokens, and the budget is {self.budget}.")
        return cut(bisect_left(range(most), True, key=lambda count: size(cut(count)) <= (least + self.budget) / 2))


class Trim(_Budget):
    """Drops the oldest exchanges when a request would take more than `budget` tokens."""

    def _shorten(self, history: History, size: _Size, api: Any, request: _Json) -> History:
        return self._just_enough(history.dropped, history.old, size)


class Clear(_Budget):
    """Blanks the oldest tool results when a request would take more than `budget` tokens. The calls stay."""

    def _shorten(self, history: History, size: _Size, api: Any, request: _Json) -> History:
        return self._just_enough(history.cleared, history.old, size)


class Compact(_Budget):
    """Has the model summarise all but the newest exchange when a request would take more than `budget` tokens."""

    def __init__(self, budget: int, *, max_tokens: int = 4096) -> None:
        super().__init__(budget)
        if max_tokens < 1:
            raise ValueError(tr("max_tokens must be at least 1."))
        self._max_tokens = max_tokens

    def _shorten(self, history: History, size: _Size, api: Any, request: _Json) -> History:
        rest = history.dropped(history.old)
        self._require_room(size(replace(rest, earlier=[])))  # before paying for a summary
        if not history.old and not history.earlier:  # dropping the thinking was enough
            return history
        old = replace(history, exchanges=history.exchanges[: history.old], reminder="").messages()
        ask: Any = {"role": "user", "content": _SUMMARISE}
        reply = api.create(messages=[*old, ask], max_tokens=self._max_tokens, **_for_summary(request))
        summary = "".join(block.text for block in reply.content or [] if block.type == "text").strip()
        if reply.stop_reason != "end_turn":
            raise NoRoom(f"There is no summary: the reply ended with {reply.stop_reason}.")
        if not summary:
            raise NoRoom("There is no summary: the reply was empty.")
        compacted = replace(rest, earlier=[tagged(EARLIER, summary)])
        self._require_room(size(compacted))
        return compacted

    def _require_room(self, tokens: int) -> None:
        if tokens > self.budget * 0.9:  # any fuller, and it would be paid for again on almost every step
            raise NoRoom(f"Compaction does not help: {tokens} tokens would stay, and the budget is {self.budget}.")


def _for_summary(request: _Json) -> _Json:
    options = {key: value for key, value in request.items() if key not in _NOT_FOR_SUMMARY}
    if options.get("tools"):
        options["tool_choice"] = {"type": "none"}
    if config := options.pop("output_config", None):
        options |= {"output_config": {"effort": config["effort"]}} if "effort" in config else {}
    if "budget_tokens" in (options.get("thinking") or {}):  # it may be more than a summary's whole max_tokens
        del options["thinking"]
    return options
