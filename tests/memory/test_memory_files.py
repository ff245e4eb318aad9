"""Long-term memory on the disk: what is erased, what a person's edits do, and what a failure leaves."""

import shutil
import sqlite3
import stat
import sys
from functools import partial
from pathlib import Path

import pytest

from course_lib.memory import Memory, fact_store

LISTS = """# Notes
* editor: vim
+ **Shell:** zsh
1. branch: trunk
2) Deploys happen on Fridays

## Servers
- Staging
    - port: 8443
- Live
\t- port: 443
- [x] backup: nightly,
  to the basement
> - Quoted wisdom

The mascot is a heron.

| owner | Maud |
|---|---|

<!-- - hidden: walrus
- also hidden: narwhal -->
- ~~struck: ocelot~~
"""


@pytest.fixture
def memory(tmp_path):
    return Memory(tmp_path)


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


@pytest.mark.parametrize("pin", [False, True])
@pytest.mark.parametrize("how", ["forget", "replace", "replace by a pin"])
def test_what_is_forgotten_or_replaced_is_in_no_file(memory, tmp_path, pin, how):
    memory.remember("door", "The code is quixotic." + " zzyzx" * (1 if pin else 2000), pin)
    with fact_store.open_facts(tmp_path / "facts.sqlite") as store:
        for number in range(300):
            store.put(f"n{number}", f"Fact number {number} moves the others about.")
    (tmp_path / ".MEMORY.md.tmp").write_bytes(b"- door: quixotic, in a draft that a crash left")
    memory.forget("door") if how == "forget" else memory.remember("door", "Open.", "pin" in how)
    assert b"uixot" not in on_disk(tmp_path) and b"zyzx" not in on_disk(tmp_path)
    assert (b"door" in on_disk(tmp_path)) == (how != "forget") and list(memory.recall("7")) == ["n7"]


def test_a_folder_that_the_first_release_wrote_opens_whole_and_loses_what_it_had_forgotten(tmp_path):
    shutil.copytree(Path(__file__).with_name("memory_v1"), tmp_path, dirs_exist_ok=True)
    assert b"uixot" in on_disk(tmp_path)
    memory = Memory(tmp_path)
    assert memory.recall("log отчет ports") == {
        "logs": "Logs are deleted weekly.",
        "копии": "Отчёты лежат на сервере.",
        "port": "The port is xylophone.",
    }
    assert b"uixot" not in on_disk(tmp_path)
    (tmp_path / "MEMORY.md").write_bytes(b"")
    assert memory.recall("port") == {} and b"ylophon" not in on_disk(tmp_path)


@pytest.mark.parametrize("edit", ["", "<!-- {} -->", "- ~~port: eighty~~", "- gate: ninety"])
def test_a_line_that_a_person_removes_is_forgotten(memory, tmp_path, edit):
    memory.remember("port", "eighty")
    memory.remember("port", "eighty", pin=True)
    path = tmp_path / "MEMORY.md"
    path.write_text(edit.format(path.read_text().strip()))
    assert memory.recall("port eighty") == {} and "eighty" not in memory.prompt()


def test_every_usual_kind_of_line_is_recalled(memory, tmp_path):
    (tmp_path / "MEMORY.md").write_text(LISTS, encoding="utf-8")
    for query, fact in {
        "editor": ("editor", "vim"),
        "shell": ("shell", "zsh"),
        "branch": ("branch", "trunk"),
        "deploy": ("deploys-happen-on-fridays", "Deploys happen on Fridays"),
        "staging port": ("port", "8443"),
        "live port": ("live-port", "443"),
        "basement": ("backup", "nightly, to the basement"),
        "wisdom": ("quoted-wisdom", "Quoted wisdom"),
        "mascot": ("the-mascot-is-a-heron", "The mascot is a heron."),
        "owner": ("owner-maud", "| owner | Maud |"),
    }.items():
        assert list(memory.recall(query, 1).items()) == [fact]
    assert memory.recall("walrus narwhal ocelot") == {}


def test_a_line_of_ours_is_still_ours_under_another_bullet(memory, tmp_path):
    memory.remember("port", "80", pin=True)
    path = tmp_path / "MEMORY.md"
    path.write_bytes(b"1." + path.read_bytes()[1:])
    memory.remember("port", "443")
    assert memory.recall("port") == {"port": "443"} and "80" not in memory.prompt()


@pytest.mark.skipif(sys.platform == "win32", reason="no modes, and links need a privilege")
@pytest.mark.parametrize("mode", [0o600, 0o664])
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_files_keep_their_permissions_and_links(memory, tmp_path, mode, link):
    memory.remember("port", "80")
    (real := tmp_path / "notes.md").touch()
    link(tmp_path / "MEMORY.md", real)
    for path in (files := [real, tmp_path / "facts.sqlite"]):
        path.chmod(mode)
    memory.remember("port", "443", pin=True)
    assert b"443" in real.read_bytes() and real.samefile(tmp_path / "MEMORY.md")
    assert [stat.S_IMODE(path.stat().st_mode) for path in files] == [mode, mode]


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("failing", ["index", "store"])
def test_on_a_full_disk_a_pin_is_either_refused_and_absent_or_saved(memory, tmp_path, monkeypatch, failing, old):
    class Full(sqlite3.Connection):
        def execute(self, sql, *values):
            if sql in ("COMMIT", "VACUUM"):
                raise sqlite3.OperationalError("database or disk is full")
            return super().execute(sql, *values)

    def full(descriptor):
        raise OSError("disk is full")

    if old:
        memory.remember("door", "Open.")
    with monkeypatch.context() as patch:
        if failing == "index":
            patch.setattr("os.fsync", full)
        else:
            patch.setattr("sqlite3.connect", partial(sqlite3.connect, factory=Full))
        try:
            saved = bool(memory.remember("door", "quixotic", pin=True))
        except (OSError, ValueError):
            saved = False
    assert saved == (old and failing == "store") == (b"uixot" in on_disk(tmp_path))
    assert memory.recall("door") == ({"door": "quixotic" if saved else "Open."} if old else {})
