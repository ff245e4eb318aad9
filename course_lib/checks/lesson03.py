"""Checks for lesson 03, stop_reason."""

import copy
import re

from ..language import tr
from ..scenarios._choosing import continuing
from ..simulator.blocks import merged, text_in
from ..simulator.context import Context, Reply
from ..simulator.wire import Json
from .bench import Bench, Case, shown
from .loops import at_step, closing_job, require_status
from .session import Script, Session

_MOST_PIECES = 10


def audit_endings(bench: Bench) -> None:
    done, silent = tr("All done."), tr("Closed: 201, 202.")
    wording = tr("Only the last `stop_reason` counts, never the words.")
    last_only = tr("Only the last reply says how a run ended.")
    whitelist = tr("Whatever is not `end_turn` is unfinished.")
    honest = tr("Its log never claimed that it was done.")
    # What was logged, the stop reasons, the last words, and the mistake of a function that misjudges it.
    kinds: list[tuple[str, list[str | None], str, str, str]] = [
        ("done", ["end_turn"], done, "wrong-result", whitelist),
        ("done", ["end_turn"], silent, "trusts-wording", wording),
        ("done", ["max_tokens"], silent, "wrong-result", whitelist),
        ("done", ["max_tokens"], done, "trusts-wording", wording),
        ("done", ["tool_use", "max_tokens", "end_turn"], done, "not-the-last-reply", last_only),
        ("done", ["end_turn", "max_tokens"], silent, "not-the-last-reply", last_only),
        *(
            ("done", [stop], silent, "lists-bad-reasons", whitelist)
            for stop in ("tool_use", "refusal", "new_reason", None)
        ),
        ("failed", ["refusal"], silent, "flags-honest-failure", honest),
        ("done", [], "", "no-replies", tr("A run with no replies did nothing.")),
    ]
    runs, wanted = [], []
    for (logged, stops, text, code, why), number in zip(
        kinds, bench.random.sample(range(100, 999), len(kinds)), strict=True
    ):
        run = {"id": number, "logged": logged, "replies": [{"stop_reason": stop, "text": text} for stop in stops]}
        bench.given = f"audit_endings([{run}])"
        false = logged == "done" and stops[-1:] != ["end_turn"]
        runs.append(run)
        wanted += [number] * false
        if (result := bench.call([copy.deepcopy(run)])) != [number] * false:
            if result not in ([], [number]):
                bench.wrong_result(result, [number] * false)
            verb = tr("missed") if false else tr("flagged")
            bench.fail(code, tr("You {verb} this run. {why}", verb=verb, why=why))
    bench.given = tr("A log of {count} runs.", count=len(runs))
    if (result := bench.call(runs)) != wanted:
        bench.wrong_result(result, wanted)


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
        if session.replies and (
            asked == task or re.match(r"(?i)(start|begin) (over|again)|начни (сначала|заново)", asked)
        ):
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


def exit_code(bench: Bench) -> None:
    limit = bench.random.randrange(4, 8)
    for last, outcome, wanted, code in (
        (limit - 1, "ok", 0, "wrong-result"),
        (limit, "ok", 0, "last-step-lost"),
        (limit + 1, "ok", 1, "limit-unreported"),
        (2, "refusal", 2, "stop-unreported"),
        (limit, "refusal", 2, "stop-taken-for-limit"),
    ):
        bench.given = f"max_steps={limit}."
        job = closing_job(bench, last - 1)
        result = job.run(limit, script=at_step(last, outcome))
        if last > limit:
            job.require_steps(limit)
        else:
            job.require_finished()
        if result != wanted or isinstance(result, bool):
            step, stop = len(job.session.replies), job.session.replies[-1]["stop_reason"]
            bench.fail(
                code,
                tr(
                    "Step {step} of {limit} ended with `{stop}`, which means exit code {wanted}. "
                    "You returned {result}.",
                    step=step,
                    limit=limit,
                    stop=stop,
                    wanted=wanted,
                    result=shown(result),
                ),
            )


CASES: dict[str, list[Case]] = {
    "03.1": [audit_endings],
    "03.3": [write_long, write_long_unfinished],
    "03.2": [exit_code],
}
