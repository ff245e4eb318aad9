"""Checks for lesson 00, One call."""

import copy

from ..language import tr
from ..simulator.blocks import merged, text_in
from ..simulator.context import Context, Reply
from ..simulator.wire import MESSAGES, Json
from .bench import Bench, Case, shown
from .session import Session, reply_with


def final_text(bench: Bench) -> None:
    for shape in (
        "text",
        "thinking text",
        "thinking text text",
        "thinking text thinking text",
        "text thinking text text text",
        "text redacted_thinking text",
        "",
        "thinking",
        "text thinking",
    ):
        _final_text_of(bench, shape.split())


def _final_text_of(bench: Bench, kinds: list[str]) -> None:
    pieces = [f"{tr('piece')} {bench.random.randrange(100, 999)}." for _ in kinds]
    blocks = [
        {"type": kind, kind.replace("redacted_thinking", "data"): piece}
        for kind, piece in zip(kinds, pieces, strict=True)
    ]
    listed = ", ".join(f"{kind} {piece!r}" for kind, piece in zip(kinds, pieces, strict=True))
    bench.given = tr("A reply with the blocks [{listed}].", listed=listed)
    start = max((i + 1 for i, kind in enumerate(kinds) if kind != "text"), default=0)
    wanted = "".join(pieces[start:]) or None

    def no_answer(got: object) -> None:
        if wanted is None:
            bench.fail(
                "no-final-text",
                tr("This reply does not end with text, so the result must be None. You gave {got}.", got=shown(got)),
            )

    result = bench.call(
        reply_with(bench, blocks), explain=lambda e: no_answer(e) if isinstance(e, IndexError) else None
    )
    if result == wanted:
        return
    no_answer(result)
    if not isinstance(result, str):
        bench.wrong_result(result, wanted)
    if early := [kind for kind, piece in zip(kinds[:start], pieces, strict=False) if piece in result]:
        bench.fail(
            "thinking-included" if "thinking" in early else "draft-included",
            tr(
                "You returned {result}. Only the text after the last non-text block is final: {wanted!r}.",
                result=shown(result),
                wanted=wanted,
            ),
        )
    if any(piece in result for piece in pieces) and not all(piece in result for piece in pieces[start:]):
        bench.fail(
            "one-block",
            tr(
                "You returned {result}, but the answer is split over several text blocks: {wanted!r}.",
                result=shown(result),
                wanted=wanted,
            ),
        )
    bench.wrong_result(result, wanted)


def follow_up(bench: Bench) -> None:
    for _ in range(3):
        _one_follow_up(bench)


def _one_follow_up(bench: Bench) -> None:
    shop, copies, code = (bench.random.randrange(low, 10 * low) for low in (10, 2, 1000))
    system = tr("You work in bookshop {shop}.", shop=shop)
    first = tr("Put {copies} copies aside for me.", copies=copies)
    second = tr("Which code did you give me?")
    offer = tr("Done. Your pickup code is {code}.", code=code)
    bench.given = f"follow_up(client, {system!r}, {first!r}, {second!r})"

    def clerk(context: Context) -> Reply:
        if second not in context.task:
            return Reply(offer)
        told = str(code) in "".join(context.texts("assistant"))
        return Reply(tr("It was {code}.", code=code) if told else tr("I gave you none."))

    def audit(session: Session, request: Json) -> None:
        if system not in text_in(request.get("system")):
            bench.fail(
                "system-lost",
                tr(
                    "Request {step} lacks the system prompt in `system`. The model forgets earlier requests.",
                    step=session.step,
                ),
            )

    session = Session(bench, clerk, audit=audit)
    result = bench.call(session.client, system, first, second)
    session.require_request()
    if len(session.requests) != 2:
        bench.fail(
            "request-count",
            tr(
                "You made {count} request(s). It takes two: the second must hold the first one's answer.",
                count=len(session.requests),
            ),
        )
    turns = [(turn["role"], text_in(turn["content"])) for turn in merged(session.requests[1]["messages"])]
    if not any(role == "assistant" and offer in text for role, text in turns):
        bench.fail(
            "assistant-turn-lost",
            tr(
                "Request 2 has no `assistant` message with the model's first answer, so it said {text!r}",
                text=session.text,
            ),
        )
    if turns != [("user", first), ("assistant", offer), ("user", second)]:
        bench.fail(
            "wrong-history",
            tr("Request 2 must hold three messages: the first question, its answer and the second question."),
        )
    if result != session.text:
        bench.wrong_result(result, session.text)


def mend_request(bench: Bench) -> None:
    for authors in (["customer", "shop", "customer"], ["customer", "customer", "shop", "shop", "customer"]):
        rules = tr("Be brief. Rule ") + str(bench.random.randrange(100))
        log = [
            {"time": f"10:0{i}", "author": author, "text": f"{tr('Line')} {bench.random.randrange(100, 999)}."}
            for i, author in enumerate(authors)
        ]
        bench.given = tr("A chat log with the authors ") + ", ".join(authors) + "."
        _judge_request(bench, bench.call(rules, copy.deepcopy(log)), rules, log)


def _judge_request(bench: Bench, request: Json, rules: str, log: list[Json]) -> None:
    bench.require_keys(request, "model", "max_tokens", "messages")
    Session(bench).answer(MESSAGES, request, {})
    turns = merged(request["messages"])
    if any(rules in text_in(turn["content"]) for turn in turns):
        bench.fail(
            "rules-as-message",
            tr("The 400 is gone, but the rules now pass for a line of the chat. They are the system prompt."),
        )
    if rules not in text_in(request.get("system")):
        bench.fail("rules-lost", tr("The 400 is gone, and so are the rules."))
    for line in log:
        role = "user" if line["author"] == "customer" else "assistant"
        if not any(turn["role"] == role and line["text"] in text_in(turn["content"]) for turn in turns):
            bench.fail(
                "line-lost",
                tr("{text!r} should be in a message with the role `{role}`, and is not.", text=line["text"], role=role),
            )


CASES: dict[str, list[Case]] = {"00.1": [final_text], "00.2": [follow_up], "00.3": [mend_request]}
