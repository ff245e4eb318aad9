"""A stand-in for a model that mends failing tests: it looks for one wrong operator in the function that failed."""

import re
from contextlib import suppress

from ...language import patterns
from ...simulator.context import Call, Context, Reply
from ..reading import mentions, quoted
from ..wording import all_known, outright
from . import formulas

WORDS = patterns(__package__)
_FAILURE = re.compile(r"FAILED (?P<file>\S+): (?P<name>\w+)\((?P<arguments>[-\d., ]+)\).*expected (?P<wanted>-?[\d.]+)")


def accounts_for(context: Context) -> bool:
    task = context.instruction
    return mentions(task, WORDS.mend) and outright(task) and all_known(task, f"{WORDS.mend}|{WORDS.known}")


def respond(context: Context) -> Reply | None:
    if not mentions(context.task, WORDS.task) or "run_tests" not in context.tools:
        return None
    reply = _next_move(context)
    if missing := [call.name for call in reply.calls if call.name not in context.tools]:
        return Reply(context.say("To go on I need {missing}.", missing=missing[0]))
    return reply


def _next_move(context: Context) -> Reply:
    say, calls = context.say, [call for call in context.calls if call.result.strip()]
    edits = [call for call in calls if call.name == "edit_file" and not call.failed]
    latest = next((call for call in reversed(calls) if call.name == "run_tests" or call in edits), None)
    if latest is None or latest in edits:
        return Reply(calls=[Call("run_tests", {})], thought=say("What do the tests say?"))
    if not (failure := _FAILURE.search(latest.result)):
        changes = "".join(f"\n{call.input.get('old')}  →  {call.input.get('new')}" for call in edits)
        return Reply(say("The tests say: ") + f"{quoted(latest.result)}.{changes}")
    reads = [call for call in calls if call.name == "read_file"]
    if not reads or reads[-1].failed:
        named = re.findall(r"[\w/]+\.py", "\n".join([failure["file"], *(call.result for call in reads)]))
        if not (untried := [path for path in named if all(call.input.get("path") != path for call in reads)]):
            return Reply(say("I can't find the file."))
        thought = say("The code may be in {untried}.", untried=untried[0])
        return Reply(calls=[Call("read_file", {"path": untried[0]})], thought=thought)
    for old, new in _mends(reads[-1].result, failure):
        edit = Call("edit_file", {"path": reads[-1].input.get("path"), "old": old, "new": new})
        if all(call.input != edit.input for call in calls):
            name = failure["name"]
            return Reply(calls=[edit], thought=say("{name} has a wrong operator.", name=name))
    return Reply(say("No change of one operator mends this: ") + failure[0])


def _mends(source: str, failure: re.Match[str]) -> list[tuple[str, str]]:
    """The changes of one operator that would make the failed test pass."""
    found = re.search(rf"def {failure['name']}\(.*?return ([^\n]+)", source, re.S)
    old, mends = found[1] if found else "", []
    for place in re.finditer(r"[-+*/]", old):
        for sign in "+-*/":
            new = old[: place.start()] + sign + old[place.end() :]
            with suppress(ValueError, SyntaxError, ZeroDivisionError):
                arguments = [float(each) for each in failure["arguments"].split(",")]
                if formulas.call(source.replace(old, new), failure["name"], arguments) == float(failure["wanted"]):
                    mends.append((old, new))
    return mends
