"""The check of `my_agent`: every stop reason."""

from course_lib.checks.bench import Bench, Case
from course_lib.checks.loops import (
    Job,
    at_step,
    closing_job,
    fix_job,
    new_desk,
    plain_run,
    require_done,
    require_status,
)
from course_lib.language import tr
from course_lib.simulator.blocks import of_type
from course_lib.simulator.wire import Json

_MOST_ROOM = 16_000


def ignores_the_wording(bench: Bench) -> None:
    bench.given = tr('The model says "done" beside a call.')
    plain_run(bench, closing_job(bench, 3))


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
                "Ask again with a higher limit, up to {most_room}.",
                most_room=_MOST_ROOM,
            ),
        )
    require_done(job, result)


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
    require_done(job, result)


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
    plain_run(bench, closing_job(bench, 1), script=at_step(2, "empty"))


STAGE = True
CASES: list[Case] = [
    ignores_the_wording,
    retries_a_cut_call,
    gives_up_on_endless_cuts,
    resumes_a_pause,
    *map(_stops_on, ["refusal", "model_context_window_exceeded", "schema_enforcement_failed", "unknown"]),
    accepts_an_empty_reply,
]
