"""The check of `fit_estimator`."""

import copy
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def fit_estimator(bench: Bench) -> None:
    dice, fitted = bench.random, []
    for scale in (dice.uniform(1.4, 1.6), dice.uniform(1.1, 1.2)):
        overhead = {False: dice.randrange(60, 120), True: dice.randrange(600, 1200)}
        samples = [
            {"count": size, "tools": tools, "input_tokens": round(scale * size + overhead[tools] + dice.uniform(-3, 3))}
            for tools in overhead
            for rough in (40, 300, 800, 1500, 2400, 4000)
            for size in [round(rough * dice.uniform(0.8, 1.2))]
        ]
        dice.shuffle(samples)
        given = tr("{count} samples, which begin with {samples}", count=len(samples), samples=samples[:3])
        bench.given = given
        if not callable(estimate := bench.call(copy.deepcopy(samples))):
            bench.fail(
                "not-a-function",
                tr(
                    "You returned {estimate}. Return the function `estimate` itself, without calling it.",
                    estimate=shown(estimate),
                ),
            )
        fitted.append((given, estimate, scale, overhead))
        _try_estimator(bench, estimate, scale, overhead)
    bench.given, estimate, scale, overhead = fitted[0]
    _try_estimator(bench, estimate, scale, overhead, refitted=True)


def _try_estimator(
    bench: Bench, estimate: Any, scale: float, overhead: dict[bool, int], refitted: bool = False
) -> None:
    got = {
        (size, tools): bench.call_other(estimate, size, tools) for size in (10, 600, 9000) for tools in (False, True)
    }
    for (size, tools), value in got.items():
        if isinstance(value, bool) or not isinstance(value, int | float):
            bench.fail(
                "not-a-number",
                tr(
                    "estimate({size}, {tools}) returned {value}, which is not a number of tokens.",
                    size=size,
                    tools=tools,
                    value=shown(value),
                ),
            )
    for (size, tools), value in got.items():
        real = scale * size + overhead[tools]
        if abs(value - real) <= max(0.05 * real, 20):
            continue
        slope = (got[9000, tools] - got[600, tools]) / 8400
        if refitted:
            code, why = (
                "shared-state",
                tr("It was right until fit_estimator was called for another model: the two share their numbers."),
            )
        elif abs(got[10, tools] - 10 * slope) < 15 and slope < 10 * scale:  # any steeper, and the slope is the fault
            code, why = (
                "no-overhead",
                tr("Your estimate shrinks to nothing with the text, but even an empty request takes some tokens."),
            )
        elif got[size, True] == got[size, False]:
            code, why = ("ignores-tools", tr("You give the same estimate with tools and without."))
        elif abs(slope - scale) > 0.05 * scale:
            code, why = (
                "wrong-scale",
                tr(
                    "One more token of text adds {slope:.2f} to your estimate, and about {scale:.2f} in the samples.",
                    slope=slope,
                    scale=scale,
                ),
            )
        else:
            code, why = ("wrong-overhead", tr("The estimate grows at the right rate, but its fixed part is off."))
        bench.fail(
            code,
            tr(
                "estimate({size}, {tools}) gave {value:.0f}, and such a request takes {real:.0f}. {why}",
                size=size,
                tools=tools,
                value=value,
                real=real,
                why=why,
            ),
        )


CASES: list[Case] = [fit_estimator]
