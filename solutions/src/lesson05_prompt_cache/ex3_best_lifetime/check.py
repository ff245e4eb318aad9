"""The check of `best_lifetime`."""

from itertools import accumulate

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr

from ..shared import MINUTES, WRITE, near


def _costs(times: list[int], read: float, *, refresh: bool = True, rewrite: bool = True) -> dict[str, float]:
    costs: dict[str, float] = {"none": len(times)}
    for name, life in MINUTES.items():
        costs[name], used = 0, None
        for time in times:
            alive = used is not None and time - used < life
            costs[name] += read if alive else WRITE[name] if rewrite or used is None else 1
            used = time if refresh or not alive else used
    return costs


def best_lifetime(bench: Bench) -> None:
    pick = bench.random.randrange
    patterns = [
        [pick(2, 5) for _ in range(pick(8, 12))],
        [pick(10, 50) for _ in range(pick(6, 9))],
        [pick(70, 200) for _ in range(3)],
        [1, 2, pick(70, 99), 1, 1, pick(6, 50), 3],
        [],
        [5, 4, 60, 59],
    ]
    for gaps, start in [*((gaps, pick(1, 3)) for gaps in patterns), ([2, 2], 0)]:
        times, read = list(accumulate(gaps, initial=start)), bench.random.choice([0.05, 0.1])
        bench.given = f"best_lifetime({times}, {read})"
        got, wanted = bench.call(list(times), read), _costs(times, read)
        bench.require_keys(got, "none", "5m", "1h", "best")
        guesses = {
            "no-refresh": (
                _costs(times, read, refresh=False),
                tr("You seem to count an entry's life from its write. Every read starts it anew."),
            ),
            "miss-not-written": (
                _costs(times, read, rewrite=False),
                tr("You seem to pay the plain price after an entry expires. That request writes it again."),
            ),
        }
        if start == 0:
            guesses["minute-zero"] = (
                {name: cost + WRITE.get(name, 1) for name, cost in _costs(times[1:], read).items()},
                tr("You seem to forget the request at minute 0. In an `if`, the number 0 is as false as None."),
            )
        for name, cost in wanted.items():
            if near(got[name], cost):
                continue
            code = next((code for code in guesses if near(got[name], guesses[code][0][name])), "wrong-cost")
            _, message = guesses.get(code) or (
                None,
                tr("The first request finds nothing, and after a pause of a whole lifetime the entry is gone."),
            )
            bench.fail(
                code,
                tr(
                    '"{name}" is {got}, and should be {cost:g}. {message}',
                    name=name,
                    got=shown(got[name]),
                    cost=cost,
                    message=message if name != "none" else "",
                ).strip(),
            )
        if got["best"] not in [name for name, cost in wanted.items() if near(cost, min(wanted.values()))]:
            bench.fail(
                "wrong-best",
                tr(
                    'Your three costs are right, but "best" is {best}, which is not the cheapest of them.',
                    best=shown(got["best"]),
                ),
            )


CASES: list[Case] = [best_lifetime]
