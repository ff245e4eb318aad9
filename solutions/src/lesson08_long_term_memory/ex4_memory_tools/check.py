"""The check of `memory_tools`."""

import sqlite3
from contextlib import closing

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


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
            bench.call_other(remember, key, text, explain=explain)
            wanted[key] = text
            _require_rows(bench, db.execute("SELECT name, text FROM facts").fetchall(), wanted, key)
        if db.in_transaction:
            bench.fail(
                "not-committed",
                tr("The table is right, but with no `db.commit()` the change is lost when the run ends."),
            )
        bench.given += f"; recall({name!r})"
        found = str(bench.call_other(recall, name))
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
                "Note that `UPDATE` changes nothing when the name is new.",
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


CASES: list[Case] = [memory_tools]
