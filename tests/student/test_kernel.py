"""An exercise notebook in a fresh kernel: its setup, the answers that are kept, and the student's own agent."""

import io
import json
import os
import sys
from pathlib import Path

import pytest
from helpers import ROOT, cells_of, define
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_lib import hint, set_language
from course_lib.cli import main
from course_lib.student import catalog, check_files, files, kernel, passed, progress, try_it
from course_lib.student.submission import read_work
from course_lib.student.worker import Job

LOOP, TOOLS = "01_the_loop.ipynb", "02_tools.ipynb"
HELPER = "def my_text(reply):\n    return re.sub('^$', '', text_of(reply))  # mine"
MINE = cells_of(f"solutions/en/{LOOP}")["my-agent-answer"].replace("text_of(", "my_text(")


class Notebook:
    """A fresh kernel, on the cells of an exercise notebook."""

    def __init__(self, name, language="en"):
        InteractiveShell.clear_instance()
        kernel._ran.clear()
        self.shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
        self.shell.set_next_input = lambda text, replace=False: self.offered.append((text, replace))
        try_it.register()  # as importing `check` does, once in a process
        self.cells, self.offered = cells_of(f"exercises/{language}/{name}"), []

    def run(self, *cells):
        for cell in cells:
            self.shell.run_cell(self.cells.get(cell, cell), store_history=True, cell_id=cell).raise_error()
        return self


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (tmp_path / ".course").mkdir()
    (tmp_path / "exercises/en").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "exercises/en")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    yield tmp_path
    InteractiveShell.clear_instance()


@pytest.fixture
def agent(home):
    """As after passing 01.2."""
    code = passed.code_of("01.2", [cells_of(f"exercises/en/{LOOP}")["setup"], HELPER, MINE])
    passed.keep(home, "01.2", code)
    return home / "my_agent.py"


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_exercise_is_set_up_where_its_link_lands(language):
    for each in catalog.exercises(language).values():
        cells = cells_of(f"exercises/{language}/{each['lesson']}.ipynb")
        after = list(cells)[list(cells).index(each["cell"]) + 1]
        assert f'prepare("{each["id"]}", "{language}"' in cells[after]


@pytest.mark.parametrize(("language", "said"), [("en", "01.4 dry_run: not started"), ("ru", "01.4 dry_run: не начато")])
def test_an_exercise_runs_from_its_link(language, said, capsys):
    Notebook(LOOP, language).run("dry-run-setup", "dry-run-answer", "dry-run-try", "dry-run-check")
    out = capsys.readouterr().out
    assert said in out and 'restore("01.2", ours=True)' in out and "Error" not in out


def test_under_course_start_any_cell_may_be_the_first(monkeypatch):
    files.write(Path("renamed.ipynb"), (ROOT / "exercises/en" / LOOP).read_bytes())
    monkeypatch.setenv("JPY_SESSION_NAME", "exercises/en/renamed.ipynb")
    notebook = Notebook(LOOP)
    kernel.load_ipython_extension(notebook.shell)
    assert notebook.run("%%try_it\nx = MODEL").shell.user_ns["x"]


def test_a_passed_answer_is_kept_restored_and_carried(home, capsys):
    Notebook(LOOP).run("my-agent-setup", HELPER, "scrap = 1", MINE + "\nprint(scrap)", "check(1.2, my_agent)")
    assert 'restore("01.2")' in capsys.readouterr().out and progress.load(home) == {"01.2": True}
    alone = define((home / "my_agent.py").read_text(encoding="utf-8"), {})
    assert {"my_agent", "my_text", "text_of", "MODEL", "re"} <= alone.keys() and "scrap" not in alone

    again = Notebook(LOOP).run("my-agent-setup", "my-agent-answer", "my-agent-check")
    assert 'To get it back, run restore("01.2")' in capsys.readouterr().out
    assert again.run('restore("01.2")').offered == [(f"{HELPER}\n\n\n{MINE}", True)]

    later = Notebook(TOOLS).run("my-agent-setup", "my-agent-answer")
    assert later.offered == [(f"import re\n\n\n{HELPER}\n\n\n{MINE}", True)]  # this notebook's own MODEL holds
    capsys.readouterr()
    later.run("my-agent-check")
    assert "✗ 02.4" in (out := capsys.readouterr().out) and "NameError" not in out


def test_a_later_exercise_gets_the_students_earlier_answer(agent):
    assert "my_text" in Notebook(LOOP).run("dry-run-setup").shell.user_ns


def test_ours_comes_only_on_request(capsys):
    notebook = Notebook(TOOLS).run("my-agent-setup", "my-agent-answer", "my-agent-check")
    assert not notebook.offered and "ours=True" in capsys.readouterr().out
    notebook.run('my_agent = load_agent("02.4", ours=True)', "my-agent-check")
    assert notebook.offered == [(catalog.exercise("02.4")["starter"], True)]
    assert "not started" in capsys.readouterr().out


def test_a_cell_with_the_students_text_is_not_replaced(agent):
    [(_, replace)] = Notebook(TOOLS).run("my-agent-setup", '# my plan\nmy_agent = load_agent("02.4")').offered
    assert not replace


def test_an_edited_file_is_carried_and_never_overwritten(home, agent):
    edited = agent.read_text(encoding="utf-8").replace("# mine", "# моя правка")
    agent.write_text(edited, encoding="utf-8-sig", newline="\r\n")
    assert "# моя правка" in Notebook(TOOLS).run("my-agent-setup", "my-agent-answer").offered[0][0]
    os.utime(agent, (0, 0))
    assert not passed.keep(home, "02.4", "def my_agent(): return 2")
    assert agent.read_text(encoding="utf-8-sig") == edited
    assert passed.agent_for(home, "03.4") == ("02.4", "def my_agent(): return 2")


def test_the_file_follows_the_furthest_stage(home, agent):
    passed.keep(home, "03.4", "def my_agent(): return 3")
    passed.keep(home, "01.2", "def my_agent(): return 1")
    assert agent.read_text(encoding="utf-8") == "def my_agent(): return 3\n"
    assert [passed.agent_for(home, stage)[0] for stage in ("02.4", "11.4")] == ["01.2", "03.4"]


def test_an_agent_run_from_its_file_is_kept_whole(home, agent):
    Notebook(LOOP).run("my-agent-setup", "%run ../../my_agent.py", "my-agent-check")
    assert MINE in agent.read_text(encoding="utf-8") and progress.load(home) == {"01.2": True}


@pytest.mark.slow
def test_a_notebook_is_graded_on_its_own_cells():
    whole = json.loads((ROOT / "exercises/en" / TOOLS).read_bytes())
    work = read_work("a.ipynb", io.BytesIO(json.dumps(whole).encode()))
    [(_, checked)] = check_files.run([Job(work.cells, work.numbers, "en")])
    assert {verdict.code for verdict in checked.verdicts.values()} == {"not-started"} and len(work.numbers) == 4


def test_stress_finds_the_file(agent, capsys):
    assert main(["stress", "--cases", "plain"]) == 0
    assert str(agent) in capsys.readouterr().out
    assert passed.agent_file(agent.parent, Path("my_agent.py")) == agent


@pytest.mark.parametrize(
    "path", [f"exercises/en/{LOOP}", f"exercises/ru/{TOOLS}", "tests/student/released/02_tools.json", ""]
)
def test_stress_scores_no_template(path, capsys):
    assert main(["stress", *["--file", str(ROOT / path)] * bool(path)]) == 1
    assert ("still the template" if path else "when exercise 01.2 passes") in capsys.readouterr().err


@pytest.mark.parametrize(
    ("typed", "said"),
    [(11.2, "Hint 1"), (1.2, "Hint 1"), (" 1,3", "Hint 1"), (11, "11.1, 11.2"), ("", "as in"), (len, "exercise len.")],
)
def test_a_hint_forgives_a_slip(typed, said, capsys):
    hint(typed)
    assert said in capsys.readouterr().out


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_notebook_says_how_to_install_the_course(language, monkeypatch):
    set_language(language)
    paths = sorted(ROOT.glob(f"*/{language}/*.ipynb"))
    firsts = [next(code for code in files.code_cells(path).values() if "course_lib" in code) for path in paths]
    monkeypatch.setitem(sys.modules, "course_lib", None)
    for code in firsts:
        with pytest.raises(SystemExit, match="python run.py start"):
            define(code, {})
    assert len(firsts) > 50
