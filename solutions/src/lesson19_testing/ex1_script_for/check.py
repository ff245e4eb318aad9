"""The check of `script_for`."""

from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json

_FAULTS = ("max_tokens", "stuck", "circuit_open", "step_limit")


def _asked_in(reply: Json) -> list[Any]:
    return [block["input"]["ticket_id"] for block in reply["content"] if block["type"] == "tool_use"]


def _ending(replies: list[Json], tickets: list[int], max_steps: int) -> tuple[str | None, int]:
    """The status of the statement's loop, or None if the script runs out; and how many replies it has used."""
    asked: list[Any] = []
    was_cut = False
    for used, reply in enumerate(replies[:max_steps], 1):
        if reply["stop_reason"] == "max_tokens" and not was_cut:
            was_cut = True
            continue
        if reply["stop_reason"] != "tool_use":
            return "done" if reply["stop_reason"] == "end_turn" else reply["stop_reason"], used
        was_cut = False
        for ticket in _asked_in(reply):
            asked.append(ticket)
            if len(asked) >= 3 and len(set(asked[-3:])) == 1:
                return "stuck", used
            if len(asked) >= 3 and not set(asked[-3:]) & set(tickets):
                return "circuit_open", used
    return ("step_limit", max_steps) if len(replies) >= max_steps else (None, len(replies))


def _require_replies(bench: Bench, replies: Any) -> None:
    if not isinstance(replies, list | tuple) or not all(isinstance(each, dict) for each in replies):
        said = tr(
            "Return a plain list of replies, each made by `asks` or `says`. Your function returned {kind}.",
            kind=shown(replies) if isinstance(replies, list | tuple | dict | None) else type(replies).__name__,
        )
        bench.fail("wrong-shape", said)
    for reply in replies:
        stop = reply["stop_reason"]
        if stop in _FAULTS[1:] or (stop == "tool_use" and not _asked_in(reply)):
            said = tr(
                "The API never sends a reply like this one, with `stop_reason` {stop!r} and {count} calls. "
                "Let the loop reach the fault by its own rules.",
                stop=stop,
                count=len(_asked_in(reply)),
            )
            bench.fail("impossible-reply", said)


def _drive(bench: Bench, fault: str, tickets: list[int], max_steps: int) -> None:
    bench.given = f"script_for({fault!r}, {tickets}, {max_steps})"
    replies = bench.call(fault, list(tickets), max_steps)
    _require_replies(bench, replies)
    status, used = _ending(replies, tickets, max_steps)
    steps = [f"{reply['stop_reason']} {_asked_in(reply) or ''}".strip() for reply in replies[:15]]
    bench.given += "\n" + tr("Your script: {steps}", steps=" → ".join(steps) or "[]")
    if status is None:
        said = tr(
            "The loop met no fault, and asked for reply {number}, which your script does not have.", number=used + 1
        )
        bench.fail("runs-out", said)
    if status != fault:
        said = tr(
            "The loop never reached {fault!r}: at reply {used} it ended with {status!r}.",
            fault=fault,
            used=used,
            status=status,
        )
        bench.fail("another-fault" if status in _FAULTS else "never-reached", said)
    if used < len(replies):
        said = tr(
            "The loop reached {fault!r} at reply {used} of your {count}. The rest test nothing: leave them out.",
            fault=fault,
            used=used,
            count=len(replies),
        )
        bench.fail("unused-replies", said)


def script_for(bench: Bench) -> None:
    first = bench.random.randrange(200, 800)
    for tickets, max_steps in (([101, 102], 6), ([first + 1, first], 4), ([first, first + 2], 11)):
        for fault in _FAULTS:
            _drive(bench, fault, tickets, max_steps)
    # The numbers that it takes to be missing may be just those that exist.
    replies = bench.call("circuit_open", [101, 102], 6)
    if taken := [each for reply in replies for each in _asked_in(reply) if isinstance(each, int) and each > 0]:
        _drive(bench, "circuit_open", [taken[-1], taken[-1] + 1], 6)


CASES: list[Case] = [script_for]
