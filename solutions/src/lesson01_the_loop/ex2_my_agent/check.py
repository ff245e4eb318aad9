"""The check of `my_agent`: the loop and its step limit."""

from course_lib.checks.bench import Bench, Case
from course_lib.checks.loops import fix_job, plain_run, require_status
from course_lib.language import tr
from course_lib.simulator.context import Reply


def follows_a_chain(bench: Bench) -> None:
    for length in (1, 3, 5):
        bench.given = ""
        plain_run(bench, fix_job(bench, length))


def needs_no_tool(bench: Bench) -> None:
    bench.given = tr("The model answers at once, with no call.")
    job = fix_job(bench, 1)
    job.task = tr("My name is on the order.")
    plain_run(bench, job, policy=lambda context: Reply(tr("Noted.")))


def stops_at_the_limit(bench: Bench) -> None:
    for limit in (3, 12):
        bench.given = tr("A very long job, max_steps={limit}.", limit=limit)
        job = fix_job(bench, 60)
        result = job.run(max_steps=limit)
        job.require_steps(limit)
        require_status(bench, result, "step_limit")


def finishes_on_the_last_step(bench: Bench) -> None:
    bench.given = tr("The answer comes on step 4, max_steps=4.")
    plain_run(bench, fix_job(bench, 3), max_steps=4)


STAGE = True
CASES: list[Case] = [follows_a_chain, needs_no_tool, stops_at_the_limit, finishes_on_the_last_step]
