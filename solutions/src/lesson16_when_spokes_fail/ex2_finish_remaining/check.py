"""The check of `finish_remaining`."""

from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json


def _finish(bench: Bench, count: int, pace: int, *, lost: int = 0, boasts: bool = False) -> None:
    """A spoke answers `pace` orders a time. It can never answer `lost` of them, and if it `boasts`, won't say so."""
    orders = [f"A-{number}" for number in bench.random.sample(range(100, 999), count)]
    gaps = orders[1 : 1 + lost]
    truth = {order: None if i % 3 == 2 else f"P{order[2:]}" for i, order in enumerate(orders) if order not in gaps}
    given: Json = {}
    fruitless: list[bool] = []
    bench.given = tr("Orders: {orders}. A subagent answers at most {pace}.", orders=orders, pace=pace)

    def delegate(some_orders: Any) -> Json:
        asked = list(some_orders)
        if not asked:
            bench.fail("empty-brief", tr("You delegated an empty list."))
        if again := [order for order in asked if order in given]:
            if all(given[order] is None for order in again):
                bench.fail(
                    "none-is-an-answer",
                    tr(
                        "You delegated {again} again. Its answer was `None`: the subagent looked, and "
                        "there is no parcel.",
                        again=again[0],
                    ),
                )
            bench.fail(
                "work-redone",
                tr(
                    "You delegated {again} again, though a subagent had already brought the answers.",
                    again=shown(again),
                ),
            )
        if any(fruitless):
            bench.fail(
                "no-progress",
                tr("The last subagent brought nothing new, and you sent another. That could go on for ever."),
            )
        if sorted(asked) != sorted(left := [order for order in orders if order not in given]):
            bench.fail(
                "wrong-remainder",
                tr(
                    "You delegated {asked}. The orders with no answer were {left}.",
                    asked=shown(asked),
                    left=shown(left),
                ),
            )
        able = [order for order in asked if order in truth]
        found = {order: truth[order] for order in bench.random.sample(able, min(pace, len(able)))}
        given.update(found)
        fruitless.append(not found)
        if boasts or len(found) == len(asked):
            return {"success": True, "result": found}
        return {"success": False, "error_type": "deadline", "partial_results": found}

    result = bench.call(passed := orders[:], delegate)
    bench.require_keys(result, "results", "gaps")
    if passed != orders:
        bench.fail("input-changed", tr("You changed the list `orders`."))
    if orders and not fruitless:
        bench.fail("not-delegated", tr("You never called `delegate`."))
    if dropped := [order for order in given if order not in result["results"]]:
        bench.fail(
            "results-dropped",
            tr("A subagent brought answers for {dropped}, and they are not in your results.", dropped=shown(dropped)),
        )
    if len(given) < len(orders) and not any(fruitless):
        if pace == 1 and [order for order in given if given[order] is None] == [last := list(given)[-1]]:
            bench.fail(
                "none-is-an-answer",
                tr(
                    "You stopped when a subagent brought `None` for {last}. That is a new answer: there is no parcel.",
                    last=last,
                ),
            )
        bench.fail("stopped-early", tr("You stopped with orders left, though the last subagent had made progress."))
    if (result["results"], result["gaps"]) != (truth, gaps):
        bench.wrong_result(result, {"results": truth, "gaps": gaps})


def finish_remaining(bench: Bench) -> None:
    _finish(bench, 2, 5)
    _finish(bench, 2, 1)
    _finish(bench, 13, 1)
    _finish(bench, 12, 3, lost=7)  # too many gaps for a set to put them in order by luck
    _finish(bench, 5, 3, lost=1, boasts=True)
    _finish(bench, 0, 1)


CASES: list[Case] = [finish_remaining]
