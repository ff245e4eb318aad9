"""The student's own agent, stage by stage. Each stage's check reruns the stages before it."""

import datetime
from collections.abc import Callable
from typing import Any

from ..language import tr
from ..simulator.blocks import of_type, text_in
from ..simulator.context import Call, Context, Reply
from ..simulator.wire import Json
from .alarms import ALARMS
from .bench import Bench, Case, shown
from .clearing import CLEARING
from .delegating import DELEGATING
from .gates import GATES
from .loops import Job, at_step, closing_job, fix_job, new_desk, require_status, respond
from .stressed import STRESS
from .walls import WALLS

_MOST_CHARS = 20_000
_MOST_ROOM = 16_000


def _require_done(job: Job, result: Any) -> None:
    job.require_finished()
    require_status(job.bench, result, "done")
    if not isinstance(result["text"], str) or result["text"].strip() != job.session.text.strip():
        job.bench.fail(
            "wrong-text",
            tr(
                "The model's last reply says {text}, and you returned {text2}.",
                text=shown(job.session.text),
                text2=shown(result["text"]),
            ),
        )


def _plain_run(bench: Bench, job: Job, **options: Any) -> None:
    result = job.run(**options)
    _require_done(job, result)
    job.require_ran(job.session.calls())


# Lesson 01


def follows_a_chain(bench: Bench) -> None:
    for length in (1, 3, 5):
        bench.given = ""
        _plain_run(bench, fix_job(bench, length))


def needs_no_tool(bench: Bench) -> None:
    bench.given = tr("The model answers at once, with no call.")
    job = fix_job(bench, 1)
    job.task = tr("My name is on the order.")
    _plain_run(bench, job, policy=lambda context: Reply(tr("Noted.")))


def stops_at_the_limit(bench: Bench) -> None:
    for limit in (3, 12):
        bench.given = tr("A very long job, max_steps={limit}.", limit=limit)
        job = fix_job(bench, 60)
        result = job.run(max_steps=limit)
        job.require_steps(limit)
        require_status(bench, result, "step_limit")


def finishes_on_the_last_step(bench: Bench) -> None:
    bench.given = tr("The answer comes on step 4, max_steps=4.")
    _plain_run(bench, fix_job(bench, 3), max_steps=4)


# Lesson 02


def _reading_three(bench: Bench, middle: Callable[[], Any] | None = None) -> Job:
    desk, numbers = new_desk(bench, 3)
    task = tr("Read tickets ") + ", ".join(map(str, numbers)) + "."

    def carry_out(name: str, arguments: Json) -> Any:
        return middle() if middle and arguments == {"ticket_id": numbers[1]} else desk.run_tool(name, arguments)

    return Job(bench, task, desk.schemas("read_ticket"), carry_out)


def _middle_result(job: Job, **options: Any) -> tuple[str, bool]:
    """Run a job of three calls at once, and return what was sent for the second."""
    _plain_run(job.bench, job, **options)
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
    _require_done(job, job.run(policy=misspelling))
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


# Lesson 03


def ignores_the_wording(bench: Bench) -> None:
    bench.given = tr('The model says "done" beside a call.')
    _plain_run(bench, closing_job(bench, 3))


def _letter_job(bench: Bench) -> Job:
    desk, (number,) = new_desk(bench, 1)
    task = tr("Send the customer in ticket {number} the fix.", number=number)
    return Job(bench, task, desk.schemas("read_ticket", "send_reply"), desk.run_tool)


def retries_a_cut_call(bench: Bench) -> None:
    bench.given = tr("Step 2 is cut in the middle of a call.")
    job = _letter_job(bench)

    def cut_until_more_room(step: int, request: Json) -> str:
        if step > 2 and request["max_tokens"] <= job.session.requests[1]["max_tokens"] < _MOST_ROOM:
            bench.fail(
                "no-more-room",
                tr(
                    "Step {step}: you asked again with the same `max_tokens`, so the reply would be cut again.",
                    step=step,
                ),
            )
        return "cut" if step == 2 else "ok"

    result = job.run(script=cut_until_more_room)
    if len(job.session.replies) == 2:
        if job.session.requests[1]["max_tokens"] >= _MOST_ROOM:  # it began at the ceiling
            return require_status(bench, result, "max_tokens")
        bench.fail(
            "cut-not-retried",
            tr(
                "The reply ended with `max_tokens` and your loop ended too. "
                "Ask again with more room, up to {most_room}.",
                most_room=_MOST_ROOM,
            ),
        )
    _require_done(job, result)


def gives_up_on_endless_cuts(bench: Bench) -> None:
    bench.given = tr("Every reply is cut, max_steps=30.")

    def check_room(room: int) -> None:
        if room > _MOST_ROOM:
            bench.fail(
                "room-unbounded",
                tr(
                    "`max_tokens` grew past {most_room}. Stop there, and report the status 'max_tokens'.",
                    most_room=_MOST_ROOM,
                ),
            )

    def always_cut(step: int, request: Json) -> str:
        check_room(request["max_tokens"])
        return "cut"

    def explain(error: BaseException) -> None:  # the SDK refuses a very large max_tokens before sending it
        check_room(_MOST_ROOM + ("Streaming is required" in str(error)))

    job = _letter_job(bench)
    require_status(bench, job.run(script=always_cut, max_steps=30, explain=explain), "max_tokens")
    if (room := job.session.requests[-1]["max_tokens"]) < _MOST_ROOM:
        bench.fail(
            "gave-up-early",
            tr("You gave up at max_tokens={room}, without trying {most_room}.", room=room, most_room=_MOST_ROOM),
        )


def resumes_a_pause(bench: Bench) -> None:
    bench.given = tr("Step 1 ends with `pause_turn`.")
    job = fix_job(bench, 2)
    result = job.run(script=at_step(1, "pause_turn"))
    last = [request["messages"][-1] for request in job.session.requests[1:2]]
    if not last or not of_type(last[0]["content"], "server_tool_use"):
        bench.fail(
            "pause-not-resumed",
            tr("A pause is not the end. Append the reply as it is, add nothing after it, and ask again."),
        )
    _require_done(job, result)


def _stops_on(outcome: str) -> Case:
    def case(bench: Bench) -> None:
        job = fix_job(bench, 3)
        result = job.run(script=lambda step, request: outcome if step > 1 else "ok")
        stop = job.session.replies[-1]["stop_reason"]
        bench.given = tr("Step 2 ends with `{stop}`.", stop=stop)
        if len(job.session.replies) > 2:
            bench.fail(
                "retried-a-stop",
                tr(
                    "After `{stop}` you asked again. The same request will end the same way: stop and report it.",
                    stop=stop,
                ),
            )
        require_status(bench, result, stop)

    return case


def accepts_an_empty_reply(bench: Bench) -> None:
    bench.given = tr("The last reply is `end_turn` with no blocks.")
    _plain_run(bench, closing_job(bench, 1), script=at_step(2, "empty"))


# Lesson 18


def gives_up_after_ten_pauses(bench: Bench) -> None:
    bench.given = tr("Every reply is a pause, max_steps=30.")
    job, pause = fix_job(bench, 1), Reply(tr("Still searching. "), stop="pause_turn")
    result = job.run(policy=lambda context: pause, max_steps=30)
    if (made := len(job.session.replies)) not in (10, 11):  # ten pauses received, or ten resumed
        bench.fail("wrong-pause-limit", tr("Your agent gave up at pause {made}. The limit is ten in a row.", made=made))
    require_status(bench, result, "pause_turn")


def counts_only_pauses_in_a_row(bench: Bench) -> None:
    bench.given = tr("Six pauses, a call, six pauses, the answer.")
    job, pause = fix_job(bench, 1), Reply(tr("Still searching. "), stop="pause_turn")
    result = job.run(policy=lambda context: pause if job.session.step % 7 else respond(context), max_steps=30)
    if job.session.replies[-1]["stop_reason"] == "pause_turn":
        bench.fail(
            "pauses-add-up",
            tr("Your agent gave up, though ten pauses never came in a row. Any other reply starts the count afresh."),
        )
    _require_done(job, result)


STAGES: dict[str, list[Case]] = {
    "01.2": [follows_a_chain, needs_no_tool, stops_at_the_limit, finishes_on_the_last_step],
    "02.4": [
        answers_several_calls,
        reports_a_silent_error,
        reports_an_error,
        survives_an_unknown_tool,
        sends_any_value,
        caps_a_huge_result,
    ],
    "03.4": [
        ignores_the_wording,
        retries_a_cut_call,
        gives_up_on_endless_cuts,
        resumes_a_pause,
        *map(_stops_on, ["refusal", "model_context_window_exceeded", "schema_enforcement_failed", "unknown"]),
        accepts_an_empty_reply,
    ],
    "07.4": CLEARING,
    "11.4": WALLS,
    "12.4": ALARMS,
    "14.4": GATES,
    "15.4": DELEGATING,
    "18.4": [*STRESS, gives_up_after_ten_pauses, counts_only_pauses_in_a_row],
}
