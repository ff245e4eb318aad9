"""The check of `assemble_stream`."""

import copy

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator import stream
from course_lib.simulator.blocks import call_block
from course_lib.simulator.wire import Json

from ..shared import raises


def _blocks(bench: Bench) -> tuple[Json, Json, Json, Json]:
    number = bench.random.randrange(300, 999)
    words = tr("Order {number} left the warehouse today, by courier.", number=number)
    thought = {"type": "thinking", "thinking": words[::-1], "signature": f"sig{bench.random.getrandbits(64)}"}
    letter = call_block(f"a{number}", "send_reply", {"to": number, "text": words})
    bare = call_block(f"b{number}", "job_status", {})
    return {"type": "text", "text": words}, thought, letter, bare


def _events(content: list[Json], stop: str) -> list[Json]:
    message = {"role": "assistant", "content": content, "stop_reason": stop, "usage": {"output_tokens": 90}}
    return copy.deepcopy(list(stream.events(message)))


def assembles(bench: Bench) -> None:
    text, thought, letter, bare = _blocks(bench)
    other = _blocks(bench)[2]

    def explain(error: BaseException) -> None:
        if type(error).__name__ != "JSONDecodeError":
            return
        if not getattr(error, "doc", ""):
            bench.fail(
                "empty-arguments",
                tr("You parsed an empty string. A call with no arguments sends no JSON, and its input is {}."),
            )
        bench.fail(
            "bad-json",
            tr(
                "You parsed {error}. Join all the pieces of one call, and only those.",
                error=shown(getattr(error, "doc", "")),
            ),
        )

    for content, stop in (
        ([text], "end_turn"),
        ([text, letter], "tool_use"),
        ([thought, letter, other], "tool_use"),
        ([bare], "tool_use"),
        ([], "refusal"),
    ):
        kinds = [block.get("name", block["type"]) for block in content]
        bench.given = tr("A whole stream, with the blocks {kinds}.", kinds=kinds)
        result = bench.call(_events(content, stop), explain=explain)
        bench.require_keys(result, "content", "stop_reason")
        if not isinstance(result["content"], list) or len(result["content"]) != len(content):
            bench.fail(
                "wrong-blocks",
                tr(
                    "Your `content` is {content}. Expected the list {wanted}.",
                    content=shown(result["content"]),
                    wanted=shown(content),
                ),
            )
        for got, wanted in zip(result["content"], content, strict=True):
            if got != wanted:
                key = next(key for key in [*wanted, *got] if key not in wanted or got.get(key) != wanted[key])
                should = shown(wanted[key]) if key in wanted else tr("no such key")
                bench.fail(
                    f"wrong-{key}" if key in wanted else "extra-key",
                    tr(
                        "In the `{type}` block, `{key}` is {get}. Expected: {should}.",
                        type=wanted["type"],
                        key=key,
                        get=shown(got.get(key)),
                        should=should,
                    ),
                )
        if result["stop_reason"] != stop:
            bench.fail(
                "wrong-stop",
                tr(
                    "`message_delta` gave the stop reason {stop!r}, and you returned {stop_reason}.",
                    stop=stop,
                    stop_reason=shown(result["stop_reason"]),
                ),
            )


def refuses_a_broken_stream(bench: Bench) -> None:
    text, _, letter, _ = _blocks(bench)
    events = _events([text, letter], "tool_use")
    overloaded = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    for part in [*(events[:-n] for n in range(1, len(events) + 1)), [*events[:-4], overloaded]]:
        last = [event["type"] for event in part[-2:]]
        bench.given = tr("A stream whose last events are {last}.", last=last)
        if not part:
            bench.given = tr("A stream with no events at all.")
        if not raises(bench, EOFError, copy.deepcopy(part)):
            bench.fail(
                "accepted-early-end",
                tr(
                    "There was no `message_stop`, and you raised nothing. "
                    "Raise EOFError, however whole the reply looks."
                ),
            )


CASES: list[Case] = [assembles, refuses_a_broken_stream]
