"""Answering all the calls of one reply, through the hooks, and side by side where the tools allow it."""

from concurrent.futures import wait
from contextlib import ExitStack
from copy import deepcopy
from functools import partial
from itertools import groupby
from typing import Any

from ..tools.awaiting import in_thread
from ..tools.results import UNKNOWN, Files, result
from ..tools.tool import Toolbox, ToolError
from .history import encodable
from .hooks import ToolCall, objection, reviewed
from .run import Outcome
from .scope import Scope, caller


def act(calls: list[Any], tools: Toolbox, most_chars: int, scope: Scope) -> None:
    """The message with the results is written first, so that a crash or a wall leaves no call open."""
    run = scope.run
    results = [result(call, "Not run: the run was stopped first.", failed=True) for call in calls]
    outcomes: list[Outcome] = []
    run.messages.append({"role": "user", "content": results})
    run.rounds.append(outcomes)

    def note(i: int, content: Any, failed: bool) -> None:
        results[i] = result(calls[i], content, failed=failed)
        scope.saver.save_result(i)

    def settle(i: int, text: str, files: Files, failed: bool) -> None:
        scope.check_running()  # a run that has returned without this call does not change
        tool = tools.get(calls[i]["name"])
        blocks = [block for mark, block in files.items() if mark in text]  # a hook withholds one by dropping its mark
        if len(text) > most_chars and not (tool and tool.whole):
            cut = f"this is the first {most_chars} of {len(text)} characters"
            text = f"{text[:most_chars]}\n[Truncated: {cut}. Ask for less at a time.]"
        text = encodable(text) if text.strip() else "(no output)"
        outcomes.append(Outcome(calls[i]["name"], calls[i]["input"], text, failed, bool(tool and tool.repeatable)))
        note(i, [{"type": "text", "text": text}, *blocks] if blocks else text, failed)

    parallel = [call["name"] in tools and tools[call["name"]].parallel for call in calls]
    for alone, group in groupby(range(len(calls)), lambda i: -1 if parallel[i] else i):
        scope.check()
        jobs = {i: partial(_answer, calls[i], tools, scope, (run.steps, i)) for i in group}
        for i in jobs:
            note(i, UNKNOWN, failed=True)
        if alone >= 0:
            settle(alone, *jobs[alone]())
            continue
        futures = {i: in_thread(job) for i, job in jobs.items()}
        try:
            while wait(futures.values(), timeout=0.1).not_done:  # in short waits, which Ctrl-C can end on any system
                scope.check()
        finally:
            for i, future in futures.items():
                if future.done() and not future.exception():
                    settle(i, *future.result())
        for future in futures.values():
            future.result()  # what a spoke raised, such as a backend's spending cap


def _answer(block: Any, tools: Toolbox, scope: Scope, place: tuple[int, int]) -> tuple[str, Files, bool]:
    if not (tool := tools.get(name := block["name"])):
        return f"There is no tool {name}. Tools: {', '.join(tools) or 'none'}.", {}, True
    try:
        given = tool.validated(block["input"])
    except ToolError as error:
        return str(error), {}, True
    defaults = tool.signature.defaults if tool.signature else {}
    hooks = {hook: approve for hook, approve in scope.hooks.items() if hook.tools is None or name in hook.tools}
    with ExitStack() as stack:
        for hook in hooks:
            if hook.tools and not tool.parallel:
                stack.enter_context(hook.turn)
        reason = objection(hooks, lambda: ToolCall(name, defaults | deepcopy(given), scope.run.name), scope.alarm)
        if reason is not None:
            return f"Denied, so {name} did not run. {reason}", {}, True
        if hooks:
            scope.check()  # a person may have taken long to answer
        stack.callback(caller.reset, caller.set((scope, place)))
        text, files, failed = tool.attempt(given)
        text, failed = reviewed(hooks, ToolCall(name, defaults | given, scope.run.name), text, failed, scope.alarm)
    return text, files, failed
