"""The check of `branch_out`."""

import copy
from typing import Any

from course_lib.checks.bench import Bench, Case
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.simulator.blocks import call_block, merged, result_block, text_in
from course_lib.simulator.context import Context, Reply
from course_lib.simulator.wire import Json
from course_lib.transcript import plain


def _parts(value: Any) -> set[int]:
    """The identities of all the lists and dicts in a value."""
    if not isinstance(value, list | dict):
        return set()
    return {id(value)}.union(*map(_parts, value.values() if isinstance(value, dict) else value))


def branch_out(bench: Bench) -> None:
    ticket, *marks = bench.random.sample(range(100, 999), 4)
    ideas = [tr("Try plan {mark}.", mark=mark) for mark in marks]
    history: list[Json] = [
        {"role": "user", "content": tr("Read ticket {ticket}.", ticket=ticket)},
        {"role": "assistant", "content": [call_block("a", "read_ticket", {"ticket_id": ticket})]},
        {"role": "user", "content": [result_block("a", tr("The parcel is late."))]},
    ]
    original = copy.deepcopy(history)
    bench.given = tr("A history of 3 messages, and the ideas {ideas}.", ideas=ideas)

    def wanted(idea: str) -> list[Json]:
        return merged([*original, {"role": "user", "content": idea}])

    def echo(context: Context) -> Reply:
        return Reply(tr("Trying: ") + text_in(context.turns[-1]["content"]))

    def audit(session: Session, request: Json) -> None:
        seen = [idea for idea in ideas if any(idea in text_in(each["content"]) for each in request["messages"])]
        if len(seen) > 1:
            bench.fail(
                "contaminated",
                tr("Request {step} holds the ideas of several branches: {seen}.", step=session.step, seen=seen),
            )
        if not seen or merged(request["messages"]) != wanted(seen[0]):
            bench.fail(
                "wrong-history",
                tr("Request {step} must hold the whole history, unchanged, and then one idea.", step=session.step),
            )

    session = Session(bench, echo, audit=audit)
    branches = bench.call(session.client, history, list(ideas), [])
    session.require_request()
    if history != original:
        bench.fail(
            "original-changed", tr("The `history` that you were given is different after your function has run.")
        )
    replies = {text_in(reply["content"]): reply["content"] for reply in session.replies}
    if not isinstance(branches, list) or len(branches) != len(ideas):
        bench.fail(
            "wrong-branches",
            tr("There are {count} ideas, so the result must be a list of {count} histories.", count=len(ideas)),
        )
    for number, (idea, branch) in enumerate(zip(ideas, branches, strict=True), 1):
        *start, last = merged(plain(branch))
        answer = text_in(last["content"])
        if start != wanted(idea) or last["role"] != "assistant" or idea not in answer or answer not in replies:
            bench.fail(
                "wrong-branches",
                tr(
                    "Branch {number} must be the history, the idea {idea!r}, and the model's reply to it.",
                    number=number,
                    idea=idea,
                ),
            )
        if any(_parts(branch) & _parts(other) for other in [history, *branches[: number - 1]]):
            bench.fail(
                "still-shared",
                tr(
                    "The requests are right, but branch {number} shares a list or a dict with the original or with "
                    "another branch. Editing an old message in one would change the other.",
                    number=number,
                ),
            )


CASES: list[Case] = [branch_out]
