"""The check of `true_bill`."""

import copy
import math

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json

_PRICED = {"input_tokens": "input", "output_tokens": "output", "cache_read_input_tokens": "cache_read"}


def _prices(bench: Bench) -> dict[str, float]:
    base = bench.random.randrange(2, 9)
    return {"input": base, "output": 5 * base, "cache_read": base / 10, "search": bench.random.randrange(1, 5) / 100}


def _pass(bench: Bench, kind: str, cached: int = 0) -> Json:
    read, written = bench.random.randrange(10, 99) * 1000, bench.random.randrange(2, 30) * 100
    return {"type": kind, "input_tokens": read, "output_tokens": written, "cache_read_input_tokens": cached}


def _top_level(passes: list[Json]) -> Json:
    return {key: sum(each[key] for each in passes if each["type"] == "message") for key in _PRICED}


def _dollars(passes: list[Json], prices: dict[str, float]) -> float:
    return float(sum(each[key] * prices[name] for each in passes for key, name in _PRICED.items()) / 1e6)


def _expect(
    bench: Bench, usages: list[Json], prices: dict[str, float], wanted: float, *slips: tuple[float, str, str]
) -> None:
    """Each slip is the sum that a known mistake would give, with its diagnosis."""

    def explain(error: BaseException) -> None:
        optional = isinstance(error, KeyError) and error.args in (("iterations",), ("server_tool_use",))
        if optional or "'NoneType' object" in str(error):
            said = f"{type(error).__name__}: {error}"
            bench.fail(
                "absent-field", tr("{said}. `iterations` and `server_tool_use` may be missing or None.", said=said)
            )

    bench.given = f"usages={usages}, prices={prices}"
    result = bench.call(copy.deepcopy(usages), dict(prices), explain=explain)
    if not isinstance(result, int | float):
        bench.fail("wrong-shape", tr("Your function returned {result}. Expected a number.", result=shown(result)))
    if math.isclose(result, wanted, abs_tol=1e-9):
        return
    for dollars, code, cause in slips:
        if math.isclose(result, dollars, abs_tol=1e-9):
            bench.fail(
                code, tr("You got {result:.4f}, and the bill is {wanted:.4f}. ", result=result, wanted=wanted) + cause
            )
    bench.wrong_result(result, round(wanted, 8))


def plain_replies(bench: Bench) -> None:
    prices = _prices(bench)
    passes = [_pass(bench, "message"), _pass(bench, "message", bench.random.randrange(10, 99) * 1001)]
    usages = [_top_level(passes[:1]), _top_level(passes[1:]) | {"iterations": None, "server_tool_use": None}]
    _expect(
        bench,
        usages,
        prices,
        _dollars(passes, prices),
        (_dollars(passes, prices | {"cache_read": 0}), "no-cache", tr("Tokens read from the cache have a price too.")),
        (0, "only-iterations", tr("A reply with no `iterations` is one pass, counted at the top level.")),
        (_dollars(passes, prices) * 1e6, "per-million", tr("The prices are for a million tokens.")),
    )
    _expect(bench, [], prices, 0)


def compactions(bench: Bench) -> None:
    prices = _prices(bench)
    for kinds in ("compaction message", "message compaction message compaction message", "compaction"):
        passes = [_pass(bench, kind, bench.random.randrange(9) * 1000) for kind in kinds.split()]
        top = _top_level(passes)
        wanted, visible = _dollars(passes, prices), _dollars([top], prices)
        _expect(
            bench,
            [top | {"iterations": passes}],
            prices,
            wanted,
            (visible, "top-level-only", tr("That is the top level alone, which leaves the compaction out.")),
            (
                wanted + visible,
                "counted-twice",
                tr("A `message` pass is in the list and at the top level. Count it once."),
            ),
            (
                visible + _dollars(passes[1:2], prices),
                "one-compaction",
                tr("One request can hold several compactions."),
            ),
        )


def searches(bench: Bench) -> None:
    prices, counts = _prices(bench), bench.random.sample(range(2, 9), 2)
    passes = [_pass(bench, kind) for kind in ("message", "compaction", "message")]
    usages = [_top_level(passes[:1]), _top_level(passes[1:]) | {"iterations": passes[1:]}]
    for usage, count in zip(usages, counts, strict=True):
        usage["server_tool_use"] = {"web_search_requests": count, "web_fetch_requests": 1}
    tokens, (first, second) = _dollars(passes, prices), (count * prices["search"] for count in counts)
    once = tr("A reply's searches are counted once, at the top level, however many passes it has.")
    _expect(
        bench,
        usages,
        prices,
        tokens + first + second,
        (tokens, "no-search-fee", tr("Each search has a fee, on top of the tokens.")),
        (tokens + (first + second) / 1e6, "no-search-fee", tr("The price of a search is for one, not for a million.")),
        (tokens + first, "searches-by-pass", once),
        (tokens + first + 2 * second, "searches-by-pass", once),
    )


CASES: list[Case] = [plain_replies, compactions, searches]
