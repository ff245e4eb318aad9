"""The check of `next_move`."""

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr
from course_lib.simulator.wire import Json


def next_move(bench: Bench) -> None:
    def failure(kind: str) -> Json:
        return {"success": False, "error_type": kind, "partial_results": [f"A-{bench.random.randrange(99)}"]}

    lasting = tr("Another try would meet the same error.")
    unknown = tr("Try again only after errors that you know.")
    empty = tr("The subagent looked and found nothing, and that is an answer.")
    three = tr("A job gets three attempts.")
    big = tr("The same job would be too big again.")
    late = tr("A success counts at any attempt.")
    rows = [
        ({"success": True, "result": ["A-1"]}, 1, "accept", "wrong-result", ""),
        *((failure(kind), 1, "retry", "wrong-result", "") for kind in ("rate_limit", "overloaded")),
        *((failure(kind), 1, "narrow", "not-narrowed", big) for kind in ("deadline", "step_limit", "no_room")),
        (failure("permission_denied"), 1, "escalate", "retries-lasting-error", lasting),
        (failure(f"error_{bench.random.randrange(999)}"), 1, "escalate", "retries-unknown-error", unknown),
        ({"success": False}, 1, "escalate", "retries-unknown-error", unknown),
        ({"success": True, "result": []}, 1, "accept", "empty-is-failure", empty),
        ({"success": True, "result": ["A-2"]}, 3, "accept", "success-escalated", late),
        (failure("overloaded"), 2, "retry", "gives-up-early", three),
        (failure("deadline"), 2, "narrow", "gives-up-early", three),
        *((failure(kind), n, "escalate", "no-limit", three) for kind in ("rate_limit", "no_room") for n in (3, 4)),
    ]
    for report, attempts, wanted, code, why in rows:
        bench.given = f"next_move({report}, {attempts})"
        if (move := bench.call(report, attempts)) not in ("accept", "retry", "narrow", "escalate"):
            bench.wrong_result(move, wanted)
        if move != wanted:
            bench.fail(
                code,
                tr(
                    "You chose {move!r}, and the move here is {wanted!r}. {why}", move=move, wanted=wanted, why=why
                ).strip(),
            )


CASES: list[Case] = [next_move]
