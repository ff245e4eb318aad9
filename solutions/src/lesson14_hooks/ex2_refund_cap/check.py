"""The check of `refund_cap`."""

import re
from itertools import count
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json

from ..shared import decide, require

_STRANGERS = count(100)  # a total that outlives its hooks outlives a check too, so each check needs a new customer


def refund_cap(bench: Bench) -> None:
    limit, part = bench.random.randrange(200, 300), bench.random.randrange(110, 140)
    first, second = bench.random.sample(range(1, 50), 2)
    left = limit - part

    def fresh() -> Any:
        bench.given = f"limit={limit}"
        pair = bench.call(limit)
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and all(map(callable, pair))):
            bench.fail(
                "wrong-shape",
                tr("Your function returned {pair}. Expected two functions: before, after.", pair=shown(pair)),
            )
        return pair

    def refund(customer: int, amount: int, allowed: bool, code: str, why: str, *, works: bool = True) -> str:
        arguments = {"customer_id": customer, "order_id": bench.random.randrange(500, 999), "amount": amount}
        reason = decide(bench, before, "process_refund", arguments)
        require(bench, reason, allowed, code, why)
        if allowed:
            bench.given += tr(": paid") if works else tr(": failed")
        else:
            bench.given += tr(": denied")
        if allowed and works:
            bench.call_other(after, "process_refund", dict(arguments))
        return reason or ""

    within, stranger = tr("It is within the limit."), next(_STRANGERS)
    before, after = fresh()
    refund(stranger, part, True, "too-strict", within)
    before, after = fresh()
    why = tr("It counts what an earlier pair of hooks paid.")
    refund(stranger, limit - 1, True, "not-fresh", why, works=False)
    refund(first, limit + 1, False, "over-limit", tr("It is over the limit."))
    refund(first, part, True, "too-strict", within)
    why = tr("This customer has had {part} already.", part=part)
    reason = refund(first, left + 1, False, "split", why)
    if str(left) not in re.findall(r"\d+", reason):
        bench.fail(
            "vague-reason",
            tr(
                "The reason is {reason}. It should say that {left} is left, or the model can only guess.",
                reason=shown(reason),
                left=left,
            ),
        )
    why = tr("This is another customer, who has had nothing.")
    refund(second, limit - 1, True, "shared-total", why, works=False)
    why = tr("The refund before it failed, and paid nothing.")
    refund(second, limit - 2, True, "counts-unpaid", why)
    for amount in (-part, 0):
        refund(first, amount, False, "not-positive", tr("An amount must be above zero."))
    others: list[tuple[str, Json]] = [
        ("charge_card", {"customer_id": first, "amount": limit + 1}),
        ("read_ticket", {"ticket_id": 1}),
    ]
    for name, arguments in others:
        why = tr("It is not a refund.")
        require(bench, decide(bench, before, name, arguments), True, "other-tools", why)
        bench.call_other(after, name, dict(arguments))
    why = tr("Refunds alone count, and they are within the limit.")
    refund(first, left - 1, True, "other-tools", why)
    refund(first, 1, True, "at-the-limit", tr("The total is exactly the limit."))
    refund(first, 1, False, "split", tr("This customer has had the whole limit."))


CASES: list[Case] = [refund_cap]
