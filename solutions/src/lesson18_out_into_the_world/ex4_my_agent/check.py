"""The check of `my_agent`: the stress test."""

from course_lib.checks.bench import Bench, Case
from course_lib.checks.loops import fix_job, require_done, require_status, respond
from course_lib.language import tr
from course_lib.simulator.context import Reply

from .faults import STRESS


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
    require_done(job, result)


STAGE = True
CASES: list[Case] = [*STRESS, gives_up_after_ten_pauses, counts_only_pauses_in_a_row]
