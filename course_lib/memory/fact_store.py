"""Named facts in SQLite, found by their words in English and Russian (lesson 08)."""

import functools
import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import snowballstemmer

_VERSION = 1
_SHORTLIST = 300  # facts that one word of a query can put forward for ranking
_MOST_WORDS = 32  # of a query
_WAIT_SECONDS = 60  # for another process to finish
_FILLER = re.compile(
    "a|an|the|of|to|in|on|at|for|and|or|is|are|was|do|does|did|it|s|i|my|we|our|what|which|who|when|where|how|"
    "в|на|с|по|к|о|у|за|из|для|и|или|а|ли|я|мы|это|что|кто|где|когда|как|как(ой|ая|ое|ие)"
)


def stems(text: str) -> list[str]:
    """The text's words, each cut so that its forms coincide."""
    return [_stem(word) for word in _words(text)]


def keywords(query: str) -> list[str]:
    """The stems worth looking for: all but the filler, unless there is nothing else."""
    words = _words(query)
    telling = [word for word in words if not _FILLER.fullmatch(word)] or words
    return list(dict.fromkeys(map(_stem, telling)))[:_MOST_WORDS]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold().replace("ё", "е"))


@functools.lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return str(snowballstemmer.stemmer("russian" if re.search("[а-я]", word) else "english").stemWord(word))


class Facts:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def put(self, name: str, text: str) -> None:
        self.delete(name)
        row = self._db.execute("INSERT INTO facts (name, text) VALUES (?, ?)", (name, text)).lastrowid
        self._db.execute("INSERT INTO words (rowid, stems) VALUES (?, ?)", (row, " ".join(stems(f"{name} {text}"))))

    def delete(self, name: str) -> bool:
        self._db.execute("DELETE FROM words WHERE rowid = (SELECT id FROM facts WHERE name = ?)", (name,))
        return self._db.execute("DELETE FROM facts WHERE name = ?", (name,)).rowcount > 0

    def search(self, query: str, limit: int) -> dict[str, str]:
        """The best facts by BM25, and the newer of two equals.

        Ranking costs far more than matching, and a common word matches much of the store. So only a shortlist
        is ranked: the newest facts with each word, and the newest with all of them.
        """
        terms = [f'"{stem}"' for stem in keywords(query)]  # in quotes, nothing is FTS5 syntax
        if not terms:
            return {}
        lists = [*terms, " AND ".join(terms)]
        newest = f"SELECT * FROM (SELECT rowid FROM words(?) ORDER BY rowid DESC LIMIT {max(_SHORTLIST, limit):d})"
        shortlist = " UNION ALL ".join([newest] * len(lists))
        # The plus keeps SQLite from running the whole match again for each row of the shortlist.
        best = f"SELECT rowid AS id, rank FROM words(?) WHERE +rowid IN ({shortlist}) ORDER BY +rank, id DESC LIMIT ?"
        found = f"SELECT name, text FROM ({best}) JOIN facts USING (id) ORDER BY rank, id DESC"
        return dict(self._db.execute(found, [" OR ".join(terms), *lists, limit]))


@contextmanager
def open_facts(path: Path) -> Iterator[Facts]:
    """One transaction. Until it ends, every other thread and process waits here."""
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > _VERSION:
                raise ValueError(f"Can't use {path}: its format is version {version}; update the course to read it.")
            if version == 0:
                db.execute("CREATE TABLE facts (id INTEGER PRIMARY KEY, name TEXT UNIQUE, text TEXT)")
                db.execute("CREATE VIRTUAL TABLE words USING fts5(stems, tokenize=ascii)")
                db.execute(f"PRAGMA user_version = {_VERSION}")
            yield Facts(db)
    except sqlite3.DatabaseError as error:
        raise ValueError(f"Can't use {path}: {error}.") from error
