"""The check of `worst_night`."""

from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def worst_night(bench: Bench) -> None:
    pick = bench.random.randrange
    for _ in range(3):
        price, steps = pick(3, 12), pick(20, 60)
        plain = {"jobs": pick(2, 9), "restarts": 0, "max_steps": steps, "max_retries": 0, "max_cents": None}
        # What changes, how many requests one job then makes, and the mistake of a function that misjudges it.
        kinds: list[tuple[dict[str, int], int, str, str]] = [
            ({}, steps, "wrong-result", tr("Each job takes all its steps.")),
            (
                {"max_retries": (retries := pick(2, 5))}, steps * (retries + 1), "transport-retries",
                tr("A step is one request and its retries."),
            ),
            (
                {"restarts": (restarts := pick(1, 4))}, steps * (restarts + 1), "restarts",
                tr("A job is one run and its restarts."),
            ),
            (
                {"max_cents": price * 7}, 7, "money-wall",
                tr(
                    "The money limit comes first here. Having counted exactly `max_cents`, a run starts no step.",
                ),
            ),
            (
                {"max_cents": price * 900}, steps, "step-limit",
                tr("The step limit comes first here."),
            ),
            (
                {"max_cents": price * 7 + 1}, 8, "last-step",
                tr("With a cent left, one more step starts."),
            ),
            (
                {"max_cents": price * 7, "max_retries": 2, "restarts": 1}, 42, "wall-sees-all",
                tr(
                    "The money limit counts one request a step, and starts from zero in each run.",
                ),
            ),
            (
                {"max_cents": 0}, 0, "zero-is-a-wall",
                tr("A limit of 0 is not the same as no limit."),
            ),
        ]  # fmt: skip
        for change, requests, code, why in kinds:
            limits: dict[str, Any] = plain | change
            bench.given = f"worst_night({limits}, {price})"
            if (result := bench.call(dict(limits), price)) != (wanted := limits["jobs"] * requests * price):
                got = shown(result)
                bench.fail(code, tr("You returned {got}, not {wanted}. {why}", got=got, wanted=wanted, why=why))


CASES: list[Case] = [worst_night]
