"""The check of `run_team`."""

import copy
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def _team(bench: Bench, needs: list[list[int]], budget: int, reserve: int) -> None:
    waves = [[f"{'abcd'[i]}{j + 1}" for j in range(len(wave))] for i, wave in enumerate(needs)]
    bench.given = f"run_team({waves}, {budget}, {reserve}, run_wave)"
    bills: list[int] = []

    def run_wave(limits: dict[str, Any]) -> dict[str, Any]:
        if len(bills) == len(waves) or set(limits) != set(wave := waves[len(bills)]):
            bench.fail(
                "wrong-wave",
                tr(
                    "You started {limits}. Waves start whole and in order, and none is skipped.",
                    limits=shown(list(limits)),
                ),
            )
        left, promised = budget - sum(bills), sum(limits.values())
        said = tr(
            "With {left} cents left and {reserve} in reserve, you gave the limits {limits}.",
            left=left,
            reserve=reserve,
            limits=limits,
        )
        if any(limit != int(limit) for limit in limits.values()):
            bench.fail("not-whole", tr("{said} Limits are whole cents.", said=said))
        if promised > left - reserve:
            bench.fail(
                "promised-twice" if promised > left else "reserve-spent",
                tr(
                    "{said} Together they may spend {promised}, and only {left} is free.",
                    said=said,
                    promised=promised,
                    left=left - reserve,
                ),
            )
        if (share := (left - reserve) // len(wave)) < 1:
            bench.fail(
                "started-penniless", tr("{said} There is not a cent for each, so this wave must not start.", said=said)
            )
        if set(limits.values()) != {share}:
            bench.fail(
                "wrong-share",
                tr(
                    "{said} Each should get {share}: an equal share of all that is free by now.", said=said, share=share
                ),
            )
        spent = {name: min(need, share) for name, need in zip(wave, needs[len(bills)], strict=True)}
        bills.append(sum(spent.values()))
        return spent

    result = bench.call(copy.deepcopy(waves), budget, reserve, run_wave)
    left = budget - sum(bills)
    if len(bills) < len(waves) and left - reserve >= len(waves[len(bills)]):
        bench.fail(
            "wave-not-run", tr("There was money for the wave {waves}, and it never started.", waves=waves[len(bills)])
        )
    if result == left - reserve:
        bench.fail(
            "reserve-left-out",
            tr(
                "You returned {result}, and {left} cents are left. The reserve is not spent yet, so it counts too.",
                result=result,
                left=left,
            ),
        )
    if result != left:
        bench.wrong_result(result, left)


def run_team(bench: Bench) -> None:
    roll = bench.random.randrange
    _team(bench, [[roll(3, 9)], [90, roll(3, 9), 90], [roll(3, 9), 90]], roll(100, 130), roll(10, 20))
    _team(bench, [[90, 90, 90], [5, 5, 5], [1]], 3 * roll(10, 20) + 12, 10)  # two cents are free after the first
    _team(bench, [[4], [5, 5, 5]], 17, 10)
    _team(bench, [[5]], 10, 10)
    _team(bench, [[5]], 8, 10)


CASES: list[Case] = [run_team]
