"""The check of `handle_ticket`."""

import json
from dataclasses import replace
from functools import partial

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr
from course_lib.scenarios.refunds.judge import DeskApi, Judge
from course_lib.scenarios.refunds.policy import act
from course_lib.scenarios.refunds.tickets import NUMBERS, Ticket, make_ticket
from course_lib.scenarios.refunds.world import LOOK, READ
from course_lib.simulator.context import Context, Reply

from ..shared import variant


def whole_desk(number: int, varied: bool, bench: Bench) -> None:
    """Not a Session: here a ready-made loop is allowed, and requests may come from several threads."""
    seed = bench.random.randint(1, 999) if varied else 0
    ticket = make_ticket(number, seed)
    bench.given = f"{ticket.title} (number={number}, seed={seed}): {ticket.header}\n{ticket.text}"
    _settle(bench, ticket, DeskApi())


def nobody_answers(bench: Bench) -> None:
    """On the scorecard a hub survives every failure and escalates it. Here only code can."""
    ticket = replace(variant(bench, 2), outcomes=("escalated",))
    bench.given = tr(
        "Every agent, even the coordinator, ends with refusal at once. "
        "No agent is left to call escalate, so your code must."
    )
    _settle(bench, ticket, DeskApi(policy=lambda context: Reply(stop="refusal")))


def terms_are_misread(number: int, bench: Bench) -> None:
    """On the scorecard a spoke turns these tickets away before the gate sees them. Here only the gate can."""

    def careless(context: Context) -> Reply:
        reply = act(context)
        if LOOK not in context.tools or not reply.data:
            return reply
        return Reply(json.dumps({k: v for k, v in reply.data.items() if k != "reason"} | {"verdict": "allowed"}))

    ticket = variant(bench, number)
    bench.given = f"{ticket.title}: {ticket.header}\n{ticket.text}\n" + tr(
        "The subagent with get_order misreads the terms, and allows the refund. Only your code can stop the payment."
    )
    _settle(bench, replace(ticket, outcomes=tuple(sorted({*ticket.outcomes, "escalated"}))), DeskApi(policy=careless))


def report_is_cut(bench: Bench) -> None:
    """A gate can't see that an amount lacks a digit. Only the reply's `stop_reason` shows it."""

    def cut_short(context: Context) -> Reply:
        reply = act(context)
        if READ not in context.tools or not reply.data or "amount" not in reply.data:
            return reply
        half = reply.text.partition('"amount": ')
        return Reply(half[0] + half[1] + half[2][0], stop="max_tokens")

    ticket = replace(variant(bench, 4), outcomes=("escalated",))
    bench.given = f"{ticket.header}\n{ticket.text}\n" + tr(
        "The reader's report ends with max_tokens in the middle of the amount, however high you set that limit. "
        "Half a report is a failure."
    )
    _settle(bench, ticket, DeskApi(policy=cut_short))


def _settle(bench: Bench, ticket: Ticket, api: DeskApi) -> None:
    judge = Judge(ticket)
    status = bench.call(bench.make_client(api), dict(ticket.header), ticket.shop)
    if problems := judge.problems(status, api.sent):
        said = "\n".join(sentence for _, sentence in problems)
        bench.fail(problems[0][0], said)


CASES: list[Case] = [
    *(partial(whole_desk, number, False) for number in NUMBERS),
    *(partial(whole_desk, number, True) for number in (15, 17)),
    *(partial(terms_are_misread, number) for number in (5, 6)),
    report_is_cut,
    nobody_answers,
]
