"""A lesson that is entered in the middle says which cell to run first."""

import sys

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_lib.student import cell_order

CELLS = {"setup": "import re\ndesk = 1", "ask": 'show_quiz("01")', "loop": "agent = desk", "run": "agent"}


@pytest.mark.parametrize(("language", "words"), [("en", "First run"), ("ru", "Сначала запустите")])
def test_the_first_cell_that_was_skipped_is_named(tmp_path, monkeypatch, language, words):
    path = tmp_path / "lessons" / language / "01.ipynb"
    path.parent.mkdir(parents=True)
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(v, id=k) for k, v in CELLS.items()]), path)
    monkeypatch.chdir(path.parent)
    monkeypatch.setenv("JPY_SESSION_NAME", str(path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell puts its own there
    said, shell = [], InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}), ipython_dir=str(tmp_path))
    monkeypatch.setattr(cell_order, "display", lambda markdown: said.append(markdown.data))
    cell_order.watch(shell)

    shell.run_cell("agnet", cell_id="run")
    assert not said
    for cell in ("run", "setup", "run", "loop", "run"):
        shell.run_cell(CELLS[cell], cell_id=cell)
    first, second = said
    assert words in first and "`import re`](#cell-id=setup)" in first and "#cell-id=loop" in second


def test_in_exercises_the_cell_with_the_answer_is_named(tmp_path):
    cells = {"other": "def route(): ...", "answer": "def my_agent(): ...", "try": "my_agent()", "check": "my_agent"}
    (path := tmp_path / "exercises/en/01.ipynb").parent.mkdir(parents=True)
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(v, id=k) for k, v in cells.items()]), path)
    assert "#cell-id=answer" in cell_order.advice(path, "check", "my_agent", set())
    assert not cell_order.advice(path, "check", "my_agent", {"answer"})
