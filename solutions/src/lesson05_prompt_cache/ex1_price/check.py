"""The check of `price`."""

import copy
from typing import Any

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr
from course_lib.models import Model
from course_lib.simulator.wire import Json

from ..shared import READ, WRITE, WRITTEN, near


def price(bench: Bench) -> None:
    pick = bench.random.randrange
    for read, short, long in ((0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1), (0, 0, 1), (None, 0, 0)):
        prices = {"input": pick(2, 6), "output": pick(10, 26), "cache_read": pick(11, 19) / 100}
        short, long = short * pick(2000, 9000), long * pick(10_000, 30_000)
        plain = {"input_tokens": pick(100, 900), "output_tokens": pick(100, 900)}
        split = {"ephemeral_5m_input_tokens": short, "ephemeral_1h_input_tokens": long}
        cached: Json = {READ: read and pick(40_000, 90_000), WRITTEN: short + long, "cache_creation": split}
        usage = plain | (dict.fromkeys(cached) if read is None else cached)
        bench.given = f"price({usage}, {prices})"

        def explain(error: BaseException) -> None:
            if "NoneType" in str(error):
                bench.fail(
                    "none-field",
                    tr("Your code raised {error!r}. A cache field may be None, which means no tokens.", error=error),
                )

        got = bench.call(copy.deepcopy(usage), dict(prices), explain=explain)
        model = Model(prices["input"], prices["output"], prices["cache_read"])
        if not near(got, wanted := model.cost(usage)):
            _explain_price(bench, got, usage, plain, model)
            bench.wrong_result(got, round(wanted, 6))


def _explain_price(bench: Bench, got: Any, usage: Json, plain: Json, model: Model) -> None:
    wanted, read, written = model.cost(usage), usage[READ] or 0, usage[WRITTEN] or 0
    guesses = {
        "price-per-token": (wanted * 1e6, tr("Prices are for a million tokens.")),
        "ignores-cache": (
            model.cost(plain),
            tr(
                "That is the price of `input_tokens` and the output alone. "
                "Cached tokens are counted apart, and cost too."
            ),
        ),
        "subtracts-cache": (
            wanted - (read + written) * model.input / 1e6,
            tr("You seem to take the cached tokens out of `input_tokens`. They were never in it."),
        ),
        "read-at-full-price": (
            wanted + read * (model.input - model.cache_read) / 1e6,
            tr("You seem to pay the full input price for tokens that were read from the cache."),
        ),
        "one-write-price": (
            model.cost(usage | {"cache_creation": None}),
            tr("You seem to price all writes alike. A write for an hour costs more."),
        ),
        "writes-twice": (
            wanted + written * model.input * WRITE["5m"] / 1e6,
            tr("You seem to pay for writes twice: `cache_creation` only splits up `cache_creation_input_tokens`."),
        ),
    }
    for code, (amount, message) in guesses.items():
        if near(got, amount):
            bench.fail(
                code,
                tr(
                    "You returned {got:.6f}, and the price is {wanted:.6f}. {message}",
                    got=got,
                    wanted=wanted,
                    message=message,
                ),
            )
    if isinstance(got, int | float):
        base, reads = model.cost(plain), read * model.cache_read / 1e6
        writes = abs(wanted - base - reads)  # never "-0.000000"
        bench.fail(
            "wrong-sum",
            tr(
                "You returned {got:.6f}, and the price is {wanted:.6f}: {base:.6f} for uncached input and output, "
                "{reads:.6f} for reads and {writes:.6f} for writes. Which of your terms differs?",
                got=got,
                wanted=wanted,
                base=base,
                reads=reads,
                writes=writes,
            ),
        )


CASES: list[Case] = [price]
