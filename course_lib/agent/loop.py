"""The agent loop (lesson 01), with a name for every way out of it (lesson 03)."""

import math
import time
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

import anthropic
from anthropic.types import Message

from ..models import model_id
from .context_window import Room
from .guards import DEFAULT_GUARDS, Guard
from .history import Saved, answered, final_answer, kept, text_in, without_thinking
from .hooks import Approver, Hook
from .layers import Layer, NoRoom
from .retries import OnText, ask
from .run import Run, Wall
from .scope import Scope, caller
from .tool_calls import act
from .tools import Toolbox

_MOST_ROOM = 21_000  # the SDK refuses a larger max_tokens without streaming
_MOST_CUTS = 3
_MOST_PAUSES = 10


class Agent:
    """Run inside another agent's tool, it is a spoke: the other's budget, deadline and hooks hold for it too."""

    def __init__(
        self,
        client: anthropic.Anthropic,
        *,
        tools: Iterable[Callable[..., Any]] = (),
        system: str | None = None,
        model: str | None = None,
        name: str = "",
        memory: Iterable[Layer] = (),
        guards: Iterable[Guard] | None = None,
        hooks: Iterable[Hook] = (),
        approve: Approver | None = None,
        on_alarm: Callable[[str], object] | None = None,
        on_text: OnText | None = None,
        cache: bool = False,
        max_steps: int = 100,
        max_dollars: float = 20,
        max_seconds: float = math.inf,
        max_tokens: int = 4096,
        max_result_chars: int = 20_000,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        if min(max_steps, max_tokens, max_result_chars) < 1:
            raise ValueError("max_steps, max_tokens and max_result_chars must be at least 1.")
        if not (max_dollars >= 0 and max_seconds >= 0):
            raise ValueError("max_dollars and max_seconds can't be below 0. For no limit, pass math.inf.")
        self._client, self._once = client, client.with_options(max_retries=0)
        self._memory, self._hooks = list(memory), tuple(hooks)
        if not all(isinstance(hook, Hook) for hook in self._hooks):
            raise TypeError("Wrap each hook's function in PreToolUse(...) or PostToolUse(...).")
        self._tools = Toolbox([*tools, *(each for layer in self._memory for each in layer.tools())], max_result_chars)
        self._system, self._model, self._name = system, model or model_id("balanced"), name
        self._guards = None if guards is None else tuple(guards)
        self._approve, self._on_alarm, self._on_text, self._clock = approve, on_alarm, on_text, clock
        self._options: dict[str, Any] = {"cache_control": {"type": "ephemeral"}} if cache else {}
        self._max_steps, self._max_tokens = max_steps, max_tokens
        self._max_dollars, self._max_seconds = max_dollars, max_seconds

    def run(self, task: str, *, conversation: Saved | Run | list[Any] | None = None) -> Run:
        """Work on a task, after an earlier run or history if one is given. A saved one is written as work goes on."""
        if not task.strip():
            raise ValueError("The task is empty.")
        _, work = self._prepare([] if conversation is None else conversation, [{"role": "user", "content": task}])
        return work()

    def resume(self, conversation: Saved | Run) -> Run:
        """Go on from where a conversation or a run stopped, with fresh limits. None of its calls is run again."""
        if not (messages := conversation.messages):
            raise ValueError("There is nothing to resume: no history is saved.")
        finished = not isinstance(conversation, Run) or conversation.status == "done"
        if finished and (answer := final_answer(messages[-1])) is not None:
            return Run("done", answer, "The model had already finished its answer.", messages=messages)
        _, work = self._prepare(conversation, [])
        return work()

    def _loop(self, scope: Scope, save: Callable[[], None]) -> None:
        run, context = scope.run, Room(self._client, self._memory, scope)
        room, cuts, pauses = self._max_tokens, 0, 0
        while run.steps < self._max_steps:
            context.fit(room)
            save()
            reply = self._ask(scope, context, room)
            blocks = kept(reply)
            calls = [block for block in blocks if block["type"] == "tool_use"]
            run.text = text_in(blocks) or ("" if reply.stop_reason == "end_turn" else run.text)
            said = [{"role": "assistant", "content": blocks}] if blocks else []
            match reply.stop_reason:
                case "end_turn" if not calls:
                    run.messages += said
                    return scope.stop("done", "The model finished its answer.")
                case "tool_use" if calls:
                    run.messages += said
                    act(calls, self._tools, scope, save)
                    _watch(scope)
                    cuts = pauses = 0
                case "max_tokens" if cuts < _MOST_CUTS and room < _MOST_ROOM:  # a cut call is never run or kept
                    room, cuts = min(room * 2, _MOST_ROOM), cuts + 1
                case "pause_turn" if pauses < _MOST_PAUSES and not calls:
                    run.messages += said
                    pauses += 1
                case "end_turn" | "tool_use" | "done" | "running" | "" | None:
                    raise Wall("bad_reply", f"The reply does not match its stop_reason, {reply.stop_reason}.")
                case other:
                    details = reply.stop_details and reply.stop_details.explanation
                    raise Wall(other, f"The reply ended with {other}. {details or ''}".strip())
        raise Wall("step_limit", f"The work was unfinished after {run.steps} steps, the limit.")

    def _ask(self, scope: Scope, context: Room, room: int) -> Message:
        run = scope.run
        request = run._prefix | self._options | {"messages": run.messages, "max_tokens": room}
        try:
            with scope.reserving(run.model, context.size, room):
                run.steps += 1
                reply = ask(self._once, request, scope, self._on_text)
                usage = reply.usage.to_dict() if reply.usage else {}
                scope.charge(run.model, usage)
        except anthropic.APIStatusError as error:
            if error.status_code != 413 and "prompt is too long" not in error.message:
                raise
            if run.steps == self._max_steps or not context.clear():
                raise NoRoom(f"The history does not fit the model's window: {error.message}") from None
            return self._ask(scope, context, room)
        context.note(usage)
        return reply

    def _prepare(self, earlier: Saved | Run | list[Any], new: list[Any]) -> tuple[Scope, Callable[[], Run]]:
        """The scope of a new run, and the function that carries the run out."""
        system = "\n\n".join(filter(None, [self._system, *(layer.prompt() for layer in self._memory)]))
        bound: dict[str, Any] = {k: v for k, v in {"system": system, "tools": self._tools.schemas}.items() if v}
        run = Run(name=self._name, model=self._model, _prefix={"model": self._model} | bound)
        if isinstance(earlier, Saved):
            run.messages = earlier.load(**bound) + new
        elif isinstance(earlier, Run) and earlier._prefix == run._prefix:
            run.messages = deepcopy(earlier.messages) + new
        else:  # its thinking may be bound to another prompt or other tools
            run.messages = answered(without_thinking(earlier.messages if isinstance(earlier, Run) else earlier)) + new

        def save() -> None:
            if isinstance(earlier, Saved):
                earlier.save(run.messages, **bound)

        scope = self._scope(run)
        return scope, lambda: self._finish(scope, save)

    def _finish(self, scope: Scope, save: Callable[[], None]) -> Run:
        try:
            save()
            self._loop(scope, save)
        except Wall as wall:
            scope.stop(wall.status, str(wall))
        except NoRoom as error:
            scope.stop("no_room", str(error))
        except anthropic.APIError as error:
            scope.stop("api_error", f"The request failed: {error.message}")
        except KeyboardInterrupt:
            scope.stop("interrupted", "The run was interrupted.")
            if scope.parent:  # the person meant to stop the hub too
                raise
        finally:
            scope.stop("crashed", "The run ended with an exception.")
        save()
        return scope.run

    def _scope(self, run: Run) -> Scope:
        parent, call = caller.get() or (None, (0, 0))
        guards, hooks, approve, on_alarm, clock = self._guards, self._hooks, self._approve, self._on_alarm, self._clock
        if parent:
            guards = parent.guards if guards is None else guards
            hooks = tuple(dict.fromkeys(parent.hooks + hooks))
            approve, on_alarm, clock = approve or parent.approve, on_alarm or parent.on_alarm, parent.clock
            parent.adopt(run, call)
        run.started = clock()
        guards = DEFAULT_GUARDS if guards is None else guards
        return Scope(run, parent, guards, hooks, approve, on_alarm, clock, self._max_dollars, self._max_seconds)


def _watch(scope: Scope) -> None:
    """An alarm goes to the owner, and to the model, after the results that it is about to read."""
    run = scope.run
    for alarm in [alarm for guard in scope.guards if (alarm := guard(run))]:
        run.alarms.append(alarm)
        run.messages[-1]["content"].append({"type": "text", "text": f"Alarm: {alarm}"})
        if scope.on_alarm:
            scope.on_alarm(alarm)
