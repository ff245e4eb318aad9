"""`course start`, `check` and `progress`, short of JupyterLab itself."""

import json
import subprocess
import sys

import pytest
from helpers import ROOT, cells_of

from course_lib import check
from course_lib.checks.folders import stages_of
from course_lib.cli import main
from course_lib.student import lab, progress, submission

SOLVED = ROOT / "solutions/en/00_one_call.ipynb"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(lab, "open_lab", lambda *args: None)
    monkeypatch.chdir(tmp_path)
    assert main(["start"]) == 0
    return tmp_path / "my-course"


def test_a_second_start_only_adds(home):
    mine, lost = home / "exercises/en/00_one_call.ipynb", home / "lessons/en/02_tools.ipynb"
    mine.write_bytes(b"my work")
    lost.unlink()
    assert not (home / "solutions").exists()
    main(["start", "--solutions"])
    assert mine.read_bytes() == b"my work" and lost.exists() and (home / "solutions/en/02_tools.ipynb").exists()
    assert all(not cell.get("outputs") for cell in json.loads(lost.read_bytes())["cells"])


def test_a_folder_keeps_its_language(home, capsys):
    main(["start", "--lang", "ru", "--dir", "мой курс"])
    main(["start", "--dir", "мой курс"])
    main(["progress", "--dir", "мой курс"])
    assert "Решено: 0 из" in capsys.readouterr().out
    assert not (home.parent / "мой курс/lessons/en").exists()


def test_progress_counts_the_students_own_passes(home, monkeypatch, capsys):
    from course.test_exercises import written

    main(["start", "--solutions"])
    for place, number, function in [
        ("exercises", "00.1", written("00.1")),
        ("exercises", "00.1", lambda reply: 0),
        ("exercises", "00.2", lambda *args: 0),
        ("solutions", "00.3", written("00.3")),
    ]:
        monkeypatch.chdir(home / place / "en")
        check(number, function)
    assert progress.load(home) == {"00.1": True, "00.2": False}
    main(["progress"])
    assert "Next: 00.2" in capsys.readouterr().out


def test_progress_version_1_opens_past_a_torn_line_and_a_newer_one_is_named(home, capsys):
    log = home / ".course/progress.jsonl"
    log.write_bytes(b'{"version": 1, "exe\r\n{"version": 1, "exercise": "01.2", "verdict": "passed"}')
    assert progress.load(home) == {"01.2": True}
    log.write_bytes(b'{"version": 2}')
    assert main(["progress"]) == 1 and "version 2" in capsys.readouterr().err


def test_check_passes_only_a_solved_notebook(home, capsys):
    assert main(["check", str(home / "exercises/en/00_one_call.ipynb")]) == 1
    assert capsys.readouterr().out.count("not started") == 3
    notebook = json.loads(SOLVED.read_bytes())
    scrap = ["%matplotlib inline\n1 / 0", "def broken(:", "input()", "raise SystemExit", "check = print"]
    notebook["cells"][2:2] = [{"cell_type": "code", "source": source} for source in scrap]
    (home / "копия (1).ipynb").write_text(json.dumps(notebook, indent=1), encoding="utf-8-sig", newline="\r\n")
    assert main(["check", str(home / "копия (1).ipynb")]) == 0
    assert progress.load(home) == {"00.1": True, "00.2": True, "00.3": True}


def test_check_takes_a_script_and_names_a_syntax_error(home, capsys):
    answer = cells_of(SOLVED)["final-text-answer"]
    (home / "a.py").write_text(answer, encoding="utf-8-sig", newline="\r\n")
    (home / "b.py").write_text(answer + " or", encoding="utf-8")
    assert main(["check", str(home / "a.py"), str(home / "b.py")]) == 1
    out = capsys.readouterr().out
    assert "✓ 00.1" in out and "SyntaxError" in out


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ipynb", b"", "it is empty"),
        ("a.ipynb", SOLVED.read_bytes()[:300], "cut short"),
        ("a.ipynb", SOLVED.read_bytes().replace(b'"code"', b'"Code"', 1), "not a notebook"),
        ("a.docx", b"x", "only .ipynb and .py"),
        ("a.py", "# ответ".encode("cp1251"), "not UTF-8: save it again as UTF-8"),
        ("a.py", b"x = 1", "no function"),
    ],
    ids=range(6),
)
def test_check_names_what_is_wrong_with_a_file(tmp_path, capsys, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert main(["check", str(tmp_path / name)]) == 1
    assert cause in capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "numbers"),
    [
        ("def my_agent(): ...", [max(stages_of("01.2"))]),
        ("def my_agent(): ...\ncheck('01.2', my_agent)", ["01.2"]),
        ("def my_agent(): ...\ndef read_page(): ...", ["02.3", "02.4"]),
    ],
)
def test_which_stage_of_my_agent_a_script_means(code, numbers):
    assert submission.exercises_in([code], whole_lessons=False) == numbers


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "course_lib", "--help"]
    imported = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    assert "course_lib.cli" in imported
    assert not any(name in imported for name in ("anthropic", "matplotlib", "ipywidgets"))
