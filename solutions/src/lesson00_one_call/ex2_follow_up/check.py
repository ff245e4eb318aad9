"""The check of `follow_up`."""

from course_lib.checks.bench import Bench, Case
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.simulator.blocks import merged, text_in
from course_lib.simulator.context import Context, Reply
from course_lib.simulator.wire import Json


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


CASES: list[Case] = [follow_up]
