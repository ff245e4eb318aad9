"""The check of `route_ticket`."""

from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.scenarios.reading import properties
from course_lib.scenarios.triage import policy as triage
from course_lib.simulator.context import Context, Reply
from course_lib.simulator.schema import variants


def route_by_pattern(bench: Bench) -> None:
    for opening in (tr("Please send me a copy of "), ""):
        text = f"{opening}INV-{bench.random.randrange(10000, 99999)}" + tr(", the app hides it.")
        result, session = _route(bench, text, "billing")
        if session.requests:
            bench.fail(
                "needless-call", tr("You asked the model, though the invoice number had already settled it for free.")
            )
        if result != "billing":
            bench.wrong_result(result, "billing")


def route_by_model(bench: Bench) -> None:
    order, code = bench.random.randrange(10000, 99999), bench.random.randrange(1000, 9999)
    for text, team in [
        (tr("Order {order} is still not here.", order=order), "delivery"),
        (tr("You took 40 twice."), "billing"),
        (tr("The INV- tab is blank."), "technical"),
        (tr("Order {order} opens with the error INV-{code}.", order=order, code=code), "technical"),
        (tr("Are you hiring?"), None),
    ]:
        result, session = _route(bench, text, team)
        if not session.requests and "INV-" in text:
            bench.fail("loose-pattern", tr("You took this for an invoice number, but no five digits follow `INV-`."))
        session.require_request()
        if len(session.requests) > 1:
            bench.fail("many-calls", tr("One request to the model is enough here."))
        said = shown(session.text)
        if session.replies[-1]["stop_reason"] == "max_tokens":
            bench.fail("no-room", tr("The reply was cut off at {said}. Raise `max_tokens`.", said=said))
        if team is None and result != "human":
            bench.fail(
                "no-fallback",
                tr(
                    "No team fits, the model said {said}, and you returned {result}. Such a ticket goes to 'human'.",
                    said=said,
                    result=shown(result),
                ),
            )
        if team and result != team:
            bench.wrong_result(result, team)


def route_when_unfinished(bench: Bench) -> None:
    text = tr("My parcel is late.")
    for outcome in ("refusal", "cut"):
        result, _ = _route(bench, text, "delivery", outcome)
        if result != "human":
            bench.wrong_result(result, "human")


def _route(bench: Bench, text: str, team: str | None, outcome: str = "ok") -> tuple[Any, Session]:
    bench.given = f"route_ticket(client, {text!r})"
    if outcome != "ok":
        bench.given += tr(", and the reply does not finish.")

    def sorter(context: Context) -> Reply:
        if not ("INV-" in text and team == "billing"):  # that request is needless, whatever it holds
            _judge_request(bench, context, text)
        return triage.verdict(context, team)

    def explain(error: BaseException) -> None:
        stop = session.replies[-1]["stop_reason"] if session.replies else "end_turn"
        if stop != "end_turn" and isinstance(error, ValueError | IndexError):
            said = shown(session.text)
            bench.fail(
                "unfinished-reply",
                tr(
                    "The reply stopped with `{stop}`, and its text, {said}, is not whole JSON. "
                    "Look at `stop_reason` before you read it.",
                    stop=stop,
                    said=said,
                ),
            )

    session = Session(bench, sorter, lambda step, request: outcome, thinking=False)
    return bench.call(session.client, text, explain=explain), session


def _judge_request(bench: Bench, context: Context, text: str) -> None:
    if text not in triage.instructions(context):
        bench.fail("ticket-not-sent", tr("Your request does not hold the ticket's text."))
    if context.schema is None:
        bench.fail(
            "no-schema",
            tr("Your request has no schema in `output_config`, so the model may word its answer as it likes."),
        )
    fields = properties(context.schema)
    if len(fields) != 1 or context.schema.get("required") != list(fields):
        bench.fail(
            "wrong-schema",
            tr("The schema must describe an object with one key in `properties`, and name that key in `required`."),
        )
    allowed = variants(next(iter(fields.values())), context.schema)[0].get("enum") or []
    if missing := [name for name in triage.TEAMS if name not in allowed]:
        bench.fail(
            "teams-not-named",
            tr(
                "Your key's `enum` lacks {missing}. The model can't guess which teams you have.",
                missing=", ".join(missing),
            ),
        )
    if len(allowed) == len(triage.TEAMS):
        bench.fail(
            "no-way-out",
            tr("Your `enum` has only the three teams, so the model must pick one even for a letter that fits none."),
        )


CASES: list[Case] = [route_by_pattern, route_by_model, route_when_unfinished]
