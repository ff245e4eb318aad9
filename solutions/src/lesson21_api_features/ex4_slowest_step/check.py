"""The check of `slowest_step`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr

Row = tuple[int, int | None, str, int, int]  # id, parent, name, start, end

_NAMES = ["request", "read_ticket", "search", "read_order", "send_reply"]


def _expect(bench: Bench, rows: list[Row], wanted: tuple[str, int], *slips: tuple[tuple[str, int], str, str]) -> None:
    """The rows get new names for "a" and "b", and new times. Each slip is a known mistake's result and diagnosis."""
    names = dict(zip("ab", bench.random.sample(_NAMES, 2), strict=True))
    scale, zero = bench.random.randrange(2, 30) * 10, bench.random.randrange(1, 9) * 1000
    spans = [
        {"id": id, "parent": parent, "name": names.get(name, name), "start": zero + a * scale, "end": zero + b * scale}
        for id, parent, name, a, b in rows
    ]

    def real(pair: tuple[str, int]) -> tuple[str, int]:
        return names.get(pair[0], pair[0]), pair[1] * scale

    bench.given = "\n".join(["spans:", *map(str, spans)])
    result = bench.call(spans)
    if not isinstance(result, tuple | list) or len(result) != 2:
        bench.fail(
            "wrong-shape", tr("Your function returned {result}. Expected a name and a time.", result=shown(result))
        )
    if tuple(result) == real(wanted):
        return
    said = tr("You got {result}, and the answer is {wanted}. ", result=shown(result), wanted=real(wanted))
    if result[0] in ("run", "subagent"):
        bench.fail("counted-parent", said + tr("That span only wraps others, so it is no step."))
    for pair, code, cause in slips:
        if tuple(result) == real(pair):
            bench.fail(code, said + cause)
    bench.wrong_result(result, real(wanted))


def one_after_another(bench: Bench) -> None:
    _expect(
        bench,
        [(2, 1, "a", 0, 4), (3, 1, "b", 4, 10), (4, 1, "a", 10, 15), (1, None, "run", 0, 15)],
        ("a", 9),
        (("b", 6), "longest-span", tr("That is the longest single span. A step is all the spans of one name.")),
        (("a", 15), "counted-gaps", tr("You counted the time between the spans, when none of that name was running.")),
    )


def side_by_side(bench: Bench) -> None:
    added = tr("You added up spans that ran at the same time. Count each moment once.")
    _expect(
        bench,
        [(2, 1, "a", 0, 9), (3, 1, "b", 9, 15), (4, 1, "b", 10, 16), (5, 1, "b", 11, 17), (1, None, "run", 0, 17)],
        ("a", 9),
        (("b", 18), "added-parallel", added),
    )
    inside = tr("A short span lay inside a longer one. The longer one was still running when it ended.")
    _expect(
        bench,
        [(2, 1, "b", 0, 10), (3, 1, "b", 1, 3), (4, 1, "b", 5, 12), (5, 1, "a", 12, 14), (1, None, "run", 0, 14)],
        ("b", 12),
        (("b", 19), "added-parallel", added),
        (("b", 17), "span-inside", inside),
        (("b", 10), "span-inside", inside),
    )


def in_any_order(bench: Bench) -> None:
    rows: list[Row] = [(1, None, "run", 0, 30), (2, 1, "a", 20, 26), (3, 1, "b", 8, 17), (4, 1, "a", 0, 8)]
    unsorted = tr("The spans do not come in order of their start.")
    _expect(bench, rows, ("a", 14), (("b", 9), "unsorted", unsorted))


def with_subagents(bench: Bench) -> None:
    rows: list[Row] = [(1, None, "run", 0, 22), (2, 1, "a", 0, 3), (3, 1, "subagent", 3, 20), (4, 1, "subagent", 3, 18)]
    rows += [(5, 3, "b", 3, 11), (6, 3, "a", 11, 20), (7, 4, "b", 3, 13), (8, 4, "a", 13, 18), (9, 1, "a", 20, 22)]
    bench.random.shuffle(rows)
    _expect(bench, rows, ("a", 14))


def hardly_any(bench: Bench) -> None:
    _expect(bench, [(1, None, "a", 0, 7)], ("a", 7))
    bench.given = "spans: []"
    if (result := bench.call([])) is not None:
        bench.wrong_result(result, None)


CASES: list[Case] = [one_after_another, side_by_side, in_any_order, with_subagents, hardly_any]
