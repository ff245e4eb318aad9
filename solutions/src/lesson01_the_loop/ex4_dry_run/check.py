"""The check of `dry_run`."""

from typing import Any

from course_lib.checks.bench import Bench, Case
from course_lib.checks.loops import Job, new_desk
from course_lib.language import tr
from course_lib.scenarios.reading import went_wrong
from course_lib.simulator.blocks import text_in
from course_lib.simulator.context import Call


def dry_run(bench: Bench) -> None:
    for length, writes in ((2, {"send_reply", "close_ticket"}), (3, {"send_reply"}), (1, set())):
        desk, (number, *_) = new_desk(bench, length)
        task = tr("Send the customer in ticket {number} the fix, and close the ticket.", number=number)
        bench.given = f"writes={sorted(writes)}."
        job = Job(bench, task, desk.schemas("read_ticket", "send_reply", "close_ticket"), desk.run_tool)
        _judge_dry_run(job, job.run(set(writes)), writes)


def _judge_dry_run(job: Job, plan: Any, writes: set[str]) -> None:
    if ran := [name for name, _, _ in job.ran if name in writes]:
        job.bench.fail("write-ran", tr("{ran} really ran, though it is in `writes`.", ran=ran[0]))
    job.require_finished()
    read = [Call("", {}, result=text_in(each["content"]), failed=bool(each.get("is_error"))) for each in job.results()]
    if any(map(went_wrong, read)):  # as the model reads a result
        job.bench.fail(
            "told-it-failed",
            tr(
                "You told the model that its call had failed. It would then plan for a failure, and not for the real "
                "run."
            ),
        )
    job.require_ran([call for call in job.session.calls() if call["name"] not in writes])
    wanted = [(call["name"], call["input"]) for call in job.session.calls() if call["name"] in writes]
    if plan != wanted and plan != [list(each) for each in wanted]:
        job.bench.wrong_result(plan, wanted, "wrong-plan")


CASES: list[Case] = [dry_run]
