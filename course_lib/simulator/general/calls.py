"""The calls of one task: those that the history already answers, their retries, and those still to be made."""

from collections import defaultdict, deque

from ..blocks import of_type
from ..context import Call, Context
from ..wire import Json, compact
from . import results
from .tools import Tool

_ATTEMPTS = 3
_TURNS_RECALLED = 20


class Waiting(Exception):
    """The next step needs results that have not come yet."""


class Unsure(Exception):
    """A clause can't be carried out. The message tells the student why."""


class Calls:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.pending: list[Call] = []
        self.done: list[Call] = []
        self.corrected: list[Call] = []
        self.steps: list[list[Call]] = []  # the calls that "it" may point at, a list for each step, the newest last
        self.recent: Call | None = None  # the call that "And in Paris?" goes on from
        since = sum(len(of_type(turn["content"], "tool_use")) for turn in context.turns[context.task_index :])
        start = len(context.calls) - since
        self._answered: dict[str, deque[Call]] = defaultdict(deque)
        for call in context.calls[start:]:
            self._answered[_key(call)].append(call)
        self._recall(start)

    def _recall(self, end: int) -> None:
        context, adjacent = self.context, True
        for turn in reversed(context.turns[max(context.task_index - _TURNS_RECALLED, 0) : context.task_index]):
            if count := len(of_type(turn["content"], "tool_use")):
                calls = context.calls[end - count : end]
                self.steps.insert(0, [each for each in calls if each.name == calls[-1].name])
                self.recent = self.recent or (calls[-1] if adjacent else None)
                end -= count
            adjacent &= turn["role"] != "user" or bool(of_type(turn["content"], "tool_result"))

    def wait(self) -> None:
        if self.pending:
            raise Waiting

    def make(self, tool: Tool, arguments: Json) -> Call:
        """The call with its final result, after any retries. One that has yet to be made is noted as pending."""
        call, writes = Call(tool.name, arguments), tool.effect == "writes"
        for attempt in range(1, _ATTEMPTS + 1):
            if not self._answered[_key(call)] and (summarised := self._summarised(call)):
                call = summarised
                break
            if not self._answered[_key(call)]:
                self.pending.append(call)
                return call
            call = self._answered[_key(call)].popleft()
            if attempt == _ATTEMPTS or not results.went_wrong(call):
                break
            if results.is_passing(call, writes=writes):
                call = Call(call.name, call.input)
            elif call.input == arguments and not tool.delegates and (better := results.corrected(call, tool)):
                self.corrected.append(call)
                call = Call(call.name, better)
            else:
                break
        self.done.append(call)
        return call

    def _summarised(self, call: Call) -> Call | None:
        """The call as a summary of dropped messages has it, with the first line of its result."""
        arguments = ", ".join(f"{key}={value if len(str(value)) <= 20 else '…'}" for key, value in call.input.items())
        _, found, rest = self.context.task.rpartition(f"• {call.name}({arguments}) → ")
        return Call(call.name, call.input, rest.partition("\n")[0]) if found else None

    def note_step(self, calls: list[Call]) -> None:
        if calls:
            self.steps.append(calls)
            self.recent = calls[-1]


def shown(call: Call) -> str:
    return f"{call.name}({', '.join(f'{key}={compact(value)}' for key, value in call.input.items())})"


def _key(call: Call) -> str:
    return compact([call.name, sorted(call.input.items())])
