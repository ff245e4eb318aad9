"""The check of `run_on_budget`."""

from collections.abc import Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


@dataclass(repr=False)
class Runner:
    """Like the SDK's runner, it acts on a reply only when it is asked for the next."""

    stops: list[str]
    prices: list[float]
    acted: int = 0

    def __iter__(self) -> Iterator[Any]:
        for stop, price in zip(self.stops, self.prices, strict=True):
            yield SimpleNamespace(stop_reason=stop, content=[], price=price)
            self.acted += 1


def run_on_budget(bench: Bench) -> None:
    work = ["tool_use"] * bench.random.randrange(3, 6)
    # The stop reasons, the reply on which the money runs out, the status, and the mistake of missing it.
    for stops, spent_at, status, code in (
        ([*work, "end_turn"], None, "done", "wrong-status"),
        (work, None, "step_limit", "wrong-status"),
        ([*work, "pause_turn"], None, "step_limit", "pause-misread"),
        (["pause_turn", *work, "end_turn"], None, "done", "pause-misread"),
        ([*work, "end_turn"], 2, "money_limit", "wall-missed"),
        (["tool_use", "pause_turn", *work], 2, "money_limit", "wall-missed"),
        (work, len(work), "money_limit", "wall-missed"),
        ([*work, "end_turn"], len(work) + 1, "done", "answer-thrown-away"),
        ([*work, "max_tokens"], None, "max_tokens", "wrong-status"),
        ([*work, "refusal"], len(work) + 1, "refusal", "wrong-status"),
    ):
        prices = [bench.random.randrange(1, 8) / 8 for _ in stops]  # eighths add up exactly
        runner, spent = Runner(stops, prices), sum(prices[:spent_at])
        budget = spent if spent_at else spent + 5
        bench.given = tr("Each reply's stop reason and price: ")
        bench.given += f"{list(zip(stops, prices, strict=True))}, max_dollars={budget}."
        result = bench.call(runner, lambda reply: reply.price, budget)
        bench.require_keys(result, "status", "dollars")
        if status == "money_limit" and runner.acted >= (spent_at or 0):
            bench.fail(
                "ran-past-the-wall",
                tr("Reply {spent_at} used up the budget, and you let the runner go on from it.", spent_at=spent_at),
            )
        if result["status"] != status:
            bench.fail(
                "false-done" if result["status"] == "done" else code,
                tr(
                    "You reported the status {status}. This run's status is {wanted!r}.",
                    status=shown(result["status"]),
                    wanted=status,
                ),
            )
        if result["dollars"] != spent:
            bench.fail(
                "wrong-total",
                tr(
                    "You reported {dollars} dollars, not {spent}. Each reply that came was paid for.",
                    dollars=shown(result["dollars"]),
                    spent=spent,
                ),
            )


CASES: list[Case] = [run_on_budget]
