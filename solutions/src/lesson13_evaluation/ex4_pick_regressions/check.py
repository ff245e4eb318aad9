"""The check of `pick_regressions`."""

import copy
from itertools import combinations

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def _pick(bench: Bench, columns: list[list[int]], red: list[int], too_long: str = "not-smallest") -> None:
    """For each bug, the worlds that it fails in, and those that the healthy agent fails in, as numbers below 12."""
    seeds = bench.random.sample(range(100), 12)
    healthy = sorted(seeds[i] for i in red)
    failures = {f"bug_{n}": sorted(seeds[i] for i in column) for n, column in enumerate(columns, 1)}
    catchers = {bug: usable for bug, each in failures.items() if (usable := set(each) - set(healthy))}
    bench.given = f"pick_regressions({failures}, healthy={healthy})"
    result = bench.call(copy.deepcopy(failures), healthy[:])
    subsets = (picked for size in range(len(seeds) + 1) for picked in combinations(seeds, size))
    best = next(picked for picked in subsets if not any(usable.isdisjoint(picked) for usable in catchers.values()))
    if result is None:
        if not catchers:
            code = "nothing-to-catch"
            note = tr("No bug can be caught, so no seed is needed.")
        elif hopeless := ", ".join(bug for bug in failures if bug not in catchers):
            code = "uncatchable-bug"
            note = tr("No usable seed catches {hopeless}.", hopeless=hopeless)
        elif len(best) == len(set().union(*catchers.values())):
            code, note = "stops-short", tr("Here every seed is needed.")
        else:
            code, note = "wrong-shape", ""
        bench.fail(
            code,
            tr(
                "Your function returned None. Expected a list, such as {best}. {note}", best=sorted(best), note=note
            ).strip(),
        )
    if not isinstance(result, list | tuple | set) or not all(isinstance(seed, int) for seed in result):
        bench.fail(
            "wrong-shape", tr("Your function returned {result}. Expected a list of seeds.", result=shown(result))
        )
    if always_red := sorted(set(result) & set(healthy)):
        bench.fail(
            "always-red",
            tr(
                "You picked seed {always_red}, on which the healthy agent fails too. It can't tell a bug from no bug.",
                always_red=always_red[0],
            ),
        )
    if missed := ", ".join(bug for bug, usable in catchers.items() if usable.isdisjoint(result)):
        bench.fail(
            "bug-uncaught",
            tr(
                "Your seeds, {result}, let through {missed}, which another seed would catch.",
                result=shown(result),
                missed=missed,
            ),
        )
    if len(result) > len(best):
        bench.fail(
            too_long,
            tr(
                "Your seeds, {result}, catch all that can be caught, but so does the shorter {best}.",
                result=shown(result),
                best=sorted(best),
            ),
        )


def pick_regressions(bench: Bench) -> None:
    _pick(bench, [[0, 1, 2], [0, 1, 2], [0, 1, 2, 3], [4]], [], "spare-seeds")
    _pick(bench, [[0, 3], [1, 3], [2, 3]], [], "spare-seeds")
    _pick(bench, [[0, 1], [0, 2], [0, 2, 3]], [0])
    _pick(bench, [[0], [1], [2]], [])
    _pick(bench, [[0, 1], [0], [], [0, 2]], [0])
    _pick(bench, [[0], []], [0])
    _pick(bench, [[0, 2], [0, 2], [0, 3], [1, 2], [1, 2], [1, 4]], [], "greedy")  # the widest seed is not needed
    _pick(bench, [[0, 2], [0, 2], [0, 2], [0, 3], [0, 4], [1, 2], [1, 2], [1, 2], [1, 3], [1, 4]], [], "greedy")
    for _ in range(6):
        _pick(bench, [[0, *bench.random.sample(range(1, 12), bench.random.randint(1, 4))] for _ in range(9)], [0])


CASES: list[Case] = [pick_regressions]
