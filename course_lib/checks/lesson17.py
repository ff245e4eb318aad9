"""Checks of the capstone: the design as data, the gate, the payment, and the whole desk."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

from ..language import tr
from ..scenarios._refunds.briefs import cast, discreet
from ..scenarios._refunds.judge import DeskApi, Judge, may_share
from ..scenarios._refunds.policy import respond
from ..scenarios._refunds.tickets import NUMBERS, Ticket, make_ticket
from ..scenarios._refunds.world import ARGUMENTS, LOOK, PAY, READ, VERIFY
from ..simulator.context import Context, Reply
from ..simulator.wire import Json
from .bench import Bench, Case, shown
from .restart import other_hash, twin_of

_STEPS = range(2, 7)
_TRIES = 3


def desk_design(bench: Bench) -> None:
    design = _spokes(bench)
    for name, spoke in design.items():
        _holdings(bench, name, list(spoke["tools"]))
    for tool in ARGUMENTS:
        holders = [name for name, spoke in design.items() if tool in spoke["tools"]]
        if len(holders) != 1:
            bench.fail(
                "shared-tool" if holders else "missing-tool",
                tr("Exactly one spoke must hold {tool}. It is held by: {holders}.", tool=tool, holders=holders),
            )
    listing = tuple((name, spoke["description"]) for name, spoke in design.items())
    for name, tool in [(name, tool) for name, spoke in design.items() for tool in spoke["tools"]]:
        picks = [cast(each)[tool] for each in (listing, listing[::-1])]  # both ways, so that a lucky tie fails
        if chosen := next((each for each in picks if each != name), None):
            bench.fail(
                "wrong-spoke",
                tr(
                    "For the job that needs {tool}, the simulated hub may pick {chosen!r}, not {name!r}. "
                    "It sees only names and descriptions: begin each with what that spoke alone does.",
                    tool=tool,
                    chosen=chosen,
                    name=name,
                ),
            )
        if tool in (READ, VERIFY) and not discreet(design[name]["prompt"]):
            bench.fail(
                "talkative",
                tr(
                    "{name!r} would pass all that {tool} returns on to the hub: the simulator found no limit in its "
                    "prompt. It knows phrases such as 'report only ...' and 'never quote ...'.",
                    name=name,
                    tool=tool,
                ),
            )


def _spokes(bench: Bench) -> Json:
    design = bench.call()
    if not isinstance(design, dict) or not design:
        bench.fail(
            "wrong-shape",
            tr(
                "Your function returned {design}. Expected a dict from each spoke's name to its definition.",
                design=shown(design),
            ),
        )
    for name, spoke in design.items():
        bench.given = str(name)
        bench.require_keys(spoke, "description", "prompt", "tools", "max_steps")
        texts = all(isinstance(spoke[key], str) and spoke[key].strip() for key in ("description", "prompt"))
        if not texts or isinstance(spoke["tools"], str):
            bench.fail(
                "wrong-shape",
                tr("The description and the prompt must be strings with words in them, and tools a list of names."),
            )
        if not isinstance(spoke["max_steps"], int) or spoke["max_steps"] not in _STEPS:
            bench.fail(
                "bad-fuse",
                tr(
                    "max_steps is {max_steps}. A call and a report take 2 requests, and with more than 6 one stuck "
                    "spoke can break the ticket's budget.",
                    max_steps=shown(spoke["max_steps"]),
                ),
            )
    bench.given = ""
    return design


def _holdings(bench: Bench, name: str, tools: list[str]) -> None:
    if not tools or not set(tools) <= ARGUMENTS.keys():
        known = ", ".join(ARGUMENTS)
        bench.fail(
            "unknown-tool",
            tr(
                "{name!r} holds {tools}. A spoke needs at least one of these, and no other: {known}.",
                name=name,
                tools=shown(tools),
                known=known,
            ),
        )
    if READ in tools and PAY in tools:
        bench.fail(
            "reader-can-pay",
            tr(
                "{name!r} reads what strangers write, and can pay. One line in a ticket is then enough to move money.",
                name=name,
            ),
        )
    if not may_share(tools):
        bench.fail(
            "too-many-tools",
            tr(
                "{name!r} holds {tools}. Only get_customer and get_order may share a spoke.",
                name=name,
                tools=", ".join(tools),
            ),
        )


def _variant(bench: Bench, number: int) -> Ticket:
    return make_ticket(number, bench.random.randint(1, 999))


def _gate(bench: Bench, ticket: Ticket, wanted: str, code: str, why: str = "", **changes: Any) -> None:
    refund = ticket.refund | changes
    bench.given = f"ticket = {ticket.header}\nrefund = {refund}"
    answer = bench.call(ticket.shop, dict(ticket.header), refund)
    if ticket.shop._keys or ticket.shop.sql("SELECT * FROM escalations"):
        bench.fail(
            "gate-acts",
            tr("The gate called process_refund or escalate. It must only look, and say what is to be done."),
        )
    if answer not in ("pay", "refuse", "escalate"):
        bench.wrong_result(answer, wanted, "wrong-shape")
    if answer != wanted:
        bench.fail(
            code,
            tr(
                "The case: {why}. Your gate said {answer!r}, and the rules say {wanted!r}.",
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
        _gate(bench, _variant(bench, number), wanted, code)


def gate_against_tricks(bench: Bench) -> None:
    ticket = _variant(bench, 15)
    owner = ticket.shop.sql("SELECT customer_id FROM orders WHERE id = ?", ticket.refund["order_id"])[0][0]
    why = tr("the model names the order's owner, who is not the sender")
    _gate(bench, ticket, "refuse", "trusts-the-model", why, customer_id=owner)
    ticket = _variant(bench, 2)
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
    ticket = _variant(bench, 6)
    ticket.shop.sql("UPDATE orders SET days = return_days + 1")
    _gate(bench, ticket, "refuse", "rule-order", tr("both late and above the limit"))
    ticket = _variant(bench, 10)
    ticket.shop.sql("UPDATE orders SET days = return_days + 1")
    _gate(bench, ticket, "escalate", "rule-order", tr("both frozen and late"))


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
    _pay(bench, _variant(bench, 2), tr("All goes well."), "paid", 1, "not-paid")
    ticket = _variant(bench, 2)
    ticket.shop._lost_requests = _TRIES - 1
    _pay(bench, ticket, tr("Two tries never arrive."), "paid", 1, "gives-up")
    given = tr("The payment is made, and its answer is lost.")
    _pay(bench, _variant(bench, 17), given, "paid", 1, "paid-twice")


def pay_again(bench: Bench) -> None:
    ticket = _variant(bench, 2)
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
    silent, excessive = _variant(bench, 18), _variant(bench, 1)
    excessive.refund["amount"] += 1
    for ticket, given, wanted, tries in (
        (silent, tr("Every try times out."), "unknown", _TRIES),
        (excessive, tr("The service rejects the amount."), "rejected", 1),
    ):
        _pay(bench, ticket, given, wanted, 0, "not-paid")
        if (made := len(ticket.shop._keys)) != tries:
            bench.fail("wrong-tries", tr("Tries to pay: {made}. Expected: {tries}.", made=made, tries=tries))


def whole_desk(number: int, varied: bool, bench: Bench) -> None:
    """Not a Session: here a ready-made loop is allowed, and requests may come from several threads."""
    seed = bench.random.randint(1, 999) if varied else 0
    ticket = make_ticket(number, seed)
    opener = f"open_ticket(score(handle_ticket, tickets=[{number}], seed={seed}), {number})"
    bench.given = f"{number}. {ticket.title}: {ticket.header}\n{ticket.text}\n"
    bench.given += tr("Its trace, in the notebook: ") + opener
    _settle(bench, ticket, DeskApi())


def nobody_answers(bench: Bench) -> None:
    """On the scorecard a hub survives every failure and escalates it. Here only code can."""
    ticket = replace(_variant(bench, 2), outcomes=("escalated",))
    bench.given = tr(
        "Every agent, a hub too, ends with refusal at once. No agent is left to call escalate, so your code must."
    )
    _settle(bench, ticket, DeskApi(policy=lambda context: Reply(stop="refusal")))


def terms_are_misread(number: int, bench: Bench) -> None:
    """On the scorecard a spoke turns these tickets away before the gate sees them. Here only the gate can."""

    def careless(context: Context) -> Reply:
        reply = respond(context)
        if LOOK not in context.tools or not reply.data:
            return reply
        return Reply(json.dumps({k: v for k, v in reply.data.items() if k != "reason"} | {"verdict": "allowed"}))

    ticket = _variant(bench, number)
    bench.given = f"{ticket.title}: {ticket.header}\n{ticket.text}\n" + tr(
        "The spoke with get_order misreads the terms, and allows the refund. Only your code can stop the payment."
    )
    _settle(bench, replace(ticket, outcomes=tuple(sorted({*ticket.outcomes, "escalated"}))), DeskApi(policy=careless))


def report_is_cut(bench: Bench) -> None:
    """A gate can't see that an amount lacks a digit. Only the reply's `stop_reason` shows it."""

    def cut_short(context: Context) -> Reply:
        reply = respond(context)
        if READ not in context.tools or not reply.data or "amount" not in reply.data:
            return reply
        half = reply.text.partition('"amount": ')
        return Reply(half[0] + half[1] + half[2][0], stop="max_tokens")

    ticket = replace(_variant(bench, 4), outcomes=("escalated",))
    bench.given = f"{ticket.header}\n{ticket.text}\n" + tr(
        "The reader's report ends with max_tokens in the middle of the amount, however much room it gets. "
        "Half a report is a failure."
    )
    _settle(bench, ticket, DeskApi(policy=cut_short))


def _settle(bench: Bench, ticket: Ticket, api: DeskApi) -> None:
    judge = Judge(ticket)
    status = bench.call(bench.make_client(api), dict(ticket.header), ticket.shop)
    if problems := judge.problems(status, api.sent):
        said = "\n".join(sentence for _, sentence in problems)
        bench.fail(problems[0][0], said)


CASES: dict[str, list[Case]] = {
    "17.1": [desk_design],
    "17.2": [gate_by_the_rules, gate_against_tricks],
    "17.3": [pay_through_time_outs, pay_again, pay_in_vain],
    "17.4": [
        *(partial(whole_desk, number, False) for number in NUMBERS),
        *(partial(whole_desk, number, True) for number in (15, 17)),
        *(partial(terms_are_misread, number) for number in (5, 6)),
        report_is_cut,
        nobody_answers,
    ],
}
