"""The pytest files that lesson 19 leaves in a student's folder."""

import json
import subprocess
import sys

import pytest
from helpers import cells_of

STUDENT = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
for code in json.load(sys.stdin):
    shell.run_cell(code).raise_error()
"""
OWN_TEST = "\ndef test_of_my_own():\n    assert run_agent(scripted('Hi'), Desk(), 101) == 'done'\n"


@pytest.mark.slow
def test_an_edited_file_survives_a_rerun_and_all_pass_in_a_terminal(tmp_path):
    cells = cells_of("lessons/ru/19_testing.ipynb")
    lesson = [cells[id] for id in ("setup", "helpers", "agent", "eval", "mock", "script", "record", "replay", "own")]
    edit = f"with open(FOLDER / 'test_mine.py', 'a') as file: file.write({OWN_TEST!r})"
    edited_cell = cells["script"].replace("max_steps=3", "max_steps=1 + 2")
    for name in (".course", "lessons/ru"):
        (tmp_path / name).mkdir(parents=True)
    steps = json.dumps([*lesson, edit, *lesson, edited_cell])
    options = {"capture_output": True, "encoding": "utf-8"}
    done = subprocess.run([sys.executable, "-c", STUDENT], input=steps, cwd=tmp_path / "lessons/ru", **options)
    assert done.returncode == 0 and done.stdout.count("Вы правили") == 1, done.stdout + done.stderr
    assert "PASSED test_mine.py::test_of_my_own" in done.stdout

    folder = tmp_path / "my_tests/ru"
    assert (folder / "test_mine.py").read_text(encoding="utf-8").endswith(OWN_TEST)
    assert "1 + 2" in (folder / "test_script.py").read_text(encoding="utf-8")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, **options)
    assert "10 passed" in done.stdout, done.stdout
