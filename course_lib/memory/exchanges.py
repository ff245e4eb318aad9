"""A history taken apart where it is safe to cut, for the layers that shorten it."""

from dataclasses import dataclass, replace
from itertools import chain, pairwise, takewhile
from typing import Any

from ..agent.history import blocks_of, cleared, has_tag, tagged, without_thinking
from ..agent.layers import NoRoom

_Json = dict[str, Any]

EARLIER, _REMINDER = "earlier_messages", "reminder"


@dataclass(frozen=True)
class History:
    """It has no thinking, which any edit would invalidate."""

    opening: list[_Json]  # ends with the task
    earlier: list[_Json]  # the block that stands for what was dropped
    latest: list[_Json]  # what the user is still waiting on, if its exchange was dropped
    exchanges: list[list[_Json]]  # each is a reply and what answered it, up to the results of its server calls
    reminder: str

    @classmethod
    def of(cls, messages: list[Any], reminder: str) -> "History":
        turns = _turns(messages)
        first = next((i for i, turn in enumerate(turns) if turn["role"] == "user"), None)
        if first is None:
            raise NoRoom("The history is over its budget, and has no user message to keep as the task.")
        start, *rest = turns[first]["content"]
        task = [start, *takewhile(lambda block: not has_tag(block, EARLIER, _REMINDER), rest)]
        added = rest[len(task) - 1 :]
        exchanges = _exchanges(turns[first + 1 :])
        earlier = [block for block in added if has_tag(block, EARLIER)]
        latest = [block for block in added if not has_tag(block, EARLIER, _REMINDER)]
        return cls([*turns[:first], {"role": "user", "content": task}], earlier, latest, exchanges, reminder)

    def messages(self) -> list[Any]:
        reminder = [tagged(_REMINDER, self.reminder)] if self.reminder else []
        head = {"role": "user", "content": self.opening[-1]["content"] + self.earlier + self.latest + reminder}
        return [*self.opening[:-1], head, *chain(*self.exchanges)]

    def dropped(self, count: int) -> "History":
        """Without its oldest exchanges."""
        if not count:
            return self
        gone, kept = self.exchanges[:count], self.exchanges[count:]
        latest = _awaited(self.latest, list(chain(*gone)), list(chain(*kept)))
        earlier = self.earlier or [tagged(EARLIER, "Dropped to save room.")]
        return replace(self, earlier=earlier, latest=latest, exchanges=kept)

    def cleared(self, count: int) -> "History":
        """With a stub for each result of its oldest exchanges."""
        old = [cleared(turns) for turns in self.exchanges[:count]]
        return replace(self, exchanges=old + self.exchanges[count:])

    @property
    def old(self) -> int:
        """How many exchanges may go. The newest never does: the model has yet to read it."""
        return max(len(self.exchanges) - 1, 0)


def _turns(messages: list[Any]) -> list[_Json]:
    """Neighbours of one role are merged, but a new task is not put beside results, where it might pass for an alarm."""
    turns: list[_Json] = []
    for turn in chain.from_iterable(without_thinking([message]) for message in messages):
        apart = turns and blocks_of(turns[-1], "tool_result") and not blocks_of(turn, "tool_result")
        if turns and turns[-1]["role"] == turn["role"] and not apart:
            turns[-1]["content"] += turn["content"]
        else:
            turns.append(turn)
    return turns


def _exchanges(turns: list[_Json]) -> list[list[_Json]]:
    """A server's call may get its result some replies later, and the history can't be cut between the two."""
    starts: list[int] = []
    made_at: dict[str, int] = {}
    for place, turn in enumerate(turns):
        if turn["role"] == "assistant" or not starts:
            starts.append(place)
        for block in turn["content"]:
            if block["type"].endswith("tool_use"):
                made_at[block["id"]] = place
            call = block.get("tool_use_id") or (block.get("caller") or {}).get("tool_id")
            while starts[-1] > made_at.get(call or "", place):
                starts.pop()
    return [turns[start:end] for start, end in pairwise([*starts, len(turns)])]


def _awaited(words: list[_Json], gone: list[_Json], kept: list[_Json]) -> list[_Json]:
    """Of `words` and the user's words in `gone`, those that no finished answer and new request have followed.

    So "Go on" after a stop does not take the task's place. If many pile up, those in the middle go.
    """
    finished = False
    for place, turn in enumerate([*gone, *kept]):
        if turn["role"] == "assistant":
            finished = turn["content"][-1]["type"] == "text" and not blocks_of(turn, "tool_use")
        elif turn["role"] == "user":
            said = [block for block in turn["content"] if block["type"] != "tool_result"]
            if blocks_of(turn, "tool_result"):
                said = [block for block in said if not _is_alarm(block)]
            if finished and not all(map(_is_alarm, said)):
                words = []
            if said and place < len(gone):
                older = [block for block in words if block not in said]
                words = older[:3] + older[3:][-2:] + said
    return words


def _is_alarm(block: _Json) -> bool:
    return bool(block["type"] == "text" and block["text"].startswith("Alarm: "))
