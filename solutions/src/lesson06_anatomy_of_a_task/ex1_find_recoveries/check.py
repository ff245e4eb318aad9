"""The check of `find_recoveries`."""

import copy

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json


def find_recoveries(bench: Bench) -> None:
    goals = tr("build|test|upload|migrate|notify").split("|")
    # A word is a reply, and a letter is a call: the letter is its goal, and a capital has failed.
    for run in ("A b a c", "A A b a a", "a b A c", "Aa b a", "A B b c a C", "AB c ba A d a", "a bc", ""):
        named = dict(zip("abcd", bench.random.sample(goals, 4), strict=True))
        numbers = iter(bench.random.sample(range(10, 100), 12))
        calls: list[Json] = [
            {"id": f"c{next(numbers)}", "request": request, "goal": named[letter.lower()], "failed": letter.isupper()}
            for request, reply in enumerate(run.split(), 1)
            for letter in reply
        ]
        bench.given = "\n".join(["calls = [", *(f"    {call}," for call in calls), "]"])
        got, errors = bench.call(copy.deepcopy(calls)), [call for call in calls if call["failed"]]
        if not isinstance(got, dict):
            bench.fail(
                "wrong-shape",
                tr("You returned {got}. Return a dict whose keys are the ids of the failed calls.", got=shown(got)),
            )
        if extra := [key for key in got if key not in [error["id"] for error in errors]]:
            bench.fail(
                "not-an-error",
                tr("Your dict has the key {extra}, which is not the id of a failed call.", extra=shown(extra[0])),
            )
        for error in errors:
            _judge_fix(bench, calls, error, got)


def _judge_fix(bench: Bench, calls: list[Json], error: Json, got: Json) -> None:
    name = error["id"]
    good = [call for call in calls if call["goal"] == error["goal"] and not call["failed"]]
    wanted = next((call["id"] for call in good if call["request"] > error["request"]), None)
    if name not in got:
        bench.fail(
            "error-left-out",
            tr(
                "{name} failed, and it is not in your dict. Every failed call belongs there, with None if it has no "
                "fix.",
                name=name,
            ),
        )
    if got[name] == wanted:
        return

    def fail(code: str, message: str) -> None:
        bench.fail(
            code, tr("You paired {name} with {got}. {message}", name=name, got=shown(got[name]), message=message)
        )

    fix = next((call for call in calls if call["id"] == got[name]), None)
    if fix is None and wanted:
        fail(
            "fix-missed",
            tr(
                "But {wanted} succeeds at the same goal later. A fix may come any number of requests after the error.",
                wanted=wanted,
            ),
        )
    elif fix is None:
        fail("fix-missed", tr("Expected: {wanted!r}.", wanted=wanted))
    elif fix["goal"] != error["goal"]:
        fail(
            "other-goal",
            tr(
                "That call has another goal. An agent often looks around, or does something else, before it tries "
                "again."
            ),
        )
    elif fix["failed"]:
        fail("fix-failed", tr("That call failed too."))
    elif fix["request"] < error["request"]:
        fail("fix-before-error", tr("That call came before the error."))
    elif fix["request"] == error["request"]:
        fail("same-reply", tr("Both are in one reply, so the model had not yet seen the error."))
    else:
        fail("not-first", tr("{wanted} had already succeeded before it.", wanted=wanted))


CASES: list[Case] = [find_recoveries]
