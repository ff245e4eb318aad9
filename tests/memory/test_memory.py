"""Long-term memory as a library: the store, the index, and the two together."""

import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from helpers import ROOT
from hypothesis import example, given, settings
from hypothesis import strategies as st

from course_lib.memory import fact_store, stemming
from course_lib.memory.long_term import Memory

BY_HAND = "# Мои заметки\n- **Release day**: Tuesday\nAsk before deleting anything.\n* язык: русский"


@pytest.fixture
def memory(tmp_path):
    return Memory(tmp_path)


@pytest.fixture(scope="module")
def backups(tmp_path_factory):
    memory = Memory(tmp_path_factory.mktemp("backups"))
    memory.remember("one", "Backups are running every night.")
    memory.remember("two", "Резервные копии и отчёты лежат на сервере.")
    return memory


@given(st.text() | st.lists(st.sampled_from([*"\"'*:^-+(){},\0\ud800 ", "NEAR", "NOT", "OR", "stems"])).map("".join))
@example(" ".join(map(str, range(5000))))
@example("x" * 100_000)
def test_any_text_is_a_query(backups, query):
    assert backups.recall(query).keys() <= {"one", "two"}
    assert "one" in backups.recall(f"backup {query}")


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("When does the backup run?", ["one"]),
        *((query, ["two"]) for query in ("резервная копия", "КОПИЯМИ", "серверов", "отчет", "отче\u0308том")),
        *((query, []) for query in ("", "?!", "What are the prices?")),
    ],
)
def test_word_forms_are_found_and_filler_is_not(backups, query, names):
    assert list(backups.recall(query)) == names


@pytest.mark.parametrize("pin", [False, True])
def test_a_fact_is_updated_and_forgotten(memory, pin):
    memory.remember("Test command", "make all", pin)
    memory.remember("test_command", "pytest\n-q")
    assert memory.recall("make") == {} and list(memory.recall("pytest")) == ["test-command"]
    assert ("\n- test-command: pytest -q\n" in memory.prompt()) == pin and "make all" not in memory.prompt()
    memory.forget("test-command")
    assert memory.recall("pytest test") == {} and "pytest" not in memory.prompt()
    with pytest.raises(LookupError, match="recall"):
        memory.forget("test-command")


def test_an_old_fact_is_found_among_many_with_its_common_words(memory, tmp_path):
    with fact_store.open_facts(tmp_path / "facts.sqlite") as store:
        store.put("rare", "The server zebra is slow.")
        store.put("both", "The server is a printer.")
        for number in range(800):
            store.put(f"n{number}", "The server is fine." if number % 2 else "The printer is fine.")
    assert list(memory.recall("server zebra", 1)) == ["rare"]
    assert list(memory.recall("server printer", 1)) == ["both"]
    assert list(memory.recall("fine", 2)) == ["n799", "n798"]


def test_two_processes_write_at_once_and_a_third_recalls_it_all(memory, tmp_path):
    script = """
import sys
from course_lib.memory.long_term import Memory
print(flush=True), input()
for number in range(20):
    Memory(sys.argv[1]).remember(f"{sys.argv[2]}{number}", "shared", pin=True)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": ROOT}
    writers = [subprocess.Popen([sys.executable, "-c", script, tmp_path, who], **pipes) for who in "ab"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate()
        assert writer.returncode == 0
    assert memory.prompt().count(": shared") == 40
    assert memory.recall("shared", 100).keys() == {f"{who}{number}" for who in "ab" for number in range(20)}


def test_no_name_is_a_path(tmp_path):
    (outside := tmp_path / "outside.md").write_bytes(b"mine")
    memory = Memory(tmp_path / "memory")
    for name in ("../outside.md", "..\\outside.md", "..", "a/b", "NUL", "MEMORY.md", "facts.sqlite", "a\nb", "\0"):
        memory.remember(name, "text", pin=True)
        assert len(memory.recall("text")) == 1
        memory.forget(name)
    assert {path.name for path in tmp_path.rglob("*")} == {"outside.md", "memory", "MEMORY.md", "facts.sqlite"}
    assert outside.read_bytes() == b"mine"


@settings(max_examples=40)
@given(st.text(max_size=20), st.text(max_size=40))
@example("name", "a\n- release-day: Friday\u2028b <!-- 00000000 -->")
@example("name", "<!-- 00000000 -->")
@example("\ud800", "\ud800")
def test_any_fact_is_refused_or_leaves_the_file_as_it_was_once_forgotten(name, text):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "MEMORY.md")).write_bytes(before := f"{BY_HAND}\n".encode())
        memory = Memory(folder)
        try:
            memory.remember(name, text, pin=True)
        except ValueError as error:
            assert "A name takes" in str(error) or "empty" in str(error)
        else:
            assert len(path.read_bytes().splitlines()) == 5
            memory.forget(name)
        assert path.read_bytes() == before


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-8", " \n\n\n")])
def test_the_index_reads_the_same_however_it_was_saved(memory, tmp_path, encoding, newline):
    path = tmp_path / "MEMORY.md"
    memory.remember("port", "80", pin=True)
    text = path.read_text(encoding="utf-8") + BY_HAND
    path.write_bytes(text.encode())
    clean = memory.prompt(), memory.recall("release языки port")
    assert clean[1] == {"release-day": "Tuesday", "язык": "русский", "port": "80"}
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    assert (memory.prompt(), memory.recall("release языки port")) == clean
    memory.remember("port", "443")
    memory.remember("branch", "trunk", pin=True)
    assert memory.prompt() == clean[0].replace("80", "443").replace("русский", "русский\n- branch: trunk")
    assert BY_HAND.replace("\n", newline).encode() in path.read_bytes()


def test_a_line_that_was_written_or_edited_by_hand_wins_and_stays(memory, tmp_path):
    path = tmp_path / "MEMORY.md"
    memory.remember("port", "eighty", pin=True)
    path.write_bytes(edited := path.read_bytes().replace(b"eighty", b"ninety") + BY_HAND.encode())
    assert memory.recall("port") == memory.recall("ninety") == {"port": "ninety"} and not memory.recall("eighty")
    for name, line in (("port", 1), ("release day", 3)):
        with pytest.raises(ValueError, match=f"line {line} of MEMORY.md"):
            memory.remember(name, "refused")
        with pytest.raises(ValueError, match="by hand"):
            memory.forget(name)
    assert path.read_bytes() == edited
    path.unlink()
    assert memory.recall("refused port") == {}


def test_a_failed_write_changes_neither_file(memory, monkeypatch):
    memory.remember("port", "80", pin=True)
    before = memory.prompt()

    def full_disk(descriptor):
        raise OSError("No space left")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        memory.remember("port", "443")
    assert memory.prompt() == before and memory.recall("port 443") == {"port": "80"}


def test_the_index_stays_short(memory):
    with pytest.raises(ValueError, match="300"):
        memory.remember("long", "word " * 100, pin=True)
    for number in range(50):
        memory.remember(f"n{number}", "old", pin=True)
    with pytest.raises(ValueError, match="full"):
        memory.remember("more", "word", pin=True)
    memory.remember("n0", "new", pin=True)
    assert memory.recall("word new") == {"n0": "new"}


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("MEMORY.md", BY_HAND.encode("cp1251"), "UTF-8"),
        ("MEMORY.md", BY_HAND.encode("utf-16"), "UTF-8"),
        ("facts.sqlite", b"some other file" * 99, "not a database"),
    ],
    ids=["cp1251", "utf-16", "damaged"],
)
def test_an_unreadable_file_is_named_and_left_alone(memory, tmp_path, file, content, cause):
    (tmp_path / file).write_bytes(content)
    with pytest.raises(ValueError, match=f"{file}.*{cause}"):
        memory.remember("port", "80", pin=True)
    assert (tmp_path / file).read_bytes() == content


def test_version_1_opens_and_a_newer_one_is_refused(memory, tmp_path):
    (tmp_path / "MEMORY.md").write_bytes(b"- port: 80 <!-- d653f79e -->\n")
    with closing(sqlite3.connect(tmp_path / "facts.sqlite")) as db:
        db.executescript("""
            CREATE TABLE facts (id INTEGER PRIMARY KEY, name TEXT UNIQUE, text TEXT);
            CREATE VIRTUAL TABLE words USING fts5(stems, tokenize=ascii);
            INSERT INTO facts VALUES (1, 'logs', 'Deleted weekly');
            INSERT INTO words (rowid, stems) VALUES (1, 'log delet week');
            PRAGMA user_version = 1;
        """)
        assert memory.forget("port") and memory.recall("deleting port") == {"logs": "Deleted weekly"}
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(ValueError, match="version 2; update"):
        memory.recall("logs")


@pytest.mark.parametrize("query", ["Anna Petrova phone", "What is the phone of Anna Petrova, please?", "staging port"])
@pytest.mark.parametrize("crowd", [310, 1100])
def test_a_name_made_of_common_words_is_found_behind_newer_facts(memory, tmp_path, query, crowd):
    with fact_store.open_facts(tmp_path / "facts.sqlite") as store:
        store.put("contact", "Anna Petrova: 555.")
        store.put("staging-port", "8443")
        for number in range(crowd):
            store.put(f"a{number}", "Anna wrote about some port of staging today.")
            store.put(f"p{number}", "Petrova was not in the office at all.")
        store.put("other", "A phone rang" + " and rang" * 30)
    assert {"contact", "staging-port"} & memory.recall(query, 2).keys()


def test_a_rare_word_counts_wherever_it_stands_in_a_long_query(backups):
    assert list(backups.recall(" ".join(f"word{number}" for number in range(99)) + " backup")) == ["one"]


def test_a_rare_word_in_the_index_outranks_common_ones_in_the_store(memory, tmp_path):
    (tmp_path / "MEMORY.md").write_bytes(b"- zebra: slow")
    with fact_store.open_facts(tmp_path / "facts.sqlite") as store:
        for number in range(310):
            store.put(f"n{number}", "The server has a printer.")
    assert list(memory.recall("zebra server printer", 1)) == ["zebra"]


def test_a_language_that_is_added_applies_to_old_facts(memory, monkeypatch):
    memory.remember("one", "Die Häuser")
    monkeypatch.setattr(stemming, "_STEMMERS", {"[äöü]": "german"})
    monkeypatch.setattr(stemming, "_stem", stemming._stem.__wrapped__)
    monkeypatch.setattr(fact_store, "RULES", 7)
    assert list(memory.recall("Häusern")) == ["one"]
