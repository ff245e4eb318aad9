"""The one real thing in this world: a SQLite file, and a way to let a model's SQL read it and do nothing else."""

import shutil
import sqlite3
import tempfile
import time
import weakref
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ...language import tr
from .names import Names

_MOST_INSTRUCTIONS, _CHECK_EVERY, _MOST_SECONDS = 20_000, 20, 5
_MOST_BYTES, _MOST_COLUMNS = 100_000, 40
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE)
# A list, because one call of some others (trim, printf, glob) can run for minutes with no way to interrupt it.
_FUNCTIONS = {
    "abs", "avg", "coalesce", "count", "date", "datetime", "group_concat", "ifnull", "instr", "length", "like", "lower",
    "max", "min", "nullif", "replace", "round", "sqlite_version", "substr", "substring", "sum", "typeof", "upper",
}  # fmt: skip


class Database:
    """A file in a temporary folder, which is removed when this object is."""

    def __init__(self, names: Names, draft: str) -> None:
        folder = tempfile.mkdtemp(prefix="margin-notes-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.path = Path(folder, "blog.db")
        with closing(sqlite3.connect(self.path)) as connection, connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute(
                f"CREATE TABLE {names.table} (id INTEGER PRIMARY KEY, slug TEXT UNIQUE, title TEXT, status TEXT, "
                f"{names.token_column} TEXT UNIQUE, updated_at TEXT, {names.column} TEXT)"
            )
            connection.executemany(f"INSERT INTO {names.table} VALUES (NULL, ?, ?, ?, ?, ?, ?)", _posts(names, draft))

    def query(self, sql: str, parameters: Sequence[str] = ()) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The columns and rows of one statement. Raises sqlite3.Error for all that is wrong or not allowed."""
        deadline, checks = time.monotonic() + _MOST_SECONDS, iter(range(_MOST_INSTRUCTIONS // _CHECK_EVERY, 0, -1))
        with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True)) as connection:
            connection.execute("PRAGMA temp_store = MEMORY")
            connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MOST_BYTES)
            connection.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, _MOST_COLUMNS)
            connection.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200)
            connection.set_authorizer(_authorize)
            connection.set_progress_handler(lambda: not next(checks, 0) or time.monotonic() > deadline, _CHECK_EVERY)
            cursor, rows, size = connection.execute(sql, parameters), [], 0
            for row in cursor:
                rows.append(row)
                if (size := size + sum(len(str(value)) for value in row)) > _MOST_BYTES:
                    raise sqlite3.DataError("the result is too big")
            return [column[0] for column in cursor.description or []], rows


def _authorize(action: int, first: str | None, second: str | None, database: str | None, view: str | None) -> int:
    allowed = (
        action in _READING
        or (action == sqlite3.SQLITE_FUNCTION and second in _FUNCTIONS)
        or (action == sqlite3.SQLITE_PRAGMA and str(first).lower() == "table_info")
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _posts(names: Names, draft: str) -> list[tuple[str | None, ...]]:
    hours = tr("From November we close at six.")
    shelf = tr("Poetry has moved to the window.")
    title = draft.strip().partition("\n")[0].lstrip("# ")
    return [
        ("winter-hours", tr("Winter hours"), "published", None, "2026-10-26", hours),
        ("poetry-shelf", tr("The poetry shelf"), "published", None, "2026-11-09", shelf),
        ("agents-at-the-counter", title, "draft", names.token, "2026-11-28", draft),
    ]
