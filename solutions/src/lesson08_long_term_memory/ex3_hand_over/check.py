"""The check of `hand_over`."""

import copy

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.blocks import call_block, result_block
from course_lib.simulator.wire import Json


def _steps(results: list[list[tuple[str, bool]]], prefix: str) -> list[Json]:
    """A reply with calls and a message of results for each list of texts, each with whether it is an error."""
    messages: list[Json] = []
    for step, batch in enumerate(results):
        calls: list[Json] = [{"type": "text", "text": tr("Working.")}]
        answers = []
        for i, (text, failed) in enumerate(batch):
            calls.append(call_block(f"{prefix}{step}{i}", "work", {}))
            flag = {"is_error": failed} if failed or i else {}
            answers.append(result_block(calls[-1]["id"], text) | flag)
        messages += [{"role": "assistant", "content": calls}, {"role": "user", "content": answers}]
    return messages


def hand_over(bench: Bench) -> None:
    start = bench.random.randrange(200, 800)
    task = tr("Close tickets {start} to {end}.", start=start, end=start + 9)
    done = [tr("Closed {start}.", start=start + i) for i in range(4)]
    done[2] += tr(" Its author has been told.")
    error, earlier = tr("The desk timed out."), tr("Read ticket 101.")
    stale = tr("Ticket 101 is about a printer.")
    past = [{"role": "user", "content": earlier}, *_steps([[(stale, False)]], "a")]
    past.append({"role": "assistant", "content": tr("It is a printer.")})
    asked = [{"role": "user", "content": task}]
    clean = asked + _steps([[(text, False)] for text in done], "b")
    mixed = asked + _steps([[(done[0], False)], [(error, True), (done[1], False), (done[2], False)]], "c")
    two = len("\n".join([task, *done[2:]]))
    four_results = tr("A task and four results")
    for given, messages, room, kept in (
        (four_results, clean, 1000, done),
        (tr("A task with no results yet"), asked, 1000, []),
        (tr("A finished task, then an open one"), past + clean, 1000, done),
        (tr("Three calls in one reply, one failed"), mixed, 1000, done[:3]),
        (four_results, clean, two + 3, done[2:]),
        (four_results, clean, two, done[2:]),
        (four_results, clean, two - 1, done[3:]),
        (four_results, clean, len(task) - 5, []),
    ):
        bench.given = f"{given}; max_chars={room}."
        wanted = "\n".join([task, *kept])
        if (note := bench.call(copy.deepcopy(messages), room)) == wanted:
            continue
        if not isinstance(note, str):
            bench.wrong_result(note, wanted)
        if task not in note:
            bench.fail(
                "task-lost",
                tr(
                    "The note is {note}. It lacks the open task, {task!r}, so a fresh agent has nothing to do.",
                    note=shown(note),
                    task=task,
                ),
            )
        for text, code, why in (
            (earlier, "finished-work", tr("belongs to a finished task")),
            (stale, "finished-work", tr("belongs to a finished task")),
            (error, "keeps-errors", tr("is the result of a failed call")),
        ):
            if text in note:
                bench.fail(code, tr("The note holds {text!r}, which {why}.", text=text, why=why))
        if len(note) > max(room, len(task)):
            bench.fail(
                "too-long",
                tr(
                    "The note has {count} characters, line breaks included, and the limit is {room}.",
                    count=len(note),
                    room=room,
                ),
            )
        missed = [text for text in kept if text not in note]
        if messages is mixed and missed == done[1:3]:
            bench.fail(
                "result-lost",
                tr(
                    "The note lacks {missed}. They follow an error in the same message, and their `is_error` is False.",
                    missed=missed,
                ),
            )
        if missed:
            bench.fail(
                "result-lost",
                tr(
                    "The note lacks {missed!r}. It would fit, as long as the oldest results are the first to go.",
                    missed=missed[-1],
                ),
            )
        bench.wrong_result(note, wanted)


CASES: list[Case] = [hand_over]
