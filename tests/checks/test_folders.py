"""Exercises are found by looking, from any root."""

import subprocess
import sys

import pytest
from helpers import ROOT

from course_lib import set_language
from course_lib.checks.folders import exercise_folders
from course_lib.checks.runner import judge
from course_lib.errors import CourseError

CHECK = """
from course_lib.language import tr
from ..shared import FACTOR

def multiplies(bench):
    if bench.call(5) != 5 * FACTOR:
        bench.fail("wrong", tr("Not so."))

CASES = [multiplies]
"""


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def test_two_roots_keep_their_own_checks_and_messages(tmp_path):
    files = {"hw1/ex1_scale/check.py": CHECK, "hw1/ex1_scale/ru.po": 'msgid "Not so."\nmsgstr "Не так."\n'}
    twice, thrice = (write(tmp_path / f"Мои задачи {n}", files | {"hw1/shared.py": f"FACTOR = {n}"}) for n in (2, 3))
    set_language("ru")
    assert judge("hw1.1", lambda x: 2 * x, root=twice).passed
    assert judge("hw1.1", lambda x: 2 * x, root=thrice).message == "Не так."


def test_the_tenth_exercise_comes_after_the_second(tmp_path):
    write(tmp_path, {f"lesson03_a/ex{n}_f{n}/check.py": "" for n in (10, 2)})
    assert list(exercise_folders(tmp_path)) == ["03.2", "03.10"]


@pytest.mark.parametrize(("name", "said"), [("ex1_copy", "same number"), ("second task", "name an exercise's folder")])
def test_a_misnamed_folder_is_named(tmp_path, name, said):
    write(tmp_path, {"hw1/ex1_scale/check.py": "", f"hw1/{name}/check.py": ""})
    with pytest.raises(CourseError, match=said) as error:
        exercise_folders(tmp_path)
    assert name in str(error.value)


def test_only_the_check_that_is_asked_for_loads_and_none_needs_more_than_the_standard_library():
    script = """
import sys
from course_lib.checks.folders import exercise_folders, load_check
from course_lib.checks.runner import judge
judge("13.1", print)
print([name for name in sys.modules if name.endswith(".check")])
print(all(load_check(folder).CASES for folder in exercise_folders().values()))
"""
    printed = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=ROOT, encoding="utf-8")
    assert printed.split() == ["['course_exercises.lesson13_evaluation.ex1_judge_state.check']", "True"]
