"""Which `%%try_it` cells of a file are run when it is checked."""

import io
import json

import pytest
from helpers import ROOT

from course_lib.student import check_files
from course_lib.student.files import code_cells
from course_lib.student.submission import read_work
from course_lib.student.worker import Job


def work_of(cells):
    notebook = {"cells": [{"cell_type": "code", "source": source} for source in cells.values()]}
    return read_work("a.ipynb", io.BytesIO(json.dumps(notebook).encode()))


def checked(cells, number, **limits):
    [(_, result)] = check_files.run([Job(work_of(cells).cells, [number], "en", **limits)])
    return result.verdicts[number].code, result.remarks


@pytest.fixture
def cells():
    return code_cells(ROOT / "solutions/en/03_stop_reason.ipynb")


@pytest.mark.parametrize("language", ["en", "ru"])
def test_ours_are_left_out(language):
    cells = code_cells(ROOT / f"solutions/{language}/03_stop_reason.ipynb")
    kept = "\n".join(work_of(cells).cells)
    tries = [source.partition("\n")[2] for source in cells.values() if source.startswith("%%try_it")]
    assert len(tries) == 4 and not any(source in kept for source in tries)


def test_one_whose_name_an_answer_uses_is_run(cells):
    cells["write-long-answer"] = cells["write-long-answer"].replace("range(10)", "range(10 if desk else 0)")
    assert "if desk" in cells["write-long-answer"]
    assert checked(cells, "03.3") == ("passed", [])


def test_one_that_the_student_edited_is_run(cells):
    cells["setup"] += "\nSTEPS = []"
    cells["exit-code-try"] += "\nSTEPS.extend(range(10))"
    cells["write-long-answer"] = cells["write-long-answer"].replace("range(10)", "STEPS")
    assert checked(cells, "03.3") == ("passed", [])


def test_an_endless_answer_is_not_started_by_the_cell_that_tries_it(cells):
    cells["audit-endings-answer"] = "def audit_endings(runs):\n    while True:\n        pass"
    assert checked(cells, "03.2", statement_seconds=1) == ("passed", [])


def test_the_views_are_loaded_only_for_a_file_that_uses_them(cells):
    assert "views import show" in cells["setup"] and not Job(work_of(cells).cells, [], "en").slow_imports
    cells["exit-code-answer"] = cells["exit-code-answer"].replace("    for step", "    show(messages)\n    for step")
    assert "show(" in cells["exit-code-answer"] and Job(work_of(cells).cells, [], "en").slow_imports
    assert checked(cells, "03.2") == ("passed", [])


def test_a_file_may_draw_though_the_one_before_it_did_not(cells):
    assert checked(cells, "03.1") == ("passed", [])
    cells["setup"] += "\nimport matplotlib.pyplot as plt\nplt.title('Runs')\nplt.savefig('runs.png')\nDONE = 'done'"
    cells["audit-endings-answer"] = cells["audit-endings-answer"].replace('"done"', "(plt.gca().get_title() and DONE)")
    assert checked(cells, "03.1") == ("passed", [])
