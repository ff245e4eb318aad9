"""The check of `exit_code`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.loops import at_step, closing_job
from course_lib.language import tr


def exit_code(bench: Bench) -> None:
    limit = bench.random.randrange(4, 8)
    for last, outcome, wanted, code in (
        (limit - 1, "ok", 0, "wrong-result"),
        (limit, "ok", 0, "last-step-lost"),
        (limit + 1, "ok", 1, "limit-unreported"),
        (2, "refusal", 2, "stop-unreported"),
        (limit, "refusal", 2, "stop-taken-for-limit"),
    ):
        bench.given = f"max_steps={limit}."
        job = closing_job(bench, last - 1)
        result = job.run(limit, script=at_step(last, outcome))
        if last > limit:
            job.require_steps(limit)
        else:
            job.require_finished()
        if result != wanted or isinstance(result, bool):
            step, stop = len(job.session.replies), job.session.replies[-1]["stop_reason"]
            bench.fail(
                code,
                tr(
                    "Step {step} of {limit} ended with `{stop}`, which means exit code {wanted}. "
                    "You returned {result}.",
                    step=step,
                    limit=limit,
                    stop=stop,
                    wanted=wanted,
                    result=shown(result),
                ),
            )


CASES: list[Case] = [exit_code]
