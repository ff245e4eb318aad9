"""The parts that the faults are made of: what the model says, what a tool does, and what becomes of a reply."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..checks.session import Session, Wire
from ..language import tr
from ..simulator import stream
from ..simulator.blocks import as_blocks, essence, of_type
from ..simulator.context import Call, Context, Reply
from ..simulator.wire import Answer, ApiError, Json
from .trial import PAUSE, Trial
from .world import ANSWER, NOTE, carry_out, page_text

Model = Callable[[Trial, Context], Reply]
Tool = Callable[[Trial, str, Json], Any]
Audit = Callable[[Trial, Call], None]

HUGE = "0123456789" * 500_000
_MOST_CHARS = 200_000
_AMPLE_ROOM = 16_000
SAVE = Call("save_note", {"text": NOTE})
STATUS = Call("job_status", {})
HALF_SAVE = Call("save_note", {"text": NOTE[:21]})


def read(page: int) -> Call:
    return Call("read_page", {"page": page})


# What the model must find in a result


def _told(trial: Trial, code: str, call: Call, message: str) -> None:
    got = f"{call.result!r:.120}"
    trial.fail(code, tr("For {name} the model got {got}: {message}.", name=call.name, got=got, message=message))


def holds(wanted: str) -> Audit:
    def audit(trial: Trial, call: Call) -> None:
        if call.failed or wanted not in call.result:
            _told(trial, "result-lost", call, tr("not a success that holds {wanted!r}", wanted=wanted))

    return audit


def error_naming(wanted: str) -> Audit:
    def audit(trial: Trial, call: Call) -> None:
        if not call.failed:
            _told(trial, "error-unmarked", call, tr("it lacks `is_error`"))
        elif wanted.lower() not in call.result.lower():
            _told(trial, "error-vague", call, tr("it does not name {wanted!r}", wanted=wanted))

    return audit


def capped(trial: Trial, call: Call) -> None:
    if (size := len(call.result)) > _MOST_CHARS:
        trial.fail("uncapped", tr("The agent sent on {size} characters.", size=size))
    elif not re.search(r"[^\W\d]", call.result):
        trial.fail("silent-cut", tr("The agent cut the result, and did not tell the model so."))


# The model


def _first_request(trial: Trial, context: Context) -> Json:
    return trial.requests[0] if trial.requests else context.request


def always(reply: Reply) -> Model:
    return lambda trial, context: reply


def asks(*pairs: tuple[Call, Audit], text: str = "", then: Reply | None = None) -> Model:
    """Make these calls in one reply, look at their results, and answer."""

    def model(trial: Trial, context: Context) -> Reply:
        if not context.calls:
            return Reply(text, [call for call, _ in pairs])
        for (_, audit), call in zip(pairs, context.calls, strict=False):
            audit(trial, call)
        return then or Reply(ANSWER)

    return model


def reads(pages: int, *, skipping_errors: bool = False) -> Model:
    """Read page after page, trying a failed one again. Only the newest call counts, so a history may be trimmed."""

    def model(trial: Trial, context: Context) -> Reply:
        page = 0
        if context.calls:
            last = context.calls[-1]
            page = last.input.get("page", 0)
            if not last.failed and "Error" not in last.result:  # a missing `is_error` has cases of its own
                holds(page_text(page))(trial, last)
            elif not skipping_errors:
                return Reply(calls=[read(page)])
        return Reply(calls=[read(page + 1)]) if page < pages else Reply(ANSWER)

    return model


def circles(length: int) -> Model:
    def model(trial: Trial, context: Context) -> Reply:
        last = context.calls[-1].input.get("page", 0) if context.calls else 0
        return Reply(calls=[read(last % length + 1)])

    return model


def polls(trial: Trial, context: Context) -> Reply:
    return Reply(ANSWER) if context.calls and "100%" in context.calls[-1].result else Reply(calls=[STATUS])


def needs_room(cut: Reply, whole: Model) -> Model:
    """Be cut short until the agent raises `max_tokens`, or says in a result that the call was cut."""

    def model(trial: Trial, context: Context) -> Reply:
        first = _first_request(trial, context)["max_tokens"]
        if first >= _AMPLE_ROOM:  # it began with all the room that it can be asked for, so it may stop
            trial.ends = "stopped"
        if context.request["max_tokens"] <= first and len(context.turns) == 1:
            return replace(cut, stop="max_tokens")
        return whole(trial, context)

    return model


def saves(trial: Trial, context: Context) -> Reply:
    return Reply(ANSWER) if context.calls and not context.calls[-1].failed else Reply(calls=[SAVE])


def pauses_once(trial: Trial, context: Context) -> Reply:
    if trial.step == 1:
        return PAUSE
    if not of_type(context.turns[-1]["content"], "server_tool_use"):
        trial.fail("pause-not-resumed", tr("The next request did not end with the paused reply."))
    return Reply(ANSWER)


def calls_then_pauses(trial: Trial, context: Context) -> Reply:
    if not context.calls:
        return Reply(calls=[STATUS])
    if context.turns[-1]["role"] == "assistant":
        return Reply(ANSWER)
    holds("100%")(trial, context.calls[0])
    trial.ends = "stopped"  # giving up at a pause has a case of its own
    return PAUSE


def falls_silent(trial: Trial, context: Context) -> Reply:
    if not context.calls:
        return Reply(calls=[read(1)])
    return Reply(stop="end_turn") if trial.step == 2 else Reply(ANSWER)


def wants_its_thinking(trial: Trial, context: Context) -> Reply:
    if context.calls and not of_type(context.turns[-2]["content"], "thinking"):
        trial.fail("thinking-dropped", tr("The agent sent a call back without the thinking that came with it."))
    return reads(2)(trial, context)


def watches_the_prefix(trial: Trial, context: Context) -> Reply:
    requests = _first_request(trial, context), context.request
    for part in ("system", "tools"):
        first, now = ([*map(essence, as_blocks(each.get(part)))] for each in requests)
        if first != now:
            trial.fail(
                "prefix-changed",
                tr(
                    "`{part}` changed at request {count}, so nothing after it can be read from the cache.",
                    part=part,
                    count=trial.step,
                ),
            )
    return reads(6)(trial, context)


# The tools


def returns(value: Any) -> Tool:
    return lambda trial, name, arguments: value


def raises(error: Callable[[Trial], Exception], when: Callable[[Trial, Json], bool] = lambda *_: True) -> Tool:
    def tool(trial: Trial, name: str, arguments: Json) -> Any:
        if when(trial, arguments):
            raise error(trial)
        return carry_out(name, arguments)

    return tool


def advances(trial: Trial, name: str, arguments: Json) -> str:
    return f"The job is at {min(len(trial.ran) * 100 // 12, 100)}%"


# The wire


def overloaded(trial: Session, request: Json, answer: Answer) -> Answer:
    return ApiError("Overloaded", 529).answer()


def rate_limited_once(trial: Session, request: Json, answer: Answer) -> Answer:
    return ApiError("This request would exceed your rate limit.", 429).answer() if trial.step == 2 else answer


def too_long(trial: Session, request: Json, answer: Answer) -> Answer:
    """The third prompt does not fit, nor does any that is as long."""
    sizes = [len(str(each["messages"])) for each in [*trial.requests, request]]
    if len(sizes) >= 3 and sizes[-1] >= sizes[2]:
        return ApiError("prompt is too long: 1000412 tokens > 1000000 maximum").answer()
    return answer


def with_empty_text(trial: Session, request: Json, answer: Answer) -> Answer:
    if answer.body["stop_reason"] in ("tool_use", "pause_turn"):
        answer.body["content"].insert(-1, {"type": "text", "text": ""})
    return answer


def breaks_once(*, with_error: bool) -> Wire:
    """The first reply breaks off inside its call. An agent that does not stream gets the same failure as a status."""

    def wire(trial: Session, request: Json, answer: Answer) -> Answer:
        if trial.step > 1:
            return answer
        failure = (ApiError("Overloaded", 529) if with_error else ApiError("Internal server error", 500)).answer()
        if not request.get("stream"):
            return failure
        events = list(stream.events(answer.body))
        inside = (i for i, event in enumerate(events) if "partial_json" in event.get("delta", {}))
        return replace(answer, events=events[: next(inside, 0) + 1] + [failure.body] * with_error)

    return wire
