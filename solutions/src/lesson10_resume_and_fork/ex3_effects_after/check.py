"""The check of `effects_after`."""

import copy

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.blocks import blocks_in, call_block, result_block
from course_lib.simulator.wire import Json
from course_lib.transcript import as_text, lines_of


def effects_after(bench: Bench) -> None:
    read, *writing = bench.random.sample(["sync_ticket", "mark_ticket", "push_ticket", "stamp_ticket"], 3)
    ids = iter(bench.random.sample(range(100, 999), 99))
    ok, refused = tr("Done."), tr("There is no such ticket.")
    lost = "Interrupted: the outcome is unknown."
    odd_ok, odd_refused = "Interrupted upload: done.", "No such status: Interrupted."
    successes, refusals = (ok, odd_ok), (refused, odd_refused)
    why = {
        "wrong-result": tr("It writes, and its result is no error."),
        "counts-reads": tr("{read} is not in `writing`.", read=read),
        "wrong-step": tr("The fork keeps the first `step` replies of the model, and only later ones count."),
        "one-call-a-reply": tr("A reply can hold several calls."),
        "counts-refused": tr("The tool refused, so nothing changed."),
        "unanswered": tr("It has no result, but it may have run before the crash."),
        "interrupted": tr("Its error begins with `Interrupted`, so it may have run."),
        "word-misread": tr("`Interrupted` matters only in an error, and only at the start of its text."),
        "replies-miscounted": tr(
            "Every assistant message is a reply, even a plain string, and the roles need not alternate."
        ),
    }
    first, second = writing
    four_replies: list[list[tuple[str, str | None]] | None] = [[(first, ok)], [(second, ok)], [], [(first, ok)]]
    # For each reply, its calls: the tool, and the text of the result if there is one. None is a paused reply.
    trials: list[tuple[str, int, list[list[tuple[str, str | None]] | None]]] = [
        ("wrong-result", 0, [[(first, ok)]]),
        ("counts-reads", 0, [[(read, ok)], [(second, ok)]]),
        *(("wrong-step", step, four_replies) for step in range(5)),
        ("one-call-a-reply", 0, [[(first, ok), (second, ok), (first, ok)]]),
        ("wrong-step", 1, [[(first, ok), (second, ok)], [(first, ok)]]),
        ("counts-refused", 0, [[(first, refused), (second, ok)]]),
        ("unanswered", 0, [[(first, ok)], [(second, None)]]),
        ("unanswered", 0, [[(first, ok), (second, None)]]),
        ("interrupted", 0, [[(first, lost)], [(second, ok)]]),
        ("word-misread", 0, [[(first, odd_refused)], [(second, odd_ok)]]),
        ("replies-miscounted", 2, [None, None, [(first, ok)], [(second, ok)]]),
    ]
    for code, step, replies in trials:
        messages: list[Json] = [{"role": "user", "content": tr("Tidy the tickets.")}]
        wanted = {}
        for number, planned in enumerate(replies, 1):
            if planned is None:
                messages.append({"role": "assistant", "content": tr("One moment.")})
                continue
            calls = [(call_block(f"call_{(n := next(ids))}", name, {"ticket_id": n}), text) for name, text in planned]
            results = [
                result_block(call["id"], text, **({} if text in successes else {"is_error": True}))
                for call, text in calls
                if text
            ]
            words = {"type": "text", "text": tr("Working.")}
            messages.append({"role": "assistant", "content": [words, *(call for call, _ in calls)]})
            if results or not calls:
                messages.append({"role": "user", "content": results[::-1] or tr("Go on.")})
            for call, text in calls:
                if number > step and call["name"] != read and text not in refusals:
                    wanted[call["id"]] = "done" if text in successes else "unknown"
        bench.given = f"step={step}, writing={writing}\n{as_text(lines_of(messages))}"
        _require_effects(bench, messages, step, writing, wanted, code, why[code])


def _require_effects(
    bench: Bench, messages: list[Json], step: int, writing: list[str], wanted: Json, code: str, why: str
) -> None:
    def explain(error: BaseException) -> None:
        if code == "unanswered" and isinstance(error, LookupError | StopIteration):
            said = repr(error)
            bench.fail(code, tr("Your code raised {said} on the last call. {why}", said=said, why=why))

    result = bench.call(copy.deepcopy(messages), step, list(writing), explain=explain)
    if result == wanted:
        return
    calls = blocks_in(messages, "tool_use")
    if not isinstance(result, dict) or not result.keys() <= {call["id"] for call in calls}:
        bench.wrong_result(result, wanted)
    call = next(call for call in calls if result.get(call["id"], ...) != wanted.get(call["id"], ...))
    got, due = (shown(each[call["id"]]) if call["id"] in each else tr("no entry") for each in (result, wanted))
    name = f"{call['id']}, {call['name']}(ticket_id={call['input']['ticket_id']})"
    bench.fail(code, tr("{name}. Yours: {got}. Expected: {due}. {why}", name=name, got=got, due=due, why=why))


CASES: list[Case] = [effects_after]
