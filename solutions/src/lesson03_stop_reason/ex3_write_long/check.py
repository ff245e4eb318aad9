"""The check of `write_long`."""

import re

from course_lib.checks.bench import Bench, Case
from course_lib.checks.loops import at_step, require_status
from course_lib.checks.session import Script, Session
from course_lib.language import patterns, tr
from course_lib.scenarios.policies import continuing
from course_lib.simulator.blocks import merged, text_in
from course_lib.simulator.context import Context, Reply
from course_lib.simulator.wire import Json

_MOST_PIECES = 10
_START_OVER = rf"{patterns(__name__).start_over}\W*"  # and nothing more: "Start again at the cut" is a right answer


def _write(bench: Bench, items: int, script: Script = lambda step, request: "ok") -> tuple[Json, Session, str]:
    room = bench.random.randrange(90, 120)
    task = tr("Write the stock report.")
    report = " ".join(f"{tr('Shelf')} {i}: {bench.random.randrange(1000)}." for i in range(items))

    def writer(context: Context) -> Reply:
        return continuing(context, lambda earlier: Reply(report), however_asked=True)

    def audit(session: Session, request: Json) -> None:
        if request["max_tokens"] != room:
            bench.fail(
                "limit-changed",
                tr(
                    "Step {step}: `max_tokens` is {max_tokens}. Every request must use the given {room}.",
                    step=session.step,
                    max_tokens=request["max_tokens"],
                    room=room,
                ),
            )
        turns = merged(request["messages"])
        kept = "".join(text_in(turn["content"]) for turn in turns if turn["role"] == "assistant")
        if task not in text_in(turns[0]["content"]) or kept != _joined(session):
            bench.fail(
                "pieces-not-sent",
                tr(
                    "Step {step}: the history must hold the task and, unchanged, all that the model has written. "
                    "Otherwise it can't know where it stopped.",
                    step=session.step,
                ),
            )
        asked = text_in(turns[-1]["content"]).strip()
        if session.replies and (asked == task or re.fullmatch(_START_OVER, asked, re.I)):
            bench.fail(
                "asked-afresh",
                tr("Step {step}: you asked for the whole thing again. Ask the model to continue.", step=session.step),
            )

    session = Session(bench, writer, script, audit)
    result = bench.call(session.client, task, room)
    session.require_request()
    return result, session, session.replies[-1]["stop_reason"]


def _joined(session: Session) -> str:
    return "".join(text_in(reply["content"]) for reply in session.replies)


def _require_text(bench: Bench, result: Json, session: Session) -> None:
    whole, text, count = _joined(session), result["text"], len(session.replies)
    if text == whole:
        return
    if isinstance(text, str) and text.strip() == session.text.strip():
        bench.fail("last-piece", tr("The answer came in {count} replies, and you returned only the last.", count=count))
    if isinstance(text, str) and "".join(text.split()) == "".join(whole.split()):
        bench.fail(
            "seams",
            tr(
                "You added or removed white space between the pieces. "
                "A cut can fall inside a word, so join them as they are."
            ),
        )
    bench.wrong_result(text, whole)


def write_long(bench: Bench) -> None:
    for items in (3, 45):
        bench.given = tr("A report of {items} lines.", items=items)
        result, session, stop = _write(bench, items)
        if stop != "end_turn":
            bench.fail(
                "not-continued",
                tr(
                    "Reply {count} ended with `max_tokens`, and you did not ask for the rest.",
                    count=len(session.replies),
                ),
            )
        require_status(bench, result, "done")
        _require_text(bench, result, session)


def write_long_unfinished(bench: Bench) -> None:
    for given, items, script, requests in (
        (tr("A report that never ends."), 900, at_step(0, "ok"), _MOST_PIECES),
        (tr("The second reply is a refusal."), 45, at_step(2, "refusal"), 2),
    ):
        bench.given = given
        result, session, stop = _write(bench, items, script)
        if len(session.requests) != requests:
            bench.fail(
                "wrong-limit",
                tr(
                    "You made {count} requests, and should have stopped after {requests}.",
                    count=len(session.requests),
                    requests=requests,
                ),
            )
        require_status(bench, result, stop)
        _require_text(bench, result, session)


CASES: list[Case] = [write_long, write_long_unfinished]
