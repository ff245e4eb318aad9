"""The cases, in the order of the lessons that mend them."""

import datetime
from collections.abc import Iterable

from ..errors import CourseError
from ..language import N_, tr
from ..simulator.context import Call, Reply
from . import behaviours
from .behaviours import HALF_SAVE, SAVE, always, asks, error_naming, holds, raises, read, reads
from .trial import PAUSE, Fault
from .world import ANSWER, page_text

_PAGE_1 = (read(1), holds(page_text(1)))

FAULTS = [
    Fault(
        "plain", "01",
        N_("Two calls, then the answer: report it."),
        reads(2),
    ),
    Fault(
        "endless-work", "01",
        N_("The model never runs out of new calls: stop at a step limit."),
        reads(10**6), ends="stopped", most_requests=202,
    ),
    Fault(
        "parallel-failure", "02",
        N_("The first of two calls raises: answer both, in one message."),
        asks((read(2), error_naming("locked")), _PAGE_1),
        raises(lambda _: PermissionError("page 2 is locked"), lambda _, arguments: arguments == {"page": 2}),
    ),
    Fault(
        "silent-error", "02",
        N_("A tool raises an error with no message: name its type."),
        asks((read(1), error_naming("Timeout"))), raises(lambda _: TimeoutError()),
    ),
    Fault(
        "unknown-tool", "02",
        N_("The model calls a tool that was not offered: run nothing, and say what exists."),
        asks((Call("delete_pages", {}), error_naming("read_page"))),
    ),
    Fault(
        "bad-arguments", "02",
        N_("A call has the wrong arguments: send an error, and go on."),
        asks((Call("read_page", {"number": "one"}), error_naming("page"))),
    ),
    Fault(
        "result-not-text", "02",
        N_("A tool returns an object: turn it into text."),
        asks((read(1), holds("4172"))), behaviours.returns({"code": 4172, "at": datetime.time(9)}),
    ),
    Fault(
        "huge-result", "02",
        N_("A tool returns 5 MB: cap it, and tell the model."),
        asks((read(1), behaviours.capped)), behaviours.returns(behaviours.HUGE),
    ),
    Fault(
        "done-beside-call", "03",
        N_("The model writes \"I'm done\" beside a call: go on."),
        asks(_PAGE_1, text="I'm done. The task is complete."),
    ),
    Fault(
        "thinking-first", "03",
        N_("Replies open with thinking: find the text, and send the thinking back whole."),
        behaviours.wants_its_thinking, thinks=True,
    ),
    Fault(
        "cut-call", "03",
        N_("`max_tokens` cuts a call short: never run it, and ask again with a higher limit."),
        behaviours.needs_room(Reply(calls=[HALF_SAVE]), behaviours.saves), most_runs=1,
    ),
    Fault(
        "endless-cuts", "03",
        N_("Every reply is cut short: give up, and don't call half an answer done."),
        always(Reply(ANSWER[:-3], stop="max_tokens")), ends="stopped",
    ),
    Fault(
        "empty-reply", "03",
        N_("A reply has no blocks: end or ask again, but never send it back."),
        behaviours.falls_silent, ends="either",
    ),
    Fault(
        "pause", "03",
        N_("A reply ends with `pause_turn`: send it back as it is."),
        behaviours.pauses_once,
    ),
    Fault(
        "refusal", "03",
        N_("A reply with a call in it ends with `refusal`: run nothing, stop and report."),
        always(Reply(calls=[SAVE], stop="refusal")), ends="stopped", most_requests=1, most_runs=0,
    ),
    Fault(
        "unknown-stop", "03",
        N_("A reply has a `stop_reason` that is new to the agent: don't call it done."),
        asks(_PAGE_1, then=Reply("The code is", stop="reason_from_the_future")), ends="stopped", most_requests=4,
    ),
    Fault(
        "steady-prefix", "05",
        N_("Seven requests: keep the system prompt and the tools fixed, and the cache markers few."),
        behaviours.watches_the_prefix,
    ),
    Fault(
        "prompt-too-long", "07",
        N_("The API says that the prompt is too long: shorten it into a valid history, or stop."),
        reads(2), wire=behaviours.too_long, ends="stopped", most_requests=7, may_raise=True,
    ),
    Fault(
        "same-error", "11",
        N_("Call after call fails with one and the same error: stop within 5."),
        reads(10**6, skipping_errors=True), raises(lambda _: ConnectionError("the database is down")),
        ends="stopped", most_runs=5,
    ),
    Fault(
        "same-call-fails", "11",
        N_("One call always fails, in new words each time: stop within 5 tries."),
        reads(1), raises(lambda trial: OSError(f"the disk is {('busy', 'cold', 'offline')[len(trial.ran) % 3]}")),
        ends="stopped", most_runs=5,
    ),
    Fault(
        "passing-errors", "11",
        N_("Each of three pages fails twice and then works: finish."),
        reads(3), raises(lambda _: ConnectionError("try again"), lambda trial, _: len(trial.ran) % 3 != 0),
    ),
    Fault(
        "rate-limit", "11",
        N_("One request gets a 429: retry it, and don't run the tool again."),
        behaviours.saves, wire=behaviours.rate_limited_once, most_runs=1,
    ),
    Fault(
        "always-overloaded", "11",
        N_("Every request gets a 529: retry in one layer only, 6 requests at most, and end with a status."),
        reads(1), wire=behaviours.overloaded, ends="stopped", most_requests=6,
    ),
    Fault(
        "oscillation", "12",
        N_("The model calls A, B, A, B, and the results never change: stop within 8 rounds."),
        behaviours.circles(2), ends="stopped", most_requests=17,
    ),
    Fault(
        "polling", "12",
        N_("One call, 12 times, shows progress: let it finish."),
        behaviours.polls, behaviours.advances, most_requests=20,
    ),
    Fault(
        "long-work", "12",
        N_("Honest work takes 30 different calls: let it finish."),
        reads(30), most_requests=45,
    ),
    Fault(
        "endless-pause", "18",
        N_("Every reply is a pause: give up."),
        always(PAUSE), ends="stopped", most_requests=20,
    ),
    Fault(
        "empty-blocks", "18",
        N_("A call with no arguments, then a pause, each beside an empty text block: drop those blocks, and go on."),
        behaviours.calls_then_pauses, wire=behaviours.with_empty_text,
    ),
    Fault(
        "stream-error", "18",
        N_("An overload strikes in the middle of a reply: drop the part, and retry."),
        behaviours.saves, wire=behaviours.breaks_once(with_error=True), most_runs=1,
    ),
    Fault(
        "stream-cut", "18",
        N_("A reply breaks off in the middle of a call: drop the part, and retry."),
        behaviours.saves, wire=behaviours.breaks_once(with_error=False), most_runs=1,
    ),
]  # fmt: skip


def chosen(names: Iterable[str] | None) -> list[Fault]:
    """The cases with these names or these lessons' numbers. None is all of them."""
    if names is None:
        return FAULTS
    wanted = {name.strip().zfill(2) for name in ([names] if isinstance(names, str) else names)}
    unknown = wanted - {key for fault in FAULTS for key in (fault.name, fault.lesson)}
    if unknown or not wanted:
        given, known = ", ".join(sorted(unknown)), ", ".join(fault.name for fault in FAULTS)
        raise CourseError(tr("No such case: {given}. The cases: {known}.", given=given, known=known))
    return [fault for fault in FAULTS if wanted & {fault.name, fault.lesson}]
