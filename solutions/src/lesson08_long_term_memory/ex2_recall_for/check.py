"""The check of `recall_for`."""

import sqlite3
from contextlib import closing
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json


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
                "You returned {count} notes. The limit and the query's words allow {allowed}.",
                count=len(result),
                allowed=len(wanted),
            ),
        )
    bench.fail(
        "not-ranked",
        tr("You returned {result}. By `rank`, the best first, it is {wanted}.", result=shown(result), wanted=wanted),
    )


CASES: list[Case] = [recall_for]
