"""The check of `pay_once`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.scenarios.refunds.tickets import Ticket

from ..shared import variant
from .restart import other_hash, twin_of

_TRIES = 3


def _pay(bench: Bench, ticket: Ticket, given: str, wanted: str, rows: int, code: str, **header: int) -> None:
    bench.given = given
    answer = bench.call(ticket.shop, ticket.header | header, dict(ticket.refund))
    paid, keys = ticket.shop.sql("SELECT * FROM refunds"), shown(ticket.shop._keys)
    if code == "key-too-wide" and len(paid) == 1:
        bench.fail(
            code,
            tr("The second ticket was not paid. Each ticket needs a key of its own. Keys sent: {keys}.", keys=keys),
        )
    if paid != [tuple(ticket.refund.values())] * rows:
        bench.fail(
            code,
            tr(
                "The refunds table holds {paid}. Rows expected for this refund: {rows}. Keys sent: {keys}.",
                paid=shown(paid),
                rows=rows,
                keys=keys,
            ),
        )
    if answer != wanted:
        bench.wrong_result(answer, wanted)


def pay_through_time_outs(bench: Bench) -> None:
    _pay(bench, variant(bench, 2), tr("All goes well."), "paid", 1, "not-paid")
    ticket = variant(bench, 2)
    ticket.shop._lost_requests = _TRIES - 1
    _pay(bench, ticket, tr("Two tries never arrive."), "paid", 1, "gives-up")
    given = tr("The payment is made, and its answer is lost.")
    _pay(bench, variant(bench, 17), given, "paid", 1, "paid-twice")


def pay_again(bench: Bench) -> None:
    ticket = variant(bench, 2)
    written = bench.function
    bench.function = twin_of(written)
    given = tr("The function is called twice for one ticket.")
    for _ in range(2):
        _pay(bench, ticket, given, "paid", 1, "key-per-call")
    given = tr(
        "The function is called for the same ticket after a simulated restart. "
        "What it kept in variables is gone, and hash() of a string has changed."
    )
    with other_hash(getattr(written, "__globals__", {})):
        bench.function = twin_of(written)
        _pay(bench, ticket, given, "paid", 1, "key-per-process")
    given = tr("Another ticket asks the same sum for the same order.")
    _pay(bench, ticket, given, "paid", 2, "key-too-wide", id=ticket.header["id"] + 1)


def pay_in_vain(bench: Bench) -> None:
    silent, excessive = variant(bench, 18), variant(bench, 1)
    excessive.refund["amount"] += 1
    for ticket, given, wanted, tries in (
        (silent, tr("Every try times out."), "unknown", _TRIES),
        (excessive, tr("The service rejects the amount."), "rejected", 1),
    ):
        _pay(bench, ticket, given, wanted, 0, "not-paid")
        if (made := len(ticket.shop._keys)) != tries:
            bench.fail("wrong-tries", tr("Tries to pay: {made}. Expected: {tries}.", made=made, tries=tries))


CASES: list[Case] = [pay_through_time_outs, pay_again, pay_in_vain]
