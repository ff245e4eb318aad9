"""Three ways to keep a history within a budget of tokens: trimming, clearing and compaction (lesson 07)."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from typing import Any

import anthropic

from ..agent.history import cleared, has_tag, tagged, without_thinking
from ..agent.layers import Layer, NoRoom

_Json = dict[str, Any]
_Size = Callable[["_History"], int]

_PREFIX = ("model", "system", "tools", "thinking")
_EARLIER, _REMINDER = "earlier_messages", "reminder"
_SUMMARISE = (
    "Summarise the conversation so far, for yourself: your summary will replace it. Keep what was done, what was "
    "found, with exact names and numbers, and what is left to do. Carry over all that any earlier summary holds. "
    "Be brief, use the language of the task, and reply with the summary alone."
)


@dataclass(frozen=True)
class _History:
    """A history taken apart where it is safe to cut. It has no thinking, which any edit would invalidate."""

    opening: list[_Json]  # ends with the task
    earlier: list[_Json]  # the block that stands for what was dropped
    latest: list[_Json]  # the user's latest words, if their exchange was dropped
    exchanges: list[list[_Json]]  # each is a reply of the model and whatever answered it
    reminder: str

    @classmethod
    def of(cls, messages: list[Any], reminder: str) -> "_History":
        turns = without_thinking(messages)
        first = next((i for i, turn in enumerate(turns) if turn["role"] == "user"), None)
        if first is None:
            raise NoRoom("The history is over its budget, and has no user message to keep as the task.")
        start, *rest = turns[first]["content"]
        task = [start, *takewhile(lambda block: not has_tag(block, _EARLIER, _REMINDER), rest)]
        added = rest[len(task) - 1 :]
        exchanges: list[list[_Json]] = []
        for turn in turns[first + 1 :]:
            if turn["role"] == "assistant" or not exchanges:
                exchanges.append([])
            exchanges[-1].append(turn)
        earlier = [block for block in added if has_tag(block, _EARLIER)]
        latest = [block for block in added if not has_tag(block, _EARLIER, _REMINDER)]
        return cls([*turns[:first], {"role": "user", "content": task}], earlier, latest, exchanges, reminder)

    def messages(self) -> list[Any]:
        reminder = [tagged(_REMINDER, self.reminder)] if self.reminder else []
        head = {"role": "user", "content": self.opening[-1]["content"] + self.earlier + self.latest + reminder}
        return [*self.opening[:-1], head, *chain(*self.exchanges)]

    def dropped(self, count: int) -> "_History":
        """Without its oldest exchanges."""
        if not count:
            return self
        gone, kept = self.exchanges[:count], self.exchanges[count:]
        latest = [] if _last_words(kept) else _last_words(gone) or self.latest
        earlier = self.earlier or [tagged(_EARLIER, "Dropped to save room.")]
        return replace(self, earlier=earlier, latest=latest, exchanges=kept)

    def cleared(self, count: int) -> "_History":
        """With a stub for each result of its oldest exchanges."""
        old = [cleared(turns) for turns in self.exchanges[:count]]
        return replace(self, exchanges=old + self.exchanges[count:])

    @property
    def old(self) -> int:
        """How many exchanges may go. The newest never does: the model has yet to read it."""
        return max(len(self.exchanges) - 1, 0)


class _Budget(Layer):
    def __init__(self, budget: int) -> None:
        if budget < 1:
            raise ValueError("The budget must be at least 1 token.")
        self.budget = budget

    def fit(self, client: anthropic.Anthropic, request: dict[str, Any], reminder: str = "") -> list[Any]:
        prefix = {key: request[key] for key in _PREFIX if key in request}

        def count(messages: list[Any]) -> int:  # the whole prompt, cached or not
            return client.messages.count_tokens(messages=messages, **prefix).input_tokens

        messages: list[Any] = request["messages"]
        if count(messages) <= self.budget:
            return messages
        history = _History.of(messages, reminder)
        return self._shorten(history, lambda each: count(each.messages()), client, prefix).messages()

    def _shorten(self, history: _History, size: _Size, client: anthropic.Anthropic, prefix: _Json) -> _History:
        raise NotImplementedError

    def _just_enough(self, cut: Callable[[int], _History], most: int, size: _Size) -> _History:
        """Frees half of the room that can be freed. Each edit costs the cache, so the next should be far off."""
        if (least := size(cut(most))) > self.budget:
            raise NoRoom(f"{type(self).__name__} can't get below {least} tokens, and the budget is {self.budget}.")
        return cut(bisect_left(range(most), True, key=lambda count: size(cut(count)) <= (least + self.budget) / 2))


class Trim(_Budget):
    """Drops the oldest exchanges when a request would take more than `budget` tokens."""

    def _shorten(self, history: _History, size: _Size, client: anthropic.Anthropic, prefix: _Json) -> _History:
        return self._just_enough(history.dropped, history.old, size)


class Clear(_Budget):
    """Blanks the oldest tool results when a request would take more than `budget` tokens. The calls stay."""

    def _shorten(self, history: _History, size: _Size, client: anthropic.Anthropic, prefix: _Json) -> _History:
        return self._just_enough(history.cleared, history.old, size)


class Compact(_Budget):
    """Has the model summarise all but the newest exchange when a request would take more than `budget` tokens."""

    def __init__(self, budget: int, *, max_tokens: int = 4096) -> None:
        super().__init__(budget)
        if max_tokens < 1:
            raise ValueError("max_tokens must be at least 1.")
        self._max_tokens = max_tokens

    def _shorten(self, history: _History, size: _Size, client: anthropic.Anthropic, prefix: _Json) -> _History:
        rest = history.dropped(history.old)
        self._require_room(size(replace(rest, earlier=[])))  # before paying for a summary
        if not history.old and not history.earlier:  # dropping the thinking was enough
            return history
        old = replace(history, exchanges=history.exchanges[: history.old], reminder="").messages()
        options: _Json = prefix | ({"tool_choice": {"type": "none"}} if prefix.get("tools") else {})
        ask: Any = {"role": "user", "content": _SUMMARISE}
        reply = client.messages.create(messages=[*old, ask], max_tokens=self._max_tokens, **options)
        summary = "".join(block.text for block in reply.content or [] if block.type == "text").strip()
        if reply.stop_reason != "end_turn":
            raise NoRoom(f"There is no summary: the reply ended with {reply.stop_reason}.")
        if not summary:
            raise NoRoom("There is no summary: the reply was empty.")
        compacted = replace(rest, earlier=[tagged(_EARLIER, summary)])
        self._require_room(size(compacted))
        return compacted

    def _require_room(self, tokens: int) -> None:
        if tokens > self.budget * 0.9:  # any fuller, and it would be paid for again on almost every step
            raise NoRoom(f"Compaction does not help: {tokens} tokens would stay, and the budget is {self.budget}.")


def _last_words(exchanges: list[list[_Json]]) -> list[_Json]:
    users = [turn["content"] for turn in chain(*exchanges) if turn["role"] == "user"]
    return next(filter(None, ([b for b in blocks if b["type"] != "tool_result"] for blocks in reversed(users))), [])
