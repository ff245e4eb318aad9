"""The agent loop (lesson 01), with a name for every way out of it (lesson 03)."""

import inspect
import math
import time
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

import anthropic
from anthropic.types import Message

from ..language import tr
from ..models import model_id
from ..tools.awaiting import awaited, awaiting_loop, find_awaiting_loop, running_loop
from ..tools.tool import Toolbox
from . import request_fields
from .context_window import ContextWindow
from .deadline import Overdue, in_time
from .guards import DEFAULT_GUARDS, Guard
from .history import (
    answered,
    blocks_of,
    encodable,
    kept,
    open_server_calls,
    text_in,
    without_open_server_calls,
    without_thinking,
)
from .hooks import Approver, Hook, require_call
from .layers import Layer, NoRoom
from .retries import MOST_ROOM, OnText, ask
from .run import Run, Wall
from .saving import Saved, Saver
from .scope import DEADLINE, Scope, caller
from .tool_calls import act

_MOST_CUTS = 3
_MOST_PAUSES = 10


class Agent:
    """Run inside another agent's tool, it is a spoke: the other's budget, deadline and hooks hold for it too."""

    def __init__(
        self,
        client: anthropic.Anthropic,
        *,
        tools: Iterable[Any] = (),
        system: str | None = None,
        model: str | None = None,
        name: str = "",
        request: dict[str, Any] | None = None,
        output: Any = None,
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
        if inspect.iscoroutinefunction(client.close):
            raise TypeError(
                tr("Agent takes a plain client, such as Anthropic(), even in async code. Tools may be async.")
            )
        if min(max_steps, max_tokens, max_result_chars) < 1:
            raise ValueError(tr("max_steps, max_tokens and max_result_chars must be at least 1."))
        if None in (max_dollars, max_seconds) or not (max_dollars >= 0 and max_seconds >= 0):
            raise ValueError(tr("max_dollars and max_seconds take a number from 0 up. For no limit, pass math.inf."))
        if not isinstance(system, str | None):
            raise TypeError(tr("The system prompt must be a string, not {system!r:.80}.", system=system))
        self._fields, self._output = request_fields.checked(client, request or {}, output), output
        self._client, self._once = client, request_fields.endpoint(client.with_options(max_retries=0), self._fields)
        self._memory, self._hooks, self._event_loop = list(memory), tuple(hooks), running_loop()
        self._tools = Toolbox([*tools, *(each for layer in self._memory for each in layer.tools())])
        for hook in self._hooks:
            if not isinstance(hook, Hook):
                raise TypeError(tr("Wrap each hook's function in PreToolUse(...) or PostToolUse(...)."))
            hook.require_tools(self._tools.reachable())
        self._guards = None if guards is None else tuple(guards)
        for guard in self._guards or ():
            require_call(guard, "guard", "run")
        if approve is not None:
            require_call(approve, "approve", "call", "question")
        self._system, self._model, self._name = system, model or model_id("balanced"), name
        self._approve, self._on_alarm, self._on_text, self._clock = approve, on_alarm, on_text, clock
        self._cache: dict[str, Any] = {"cache_control": {"type": "ephemeral"}} if cache else {}
        self._max_steps, self._max_tokens, self._max_result_chars = max_steps, max_tokens, max_result_chars
        self._max_dollars, self._max_seconds = max_dollars, max_seconds

    def run(self, task: str | list[Any], *, conversation: Saved | Run | list[Any] | None = None) -> Run:
        """Work on a task, after an earlier run or history if one is given. A saved one is written as work goes on."""
        if not (task.strip() if isinstance(task, str) else task):
            raise ValueError(tr("The task is empty."))
        if not isinstance(conversation, Saved | Run | list | tuple | None):
            raise TypeError(tr("conversation takes a Run, a list of messages, or Conversation(path)."))
        return self._work(self._start([] if conversation is None else conversation, task))

    def resume(self, conversation: Saved | Run) -> Run:
        """Go on from where a conversation or a run stopped, with fresh limits. None of its calls is run again."""
        if not (messages := conversation.messages):
            raise ValueError(tr("There is nothing to resume: no history is saved."))
        paused = isinstance(conversation, Run) and conversation.status not in ("done", "no_output")
        text = text_in(blocks_of(messages[-1])) if messages[-1]["role"] == "assistant" else ""
        if paused or not text or open_server_calls(messages[-1:]):
            return self._work(self._start(conversation))
        run = Run(text=text, messages=messages)
        run.status, run.reason = self._ending(run)
        return run

    def _loop(self, scope: Scope) -> None:
        run, window = scope.run, ContextWindow(self._client, self._memory, self._fields, scope)
        room, cuts, pauses = self._max_tokens, 0, 0
        begun = ""  # the text of paused replies, which the next one goes on from
        while run.steps < self._max_steps:
            window.fit(room)
            scope.saver.save()
            reply = self._ask(scope, window, room)
            blocks = kept(reply)
            calls = [block for block in blocks if block["type"] == "tool_use"]
            run.text = begun + text_in(blocks) or ("" if reply.stop_reason == "end_turn" else run.text)
            said = [{"role": "assistant", "content": blocks}] if blocks else []
            match reply.stop_reason:
                case "end_turn" if not calls:
                    run.messages += said
                    return scope.stop(*self._ending(run))
                case "tool_use" if calls:
                    run.messages += said
                    act(calls, self._tools, self._max_result_chars, scope)
                    _watch(scope)
                    cuts, pauses, begun = 0, 0, ""
                case "max_tokens" if cuts < _MOST_CUTS and room < MOST_ROOM:  # a cut call is never run or kept
                    room, cuts = min(room * 2, MOST_ROOM), cuts + 1
                case "pause_turn" | "compaction" if pauses < _MOST_PAUSES and not calls:
                    run.messages += said
                    pauses, begun = pauses + 1, begun + text_in(blocks)
                case "end_turn" | "tool_use" | "done" | "running" | "" | None:
                    raise Wall("bad_reply", f"The reply does not match its stop_reason, {reply.stop_reason}.")
                case other:
                    details = reply.stop_details and reply.stop_details.explanation
                    raise Wall(other, f"The reply ended with {other}. {details or ''}".strip())
        raise Wall("step_limit", f"The work was unfinished after {run.steps} steps, the limit.")

    def _ask(self, scope: Scope, window: ContextWindow, room: int) -> Message:
        run = scope.run
        fields = self._cache | scope.fields | self._fields
        request = run._prefix | fields | {"messages": run.messages, "max_tokens": room}
        try:
            reply, usage = ask(self._once, request, window.size, scope, self._on_text)
        except anthropic.APIStatusError as error:
            if error.status_code != 413 and "prompt is too long" not in error.message:
                raise
            if run.steps == self._max_steps or not window.clear():
                raise NoRoom(f"The history does not fit the model's window: {error.message}") from None
            return self._ask(scope, window, room)
        scope.check_running()
        window.note(usage)
        if reply.container:  # the server's code execution keeps its files there
            scope.fields["container"] = reply.container.id
        return reply

    def _ending(self, run: Run) -> tuple[str, str]:
        if self._output is not None:
            run.output, problem = request_fields.typed(self._output, run.messages[-1])
            if problem:
                return "no_output", f"The answer does not fit the type. {problem}"
        return "done", "The model finished its answer."

    def _start(self, earlier: Saved | Run | list[Any], task: str | list[Any] = "") -> Scope:
        system = "\n\n".join(filter(None, [self._system, *(layer.prompt() for layer in self._memory)]))
        bound = encodable({k: v for k, v in {"system": system, "tools": self._tools.schemas}.items() if v})
        run = Run(name=self._name, model=self._model, _prefix={"model": self._model} | bound)
        if isinstance(earlier, Saved):
            history = earlier.load(**bound)
        elif isinstance(earlier, Run) and earlier._prefix == run._prefix:
            history = deepcopy(earlier.messages)
        else:  # its thinking may be bound to another prompt or other tools
            history = answered(without_thinking(earlier.messages if isinstance(earlier, Run) else earlier))
        if task:
            history = [*without_open_server_calls(history), {"role": "user", "content": task}]
        run.messages = encodable(history)
        parent, call = caller.get() or (None, (0, 0))
        guards, approve, on_alarm, clock = self._guards, self._approve, self._on_alarm, self._clock
        if parent:
            guards = parent.guards if guards is None else guards
            approve, on_alarm, clock = approve or parent.approve, on_alarm or parent.on_alarm, parent.clock
            parent.adopt(run, call)
        hooks = dict(parent.hooks if parent else {})  # a spoke's own `approve` does not overrule its hub's
        hooks |= {hook: hooks.get(hook) or approve for hook in (*hooks, *self._hooks)}
        run.started, saver = clock(), Saver(run, earlier if isinstance(earlier, Saved) else None, bound)
        guards = DEFAULT_GUARDS if guards is None else guards
        return Scope(run, saver, parent, guards, hooks, approve, on_alarm, clock, self._max_dollars, self._max_seconds)

    def _work(self, scope: Scope) -> Run:
        token = awaiting_loop.set(awaiting_loop.get() or find_awaiting_loop(self._event_loop))
        try:
            if not awaiting_loop.get() and any(each.needs_loop for each in self._tools.values()):
                raise TypeError(
                    tr("MCP's tools need a free event loop: await anyio.to_thread.run_sync(agent.run, task)")
                )
            scope.saver.save()
            in_time(lambda: self._loop(scope), scope.seconds_left)
        except Overdue:
            scope.stop(*DEADLINE)
            scope.run.messages = answered(scope.run.messages)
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
            awaiting_loop.reset(token)
        scope.saver.save(last=True)
        return scope.run


def _watch(scope: Scope) -> None:
    """An alarm goes to the owner, and to the model, after the results that it is about to read."""
    run = scope.run
    for alarm in [alarm for guard in scope.guards if (alarm := awaited(guard(run)))]:
        if isinstance(alarm, Wall):  # returned, and not raised
            raise alarm
        blocks = run.messages[-1]["content"]
        if open_server_calls(run.messages[-2:]):  # then the API takes nothing but results
            blocks[-1]["content"] = blocks_of(blocks[-1])
            blocks = blocks[-1]["content"]
        blocks.append({"type": "text", "text": encodable(f"Alarm: {alarm}")})
        scope.saver.save()
        scope.alarm(alarm)
