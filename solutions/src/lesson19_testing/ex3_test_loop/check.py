"""The check of `test_loop`: it runs the student's tests on right loops, and on loops with one planted bug each."""

from collections.abc import Callable
from typing import Any

from course_lib.checks.bench import Bench, Case
from course_lib.checks.slips import own_line
from course_lib.language import tr
from course_lib.simulator.wire import Json


class Caught(Exception):
    """The student's tests raised, as they should on a broken loop."""


def _loop_with(change: str) -> Callable[..., tuple[str, str]]:
    """The statement's loop. A change is a bug, "reworded" for what is not promised, or nothing."""

    def result_for(call: Json, read_ticket: Callable[[Any], Any]) -> Json:
        try:
            output, failed = read_ticket(call["input"]["ticket_id"]), False
        except LookupError as error:
            output = "That ticket could not be read." if change == "reworded" else repr(error)
            failed = change != "unmarked-error"
        return {"type": "tool_result", "tool_use_id": call["id"], "content": output, "is_error": failed}

    def loop(model: Callable[[Any], Json], read_ticket: Callable[[Any], Any], max_steps: int) -> tuple[str, str]:
        messages: list[Json] = [{"role": "user", "content": "Read the tickets."}]
        for _ in range(max_steps + (change == "extra-step")):
            reply = model(messages)
            stop, content = reply["stop_reason"], reply["content"]
            runs_calls = stop == "tool_use" or (stop == "max_tokens" and change == "cut-call")
            results = [result_for(each, read_ticket) for each in content if runs_calls and each["type"] == "tool_use"]
            if stop != "tool_use":
                return "done" if stop == "end_turn" else stop, "".join(each.get("text", "") for each in content)
            sent = results[:1] if change == "lost-result" else results
            earlier = messages[:1] if change == "short-history" else messages
            messages = [*earlier, {"role": "assistant", "content": content}, {"role": "user", "content": sent}]
        return "step_limit", ""

    return loop


def _must_pass(bench: Bench, change: str) -> None:
    def explain(error: BaseException) -> None:
        if not isinstance(error, AssertionError):
            return
        if change:
            said = tr("Your tests fail a right loop that words its errors differently. Assert only what is promised.")
        else:
            said = tr("Your tests fail a loop that keeps all five promises.")
        bench.where = own_line(error)
        bench.fail("too-strict" if change else "fails-right-loop", f"{said} {f'({error})' * bool(str(error))}".strip())

    bench.given = tr("A right loop")
    bench.call(_loop_with(change), explain=explain)


def _catches(bench: Bench, bug: str) -> bool:
    def explain(error: BaseException) -> None:
        raise Caught

    bench.given = tr("Five loops, with one planted bug each")
    try:
        bench.call(_loop_with(bug), explain=explain)
    except Caught:
        return True
    return False


def planted_bugs(bench: Bench) -> None:
    bugs = {
        "lost-result": tr("Promise 1: of two calls in one reply, only the first gets its result."),
        "unmarked-error": tr("Promise 2: a failed call's result is not marked as an error."),
        "cut-call": tr("Promise 3: a call is run although its reply was cut."),
        "extra-step": tr("Promise 4: it makes one request too many."),
        "short-history": tr("Promise 5: it keeps only the task and the latest step."),
    }
    _must_pass(bench, "")
    _must_pass(bench, "reworded")
    caught = {bug for bug in bench.random.sample(list(bugs), len(bugs)) if _catches(bench, bug)}
    _must_pass(bench, "")  # tests that leave state behind would fail any loop by now
    bench.given, bench.returned = tr("Five loops, with one planted bug each"), []
    if missed := [bug for bug in bugs if bug not in caught]:
        said = tr("Bugs caught: {count} of 5. These survived:", count=len(caught))
        said += "".join(f"\n  {bugs[bug]}" for bug in missed)
        if caught <= {"extra-step"}:  # a script that runs out catches that one by itself
            advice = tr("The status and the text are not enough. Assert on what the loop sent, and on what it ran.")
            bench.fail("only-final-text", f"{said}\n{advice}")
        bench.fail(f"misses-{missed[0]}", said)


CASES: list[Case] = [planted_bugs]
