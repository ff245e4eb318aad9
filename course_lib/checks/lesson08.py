"""Checks for lesson 08, long-term memory."""

import copy
import sqlite3
from contextlib import closing
from typing import Any

from ..language import tr
from ..simulator.wire import Json
from .bench import Bench, Case, shown


def current_facts(bench: Bench) -> None:
    name, other = bench.random.sample(["port", "timeout", "branch", "region", "owner"], 2)
    old, new, third = map(str, bench.random.sample(range(1000, 9999), 3))
    by_time = tr("The largest `time` decides, not the place in the list.")
    absent = tr("A forgotten fact has no key at all.")
    # The changes as time, name and value; the mistake of a function that misjudges them; and the rule.
    trials: list[tuple[list[tuple[int, str, str | None]], str, str]] = [
        ([(1, name, old), (2, other, third)], "wrong-result", ""),
        ([(1, name, old), (2, name, new)], "keeps-older", by_time),
        ([(1, name, old), (2, name, new), (3, name, None)], "not-forgotten", absent),
        ([(1, name, old), (2, other, third), (3, name, None)], "not-forgotten", absent),
        ([(1, name, None), (2, other, third)], "not-forgotten", absent),
        (
            [(1, name, old), (2, name, None), (3, name, new)],
            "forgotten-for-ever",
            tr("A forgotten name can be given a value again."),
        ),
        ([(20, name, new), (9, name, old)], "ignores-time", by_time),
        ([(7, name, None), (4, name, old)], "ignores-time", by_time),
        ([(7, name, new), (4, name, None)], "ignores-time", by_time),
        ([(1, name, "")], "empty-is-a-value", tr("Only `None` means forget.")),
        ([], "wrong-result", ""),
    ]
    for changes, code, rule in trials:
        log = [{"time": time, "name": key, "value": value} for time, key, value in changes]
        bench.given = f"current_facts({log})"
        latest = {key: value for _, key, value in sorted(changes)}
        wanted = {key: value for key, value in latest.items() if value is not None}
        if (result := bench.call(log)) == wanted:
            continue
        if not rule or not isinstance(result, dict):
            bench.wrong_result(result, wanted)
        if code == "not-forgotten" and result.get(name) in (old, new):
            bench.fail(
                "revived",
                tr(
                    "The latest change forgets `{name}`, and you returned its older value {result!r}.",
                    name=name,
                    result=result[name],
                ),
            )
        bench.fail(
            code,
            tr(
                "You returned {result}, and it should be {wanted}. {rule}",
                result=shown(result),
                wanted=wanted,
                rule=rule,
            ),
        )


def recall_for(bench: Bench) -> None:
    tea, coffee, milk = tr("tea coffee milk").split()
    numbers = iter(bench.random.sample(range(1000, 9999), 500))
    pad, rest = tr("the usual order"), tr("water")
    me = bench.random.choice(["ann", "kim", "lee"])
    weak, best, middle = (f"{text} {next(numbers)}" for text in (f"{tea} {pad}", f"{tea} {coffee}", f"{coffee} {rest}"))
    quoted = f"{milk} {next(numbers)}"
    rows = [(me, weak), (me, best), (me, middle), ("o'neil", quoted)]
    rows += [(me, f"{rest} {next(numbers)}") for _ in range(300)]  # so that the words asked for stay rare
    crowd = [(user, f"{tea} {coffee} {tea} {coffee}") for user in ("bob", f"{me}-2") for _ in range(60)]

    def explain(error: BaseException) -> None:
        if isinstance(error, sqlite3.OperationalError) and ("?" in query or "'" in user or not query):
            bench.fail(
                "text-as-syntax",
                tr(
                    "SQLite read the user's text as syntax: {error}. Pass values with `?`, keep only the letters and "
                    "digits of each word, quote it, and don't search when it has no words.",
                    error=error,
                ),
            )

    for others, user, query, limit, wanted in (
        ([], me, coffee, 5, [best, middle]),
        ([], me, f"{tea} {coffee}", 5, [best, middle, weak]),
        ([], me, f"{tea} {coffee}", 1, [best]),
        (crowd, me, f"{tea} {coffee}", 1, [best]),
        (crowd, "nobody", tea, 3, []),
        ([], me.upper(), tea, 3, []),
        ([], f"{me[0]}_{me[2]}", tea, 3, []),
        ([], me, best.split()[-1], 3, [best]),
        ([], "o'neil", milk, 3, [quoted]),
        ([], me, f'NOT "{tea}, AND {coffee}?', 1, [best]),
        ([], me, "?!", 3, []),
        ([], me, "", 3, []),
    ):
        bench.given = f"recall_for(db, {user!r}, {query!r}, {limit})"
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE notes USING fts5(user UNINDEXED, text)")
            db.executemany("INSERT INTO notes VALUES (?, ?)", others + rows)
            result = bench.call(db, user, query, limit, explain=explain)
        if result != wanted:
            _misrecalled(bench, result, wanted, {text: who for who, text in others + rows}, user, bool(others))


def _misrecalled(bench: Bench, result: Any, wanted: list[str], owners: Json, user: str, crowded: bool) -> None:
    if not isinstance(result, list) or not all(isinstance(text, str) and text in owners for text in result):
        bench.wrong_result(result, wanted)
    if foreign := [text for text in result if owners[text] != user]:
        bench.fail(
            "another-user",
            tr(
                "You gave {user} a note that is not theirs: {foreign!r} belongs to {owners}.",
                user=user,
                foreign=foreign[0],
                owners=owners[foreign[0]],
            ),
        )
    if crowded and len(result) < len(wanted):
        bench.fail(
            "limit-before-filter",
            tr(
                "{user} has the note {wanted!r}, and got nothing. Other users' notes match better here, and they used "
                "up the limit before you filtered them out.",
                user=user,
                wanted=wanted[0],
            ),
        )
    if len(result) < len(wanted):
        missed = next(text for text in wanted if text not in result)
        bench.fail(
            "misses-a-note",
            tr(
                "You missed {missed!r}. One word in common with the query is enough, and a number is a word too.",
                missed=missed,
            ),
        )
    if len(result) > len(wanted):
        bench.fail(
            "too-many",
            tr(
                "You returned {count} notes. The limit and the query's words allow {count2}.",
                count=len(result),
                count2=len(wanted),
            ),
        )
    bench.fail(
        "not-ranked",
        tr("You returned {result}. By `rank`, the best first, it is {wanted}.", result=shown(result), wanted=wanted),
    )


def _steps(results: list[list[tuple[str, bool]]], prefix: str) -> list[Json]:
    """A reply with calls and a message of results for each list of texts, each with whether it is an error."""
    messages: list[Json] = []
    for step, batch in enumerate(results):
        calls: list[Json] = [{"type": "text", "text": tr("Working.")}]
        answers = []
        for i, (text, failed) in enumerate(batch):
            calls.append({"type": "tool_use", "id": f"{prefix}{step}{i}", "name": "work", "input": {}})
            flag = {"is_error": failed} if failed or i else {}
            answers.append({"type": "tool_result", "tool_use_id": calls[-1]["id"], "content": text} | flag)
        messages += [{"role": "assistant", "content": calls}, {"role": "user", "content": answers}]
    return messages


def hand_over(bench: Bench) -> None:
    start = bench.random.randrange(200, 800)
    task = tr("Close tickets {start} to {start2}.", start=start, start2=start + 9)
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


def memory_tools(bench: Bench) -> None:
    name = tr("test-command")
    longer = name + tr("-windows")
    old, new, other = (f"`{tool} {bench.random.randrange(10, 99)}`" for tool in ("make", "pytest", "tox"))
    wanted: dict[str, str] = {}
    made = []

    def explain(error: BaseException) -> None:
        if isinstance(error, sqlite3.OperationalError) and str(error).endswith(": " + name.split("-")[1]):
            bench.fail(
                "name-as-syntax",
                tr(
                    "SQLite read the name as syntax: {error}. Find a row by its exact name, with `name = ?`.",
                    error=error,
                ),
            )

    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE facts USING fts5(name, text)")
        remember, recall = bench.call(db)
        alike = [("db-port", "5432"), ("db_port", "6432"), ("o'clock", "5")]
        for key, text in ((name, old), (longer, other), ("port", old), (name, new), (name, new), *alike):
            made.append(f"remember({key!r}, {text!r})")
            bench.given = "; ".join(made)
            bench.function = remember  # so that a crash shows the student's line
            bench.call(key, text, explain=explain)
            wanted[key] = text
            _require_rows(bench, db.execute("SELECT name, text FROM facts").fetchall(), wanted, key)
        if db.in_transaction:
            bench.fail(
                "not-committed",
                tr("The table is right, but with no `db.commit()` the change is lost when the run ends."),
            )
        bench.given += f"; recall({name!r})"
        bench.function = recall
        found = str(bench.call(name))
    if new not in found or other not in found:
        bench.fail(
            "recall-broken",
            tr(
                "Two facts match the query, {new} and {other}, and `recall` returned {found}.",
                new=new,
                other=other,
                found=shown(found),
            ),
        )


def _require_rows(bench: Bench, rows: list[tuple[str, str]], wanted: dict[str, str], name: str) -> None:
    under = [text for key, text in rows if key == name]
    if wanted[name] not in under:
        bench.fail(
            "not-saved",
            tr(
                "After the last call the table does not hold {wanted} under {name!r}. "
                "Mind that `UPDATE` changes nothing when the name is new.",
                wanted=wanted[name],
                name=name,
            ),
        )
    if len(under) > 1:
        bench.fail(
            "stored-beside",
            tr(
                "The table holds {count} facts named {name!r}: {under}. The correction lies beside the old fact.",
                count=len(under),
                name=name,
                under=under,
            ),
        )
    if lost := [key for key, text in wanted.items() if (key, text) not in rows]:
        bench.fail(
            "others-lost",
            tr("Saving {name!r} also removed or changed {lost!r}, which is another fact.", name=name, lost=lost[0]),
        )


CASES: dict[str, list[Case]] = {
    "08.1": [current_facts],
    "08.2": [recall_for],
    "08.3": [hand_over],
    "08.4": [memory_tools],
}
