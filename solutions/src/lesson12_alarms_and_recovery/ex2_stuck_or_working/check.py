"""The check of `stuck_or_working`."""

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr


def stuck_or_working(bench: Bench) -> None:
    n = bench.random.randrange(100, 900)
    a, b, c = (f"open(page={n + i}) -> see page {n + (i + 1) % 3}" for i in range(3))
    wait, new = "wait(seconds=5) -> ok", f"search(query='index') -> page {n + 7}"
    # The log, whether it is stuck, and the mistake of a function that misjudges it.
    logs: list[tuple[list[str], bool, str, str]] = [
        ([f"close(ticket={n + i}) -> ok" for i in range(9)], False, "flags-long-work",
            tr("Every call is new.")),
        ([f"status() -> copied -> {9 * i}%" for i in range(9)], False, "flags-polling",
            tr("The call repeats, but its result changes.")),
        ([a] * 8, True, "repeat-missed",
            tr("Apart from the time, the lines are equal.")),
        ([a, b, c] * 4, True, "cycle-missed",
            tr("A line may repeat any earlier one.")),
        ([a] * 4, False, "wrong-count",
            tr("The first line repeats nothing.")),
        ([c, a, b, a, b], False, "wrong-count",
            tr("Only two lines repeat an earlier one.")),
        ([a, b, c, a, b, c, a], True, "wrong-count",
            tr("The last four lines are repeats.")),
        ([a, b] * 4 + [new, a], False, "recovery-missed",
            tr("It has just learnt something new.")),
        ([a] + [wait] * 7, False, "flags-waiting",
            tr("`wait` is meant to be repeated.")),
        ([line for i in range(6) for line in (a, f"wait(seconds={i}) -> ok")], True, "waiting-hides-a-circle",
            tr("Without the waits, it is one line again and again.")),
        (["waiting_list() -> wait(5) first"] * 6, True, "name-matched-loosely",
            tr("`waiting_list` is not `wait`.")),
        ([], False, "wrong-count", tr("Nothing has been repeated yet.")),
    ]  # fmt: skip
    for events, stuck, code, why in logs:
        lines = [f"03:{10 + i}:{bench.random.randrange(60):02} {event}" for i, event in enumerate(events)]
        bench.given = "\n".join(["waiting=['wait']", *lines])
        result, wanted = bench.call(lines, ["wait"]), "stuck" if stuck else "working"
        if result not in ("stuck", "working"):
            bench.wrong_result(result, wanted, "wrong-shape")
        if result != wanted:
            bench.fail(code, tr("You said {result!r}. {why}", result=result, why=why))


CASES: list[Case] = [stuck_or_working]
