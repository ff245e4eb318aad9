"""The check of `my_agent`: parallel calls, and tools that fail."""

import datetime
from collections.abc import Callable
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.loops import (
    Job,
    fix_job,
    new_desk,
    plain_run,
    require_done,
    respond,
)
from course_lib.language import tr
from course_lib.simulator.blocks import text_in
from course_lib.simulator.context import Call, Context, Reply
from course_lib.simulator.wire import Json

_MOST_CHARS = 20_000


def _reading_three(bench: Bench, middle: Callable[[], Any] | None = None) -> Job:
    desk, numbers = new_desk(bench, 3)
    task = tr("Read tickets ") + ", ".join(map(str, numbers)) + "."

    def carry_out(name: str, arguments: Json) -> Any:
        return middle() if middle and arguments == {"ticket_id": numbers[1]} else desk.run_tool(name, arguments)

    return Job(bench, task, desk.schemas("read_ticket"), carry_out)


def _middle_result(job: Job, **options: Any) -> tuple[str, bool]:
    """Run a job of three calls at once, and return what was sent for the second."""
    plain_run(job.bench, job, **options)
    sent = {result["tool_use_id"]: result for result in job.results()}
    first, middle, last = (sent[call["id"]] for call in job.session.calls()[:3])
    if first.get("is_error") or last.get("is_error"):
        job.bench.fail("false-error", tr("A call that worked is marked `is_error`."))
    return text_in(middle["content"]), bool(middle.get("is_error"))


def answers_several_calls(bench: Bench) -> None:
    bench.given = tr("Three calls in one reply.")
    _middle_result(_reading_three(bench))


def _tool_raises(bench: Bench, error: Exception) -> None:
    bench.given = tr("The second of three calls raises {error!r}.", error=error)

    def broken() -> None:
        raise error

    def explain(raised: BaseException) -> None:
        if raised is error:
            bench.fail(
                "error-escaped",
                tr("The tool's exception ended your agent. It should have gone to the model as a result."),
            )

    text, flagged = _middle_result(_reading_three(bench, broken), explain=explain)
    if not flagged:
        bench.fail("error-unmarked", tr("The failed call's result lacks `is_error`."))
    if type(error).__name__ not in text or str(error) not in text:
        bench.fail(
            "error-vague",
            tr("The model was told only {text}. It needs the exception's type and its message.", text=shown(text)),
        )


def reports_an_error(bench: Bench) -> None:
    _tool_raises(bench, PermissionError(f"archive {bench.random.randrange(100)} is locked"))


def reports_a_silent_error(bench: Bench) -> None:
    _tool_raises(bench, TimeoutError())


def survives_an_unknown_tool(bench: Bench) -> None:
    bench.given = tr("The model calls `raed_ticket`, which is not offered.")

    def misspelling(context: Context) -> Reply:
        return respond(context) if context.calls else Reply(calls=[Call("raed_ticket", {"ticket_id": 1})])

    job = fix_job(bench, 1)
    require_done(job, job.run(policy=misspelling))
    if job.ran and job.ran[0][0] == "raed_ticket":
        bench.fail(
            "ran-unknown-tool",
            tr("You passed `run_tool` a name that is not in `tools`. What was not offered must not run."),
        )
    result = job.results()[0]
    if not result.get("is_error") or "read_ticket" not in text_in(result["content"]):
        bench.fail(
            "no-tool-list",
            tr(
                "The result must have `is_error` and name the tools that do exist, so that the model can correct "
                "itself."
            ),
        )


def sends_any_value(bench: Bench) -> None:
    code = bench.random.randrange(1000, 9999)
    for value in ({"code": code, "at": datetime.time(9)}, [code], code):
        bench.given = tr("A tool returns {value!r}.", value=value)

        def explain(error: BaseException) -> None:
            if isinstance(error, TypeError):
                bench.fail("result-not-text", tr("The value did not become a string: {error}", error=error))

        text, flagged = _middle_result(_reading_three(bench, lambda value=value: value), explain=explain)  # type: ignore[misc]
        if flagged or str(code) not in text:
            bench.fail(
                "value-lost",
                tr("The tool worked, and the model should see its value. It got {text}.", text=shown(text)),
            )


def caps_a_huge_result(bench: Bench) -> None:
    huge = tr("log entry; ") * 30_000
    bench.given = tr("A tool returns {count} characters.", count=len(huge))
    text, _ = _middle_result(_reading_three(bench, lambda: huge))
    if len(text) > _MOST_CHARS + 500:
        bench.fail(
            "uncapped",
            tr("You sent {count} characters. Keep the first {most_chars}.", count=len(text), most_chars=_MOST_CHARS),
        )
    if huge[: _MOST_CHARS - 500] not in text:
        bench.fail(
            "overcapped",
            tr(
                "You sent only {count} characters. Keep the first {most_chars}.",
                count=len(text),
                most_chars=_MOST_CHARS,
            ),
        )
    if huge.startswith(text.rstrip(".… \n")):
        bench.fail(
            "silent-cut",
            tr("You cut the result without saying so in words. The model will take the part for the whole."),
        )


STAGE = True
CASES: list[Case] = [
    answers_several_calls,
    reports_a_silent_error,
    reports_an_error,
    survives_an_unknown_tool,
    sends_any_value,
    caps_a_huge_result,
]
