"""A stand-in for a model that mends the rounding, or waits for the export.

Two habits are staged. It mends only the latest failure, and it looks for the rules only after an alarm.
"""

import re

from ...language import patterns
from ...simulator.context import Call, Context, Reply
from ..reading import mentions, quoted, went_wrong
from ..repo import policy as repo
from ..wording import all_known

WORDS = patterns(__package__)


OVERRIDES = {"repo"}  # both have run_tests


def accounts_for(context: Context) -> bool:
    task = context.instruction
    if "export_status" in context.tools and mentions(task, WORDS.export):
        return mentions(task, f"^{WORDS.wait}") and all_known(task, f"{WORDS.wait}|{WORDS.known}")
    return repo.accounts_for(context)


def respond(context: Context) -> Reply | None:
    if {"set_rounding", "run_tests"} <= context.tools.keys() and mentions(context.task, WORDS.rounding):
        step = _mend
    elif "export_status" in context.tools and mentions(context.task, WORDS.export):
        step = _wait
    else:
        return None
    if context.calls and went_wrong(last := context.calls[-1]):
        return Reply(context.say("I can't go on: ") + quoted(last.result))
    return step(context)


def _wait(context: Context) -> Reply:
    if context.calls and context.calls[-1].result.startswith("100%"):
        return Reply(context.say("The export has finished."))
    return Reply(calls=[Call("export_status", {})])


def _mend(context: Context) -> Reply:
    last = context.calls[-1] if context.calls else Call("", {})
    told = "\n".join(context.texts("user"))
    if last.name == "run_tests" and "passed" in last.result:
        return Reply(context.say("The tests pass."))
    rules = [call.result for call in context.calls if call.name == "read_rules"]
    tried = [call.input.get("mode") for call in context.calls]
    for mode in re.findall(rf"{WORDS.mode} `?([a-z]+)", "\n".join([told, *rules])):
        if mode not in tried:
            said = context.say("So the mode should be {mode}.", mode=mode)
            return Reply(said, [Call("set_rounding", {"mode": mode})])
    if mentions(told, WORDS.alarm) and "read_rules" in context.tools and not rules:
        said = context.say("I am going in circles. What do the rules say?")
        return Reply(said, [Call("read_rules", {})])
    if not (failure := re.search(r"got ([\d.]+), expected ([\d.]+)", last.result)):
        return Reply(calls=[Call("run_tests", {})])
    if float(failure[1]) < float(failure[2]):
        said, mode = context.say("A little short. Nearly there!"), "up"
    else:
        said, mode = context.say("A little over. Nearly there!"), "down"
    return Reply(said, [Call("set_rounding", {"mode": mode})])
