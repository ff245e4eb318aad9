"""First answers reach the class report inside the notebooks that are handed in."""

import json
import re

import pytest
from classroom import folder, notebook, table
from helpers import ROOT

from course_lib.cli import main
from course_lib.student import first_answers


def carrying(raw, answers):
    content = json.loads(raw)
    content["metadata"]["course_answers"] = answers
    return json.dumps(content).encode()


def test_saved_answers_outrank_the_sheet_and_predictions_are_counted(tmp_path):
    def answers(letter, number, right):
        quiz = {"answer": letter, "right": letter == "b"}
        return {"01": {"quiz-1": quiz, "price-question": {"answer": number, "right": right}}}

    sheet = notebook("exercises", quiz='{1: "b", 2: "a"}')
    lesson = (ROOT / "lessons/en/01_the_loop.ipynb").read_bytes()
    files = {
        "Ann/a.ipynb": carrying(sheet, answers("c", "<i>3", False)),
        "Bob/a.ipynb": notebook("exercises"),
        "Bob/lesson.ipynb": carrying(lesson, answers("b", "10", True)),
        "Eve/a.ipynb": sheet,
    }
    folder(tmp_path / "class", files)
    assert main(["grade", str(tmp_path / "class"), "--out", str(tmp_path / "grades.csv")]) == 0
    letters = {name: row["quiz_01.1"] + row["quiz_01.2"] for name, row in table(tmp_path).items()}
    assert letters == {"Ann": "ca", "Bob": "b", "Eve": "ba"}
    report = (tmp_path / "grades-report/report.html").read_text(encoding="utf-8")
    row = re.search(r"(?s)how many times more tokens.*?</tr>", report)[0]
    assert "1 of 2" in row and "✓ 10: 1" in row and "&lt;i&gt;3: 1" in row


@pytest.mark.parametrize("answers", [None, [], "a", {"01": []}, {"01": {"quiz-1": "a"}}, {"01": {"quiz-1": {}}}])
def test_a_damaged_record_is_passed_over(answers):
    assert first_answers.in_notebook(carrying(notebook(), answers)) == {}
