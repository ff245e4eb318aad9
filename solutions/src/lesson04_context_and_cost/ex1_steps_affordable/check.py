"""The check of `steps_affordable`."""

from itertools import accumulate, count, takewhile
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def _step_cost(step: int, first: int, result: int, reply: int, price_in: float, price_out: float) -> float:
    return ((first + step * (result + reply)) * price_in + reply * price_out) / 1e6


def _steps(budget: float, *run: Any) -> int:
    bills = accumulate(_step_cost(step, *run) for step in count())
    return sum(1 for _ in takewhile(lambda bill: bill <= budget, bills))


def steps_affordable(bench: Bench) -> None:
    pick = bench.random.randrange
    for wanted, price_in, price_out in ((pick(50, 70), 2, 10), (pick(20, 30), 4, 20), (1, 0.1, 0.5), (0, 1, 5)):
        first, result, reply = pick(20, 60) * 100, pick(10, 20) * 100, pick(11, 16) * 100
        run = (first, result, reply, price_in, price_out)
        spent, further = sum(_step_cost(step, *run) for step in range(wanted)), _step_cost(wanted, *run)
        budget = round(spent + 0.7 * further, 5)
        bench.given = f"steps_affordable{(budget, *run)}"
        got = bench.call(budget, *run)
        if isinstance(got, bool) or not isinstance(got, int | float) or got != int(got):
            bench.fail(
                "not-a-count",
                tr("You returned {got}. A step is made whole or not at all, so return a whole number.", got=shown(got)),
            )
        if got == wanted:
            continue
        linear = (
            "linear-cost",
            tr("You seem to price every step alike, but each request is larger than the one before."),
        )
        guesses = [  # later ones win where two mistakes give the same number
            (int(budget / _step_cost(0, *run)), linear),
            (int(budget / _step_cost(1, *run)), linear),
            (int(budget / _step_cost(0, first + result, 0, reply, price_in, price_out)), linear),
            (
                _steps(budget, first, result - reply, reply, price_in, price_out),
                (
                    "reply-not-resent",
                    tr("You seem to grow the request by the result alone. The reply joins the history too."),
                ),
            ),
            (
                _steps(budget, first, result, reply, price_in, 0),
                ("output-unpaid", tr("You seem not to pay for writing the replies, at `price_out`.")),
            ),
            (
                wanted + 1,
                (
                    "over-budget",
                    tr(
                        "Step {wanted} would bring the bill to ${spent:.5f}, which is over the budget.",
                        wanted=wanted + 1,
                        spent=spent + further,
                    ),
                ),
            ),
            (0, ("price-per-token", tr("The prices are for a million tokens."))),
        ]
        bill = tr(
            "Step 1 sends just `first` tokens and costs ${value:.5f}. All {wanted} cost ${spent:.5f}.",
            value=_step_cost(0, *run),
            wanted=wanted,
            spent=spent,
        )
        code, why = dict(guesses).get(int(got), ("wrong-count", bill))
        bench.fail(
            code, tr("You returned {got}, and the budget pays for {wanted}. {why}", got=got, wanted=wanted, why=why)
        )


CASES: list[Case] = [steps_affordable]
