"""Answering all the calls of one reply, through the hooks, and side by side where the tools allow it."""

from collections.abc import Callable
from concurrent.futures import wait
from contextlib import ExitStack
from functools import partial
from itertools import groupby
from typing import Any

from .hooks import ToolCall, objection, reviewed
from .run import Outcome
from .scope import Scope, caller, in_thread
from .tools import UNKNOWN, Toolbox, ToolError, result


def act(calls: list[Any], tools: Toolbox, scope: Scope, save: Callable[[], None]) -> None:
    """The message with the results is written first, so that a crash or a wall leaves no call open."""
    run = scope.run
    results = [result(call, "Not run: the run was stopped first.", failed=True) for call in calls]
    outcomes: list[Outcome] = []
    run.messages.append({"role": "user", "content": results})
    run.rounds.append(outcomes)

    def settle(i: int, outcome: Outcome) -> None:
        results[i] = result(calls[i], outcome.text, failed=outcome.failed)
        outcomes.append(outcome)

    for _, group in groupby(range(len(calls)), lambda i: -1 if tools.is_parallel(calls[i]["name"]) else i):
        scope.check()
        jobs = {i: partial(_answer, calls[i], tools, scope, (run.steps, i)) for i in group}
        for i in jobs:
            results[i] = result(calls[i], UNKNOWN, failed=True)
        save()
        if len(jobs) == 1:
            settle(i, jobs[i]())
            continue
        futures = {i: in_thread(job) for i, job in jobs.items()}
        try:
            while wait(futures.values(), timeout=0.1).not_done:  # in short waits, which Ctrl-C can end on any system
                scope.check()
        finally:
            for i, future in futures.items():
                if future.done() and not future.exception():
                    settle(i, future.result())
        for future in futures.values():
            future.result()  # what a spoke raised, such as a backend's spending cap
    save()


def _answer(block: Any, tools: Toolbox, scope: Scope, place: tuple[int, int]) -> Outcome:
    try:
        tool = tools.find(block["name"])
        call = ToolCall(tool.name, tool.validated(block["input"]), scope.run.name)
    except ToolError as error:
        return Outcome(block["name"], block["input"], tools.capped(str(error)), failed=True)
    hooks = [hook for hook in scope.hooks if hook.tools is None or call.name in hook.tools]
    with ExitStack() as stack:
        for hook in hooks:
            if hook.tools and not tool.parallel:
                stack.enter_context(hook.turn)
        if (reason := objection(hooks, call, scope.approve)) is not None:
            text, failed = f"Denied, so {call.name} did not run. {reason}", True
        else:
            if hooks:
                scope.check()  # a person may have taken long to answer
            stack.callback(caller.reset, caller.set((scope, place)))
            text, failed = reviewed(hooks, call, *tool.attempt(call.input))
    return Outcome(call.name, block["input"], tools.capped(text), failed, tool.repeatable)
