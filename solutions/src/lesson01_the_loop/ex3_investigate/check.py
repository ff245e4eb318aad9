"""The check of `investigate`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.loops import fix_job
from course_lib.language import tr


def investigate(bench: Bench) -> None:
    for length in (1, 3, 5):
        bench.given = ""
        job = fix_job(bench, length)
        result = job.run()
        job.require_finished()
        wanted = (job.session.text, [call["input"]["ticket_id"] for call in job.session.calls()])
        if not isinstance(result, tuple | list) or len(result) != 2 or result[0] != wanted[0]:
            bench.wrong_result(result, wanted)
        if result[1] != wanted[1]:
            bench.fail(
                "wrong-trail",
                tr("The model read {wanted}, and your trail says {result}.", wanted=wanted[1], result=shown(result[1])),
            )


def investigate_keeps_its_fuse(bench: Bench) -> None:
    bench.given = tr("A very long chain of duplicates.")
    result = fix_job(bench, 60).run()
    if not isinstance(result, tuple | list) or not result or result[0] is not None:
        bench.wrong_result(result, (None, [...]))


CASES: list[Case] = [investigate, investigate_keeps_its_fuse]
