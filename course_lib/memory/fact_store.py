"""Named facts in SQLite, found by their words (lesson 08)."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import combinations
from pathlib import Path

from ..language import tr
from .stemming import RULES, keywords, stems, words

_VERSION = 1
_RANK_ALL = 2000  # matching facts, beyond which only a shortlist is ranked
_SHORTLIST = 300  # facts that a word of a query, or a group of them, can put forward
_MOST_WORDS = 32  # of a query: the rarest are used
_MOST_PAIRED = 5  # common words of a query
_WAIT_SECONDS = 60  # for another process to finish
_UNSWEPT = 0  # as `application_id`: deleted text may be left in the file. Otherwise that field holds RULES


class Facts:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.changed = False
        self.deleted = False

    def put(self, name: str, text: str) -> None:
        if not self._db.execute("SELECT 1 FROM facts WHERE name = ? AND text = ?", (name, text)).fetchone():
            self.delete(name)
            self._insert(name, text)
            self.changed = True

    def delete(self, name: str) -> bool:
        if found := self._remove(name):
            self.changed = self.deleted = True
        return found

    def search(self, query: str, limit: int, also: Iterable[tuple[str, str, str]] = ()) -> dict[str, str]:
        """The best facts by BM25, and the newer of two equals.

        `also` holds facts that are kept elsewhere: a name, a text, and more words to find it by. For this one
        search they stand in the store, in place of their namesakes, so that all are ranked alike.
        """
        self._db.execute("SAVEPOINT search")
        try:
            wanted = keywords(query)
            for name, text, context in also:
                self._remove(name)
                if not set(stems(f"{name} {text} {context}")).isdisjoint(wanted):
                    self._insert(name, text, context)
            return self._best([f'"{stem}"' for stem in wanted], words(query), limit)  # in quotes, nothing is syntax
        finally:
            self._db.execute("ROLLBACK TO search")

    def _best(self, terms: list[str], said: list[str], limit: int) -> dict[str, str]:
        counts = {term: count for term in terms if (count := len(self._newest(term, _SHORTLIST + 1)))}
        terms = sorted(counts, key=counts.__getitem__)[:_MOST_WORDS]
        if not terms:
            return {}
        match = " OR ".join(terms)
        if len(rows := self._newest(match, _RANK_ALL + 1)) > _RANK_ALL:
            rows = self._shortlist(terms, [term for term in terms if counts[term] > _SHORTLIST], said)
        # The plus keeps SQLite from running the whole match again for each row of the shortlist.
        chosen = f"+rowid IN (SELECT value FROM json_each('{rows}'))"
        best = f"SELECT rowid AS id, rank FROM words(?) WHERE {chosen} ORDER BY +rank, id DESC LIMIT ?"
        found = f"SELECT name, text FROM ({best}) JOIN facts USING (id) ORDER BY rank, id DESC"
        return dict(self._db.execute(found, (match, limit)))

    def _shortlist(self, terms: list[str], common: list[str], said: list[str]) -> list[int]:
        """Ranking costs far more than matching, so only these are ranked: every fact with a rare word, the newest
        with each common word, with each two and with all of them, and those whose name is in the query."""
        groups = {*((term,) for term in terms), *combinations(common[:_MOST_PAIRED], 2), tuple(common or terms)}
        rows = [row for group in groups for row in self._newest(" AND ".join(group), _SHORTLIST)]
        for name in {"-".join(said[start : start + length]) for start in range(len(said)) for length in range(1, 6)}:
            rows += [row for (row,) in self._db.execute("SELECT id FROM facts WHERE name = ?", (name,))]
        return rows

    def _newest(self, match: str, count: int) -> list[int]:
        found = self._db.execute("SELECT rowid FROM words(?) ORDER BY rowid DESC LIMIT ?", (match, count))
        return [row for (row,) in found]

    def _insert(self, name: str, text: str, context: str = "") -> None:
        row = self._db.execute("INSERT INTO facts (name, text) VALUES (?, ?)", (name, text)).lastrowid
        self._db.execute("INSERT INTO words (rowid, stems) VALUES (?, ?)", (row, _stemmed(name, text, context)))

    def _remove(self, name: str) -> bool:
        if row := self._db.execute("SELECT id FROM facts WHERE name = ?", (name,)).fetchone():
            self._db.execute("DELETE FROM words WHERE rowid = ?", row)
            self._db.execute("DELETE FROM facts WHERE id = ?", row)
        return bool(row)


@contextmanager
def open_facts(path: Path) -> Iterator[Facts]:
    """One transaction. Until it ends, every other thread and process waits here."""
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as db:
            db.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; BEGIN IMMEDIATE")
            facts = Facts(db)
            facts.changed = _prepare(db, path)
            yield facts
            if facts.deleted:
                _merge_segments(db)
                db.execute(f"PRAGMA application_id = {_UNSWEPT}")
            unswept = _pragma(db, "application_id") == _UNSWEPT
            db.execute("COMMIT" if facts.changed else "ROLLBACK")
            if unswept:
                with suppress(sqlite3.OperationalError):  # the change is made, and the next call will sweep again
                    _sweep(db)
    except sqlite3.DatabaseError as error:
        raise ValueError(tr("Can't use {path}: {error}.", path=path, error=error)) from error


def _prepare(db: sqlite3.Connection, path: Path) -> bool:
    """Make the tables, or stem them again if a language was added. Returns whether there was anything to do."""
    if (version := _pragma(db, "user_version")) > _VERSION:
        raise ValueError(
            tr(
                "Can't use {path}: its format is version {version}; update the course to read it.",
                path=path,
                version=version,
            )
        )
    if version == 0:
        db.execute("CREATE TABLE facts (id INTEGER PRIMARY KEY, name TEXT UNIQUE, text TEXT)")
        db.execute("CREATE VIRTUAL TABLE words USING fts5(stems, tokenize=ascii)")
        db.execute(f"PRAGMA user_version = {_VERSION}")
    elif _pragma(db, "application_id") not in (_UNSWEPT, RULES):
        rows = [(_stemmed(name, text), row) for row, name, text in db.execute("SELECT id, name, text FROM facts")]
        db.executemany("UPDATE words SET stems = ? WHERE rowid = ?", rows)
    else:
        return False
    db.execute(f"PRAGMA application_id = {RULES}")
    return True


def _sweep(db: sqlite3.Connection) -> None:
    """Write the file afresh. Copies of a row stay in the unused parts of pages that it has moved through."""
    _merge_segments(db)
    db.execute("VACUUM")
    db.execute(f"PRAGMA application_id = {RULES}")


def _merge_segments(db: sqlite3.Connection) -> None:
    """Until then, FTS5 only marks a row's words as deleted."""
    db.execute("INSERT INTO words (words) VALUES ('optimize')")


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


def _stemmed(*texts: str) -> str:
    return " ".join(stems(" ".join(texts)))
