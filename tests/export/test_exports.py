"""What every target of `course export` has in common."""

import sys
from types import SimpleNamespace

import pytest
from helpers import either

from course_lib.cli import main
from course_lib.export import command as exports


@pytest.fixture
def names(monkeypatch):
    """The files that the target `toy` writes."""
    names = ["a.txt", "deep/b.txt"]

    def export(language, out):
        for name in names:
            (out / name).parent.mkdir(exist_ok=True)
            (out / name).write_text(either("one", "один"), encoding="utf-8")

    monkeypatch.setitem(sys.modules, "toy", SimpleNamespace(export=export))
    monkeypatch.setitem(exports.TARGETS, "toy", "toy")
    return names


def run(out, *more):
    return main(["export", "toy", "--out", str(out), *more])


def test_a_second_export_replaces_and_removes_only_its_own_files(names, tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    assert run(tmp_path) == 0
    names.remove("deep/b.txt")
    assert run(tmp_path, "--lang", "ru") == 0
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == "один"
    assert not (tmp_path / "deep/b.txt").exists()
    assert (tmp_path / "notes.txt").read_bytes() == b"mine"


@pytest.mark.parametrize("exported_before", [False, True])
def test_a_foreign_or_edited_file_stops_the_export(names, tmp_path, capsys, exported_before):
    assert not exported_before or run(tmp_path) == 0
    (tmp_path / "a.txt").write_bytes(b"mine")
    assert run(tmp_path) == 1
    assert "a.txt was not made by this export" in capsys.readouterr().err
    assert (tmp_path / "a.txt").read_bytes() == b"mine"
    assert (tmp_path / "deep").exists() == exported_before


def test_an_export_needs_no_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["export", "moodle"]) == 0 and (tmp_path / "export/moodle-en/quizzes-en.xml").exists()
