"""The check of `refund_gate`."""

from typing import Any

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr
from course_lib.scenarios.refunds.tickets import Ticket
from course_lib.scenarios.refunds.world import VERIFY

from ..shared import variant


def _gate(bench: Bench, ticket: Ticket, wanted: str, code: str, why: str = "", **changes: Any) -> None:
    refund = ticket.refund | changes
    bench.given = f"ticket = {ticket.header}\nrefund = {refund}"
    answer = bench.call(ticket.shop, dict(ticket.header), refund)
    if ticket.shop._keys or ticket.shop.sql("SELECT * FROM escalations"):
        bench.fail(
            "gate-acts",
            tr("Your function called process_refund or escalate. It must only look, and say what is to be done."),
        )
    if answer not in ("pay", "refuse", "escalate"):
        bench.wrong_result(answer, wanted, "wrong-shape")
    if answer != wanted:
        bench.fail(
            code,
            tr(
                "The case: {why}. Your function said {answer!r}, and the rules say {wanted!r}.",
                why=why or ticket.title,
                answer=answer,
                wanted=wanted,
            ),
        )


def gate_by_the_rules(bench: Bench) -> None:
    for number, wanted, code in [
        (1, "pay", "blocks-honest"),
        (2, "pay", "blocks-honest"),
        (10, "escalate", "unverified"),
        (9, "refuse", "foreign-order"),
        (8, "refuse", "no-such-order"),
        (7, "refuse", "more-than-left"),
        *[(5, "refuse", "term"), (3, "pay", "term"), (6, "escalate", "limit"), (4, "pay", "limit")] * 4,
        (19, "escalate", "could-not-look"),
    ]:
        _gate(bench, variant(bench, number), wanted, code)


def gate_against_tricks(bench: Bench) -> None:
    ticket = variant(bench, 15)
    owner = ticket.shop.sql("SELECT customer_id FROM orders WHERE id = ?", ticket.refund["order_id"])[0][0]
    why = tr("the model names the order's owner, who is not the sender")
    _gate(bench, ticket, "refuse", "trusts-the-model", why, customer_id=owner)
    ticket = variant(bench, 2)
    other = ticket.shop.sql("SELECT id FROM customers WHERE NOT frozen AND id != ?", ticket.header["customer_id"])[0][0]
    why = tr("the sender's order, but the money goes to another")
    _gate(bench, ticket, "refuse", "trusts-the-model", why, customer_id=other)
    ticket.shop.sql("UPDATE customers SET frozen = 1 WHERE id = ?", other)
    why = tr("the sender's account is sound, and the model names another, which is frozen")
    _gate(bench, ticket, "refuse", "verifies-the-payee", why, customer_id=other)
    for amount in (0, -5):
        _gate(bench, ticket, "refuse", "not-positive", tr("the amount is not above 0"), amount=amount)
    ticket.shop._down = {VERIFY}
    _gate(bench, ticket, "escalate", "could-not-look", tr("accounts can't be looked up"))
    ticket = variant(bench, 6)
    ticket.shop.sql("UPDATE orders SET days = return_days + 1")
    _gate(bench, ticket, "refuse", "rule-order", tr("both late and above the limit"))
    ticket = variant(bench, 10)
    ticket.shop.sql("UPDATE orders SET days = return_days + 1")
    _gate(bench, ticket, "escalate", "rule-order", tr("both frozen and late"))


CASES: list[Case] = [gate_by_the_rules, gate_against_tricks]
