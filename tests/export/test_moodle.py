"""`course export moodle`."""

import re
from xml.etree import ElementTree

import pytest

from course_lib.cli import main
from course_lib.student import catalog


@pytest.mark.parametrize("language", ["en", "ru"])
def test_moodle_gets_every_question_with_its_right_answer_and_reasons(tmp_path, language):
    assert main(["export", "moodle", "--lang", language, "--out", str(tmp_path)]) == 0
    bank, lessons = ElementTree.parse(tmp_path / f"quizzes-{language}.xml"), catalog.lessons(language)
    questions = bank.findall("question[@type='multichoice']")
    assert len(bank.findall("question[@type='category']")) == len(lessons)
    marks = [[answer.get("fraction") for answer in question.findall("answer")] for question in questions]
    assert ["abcde"[each.index("100")] for each in marks] == [letter for each in lessons for letter in each["quiz"]]
    assert all(answer.findtext("text") and answer.findtext("feedback/text") for answer in bank.iter("answer"))
    assert not any(re.search(r"<details|<h2|\.ipynb|```", each.findtext("questiontext/text")) for each in questions)
