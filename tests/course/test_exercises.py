"""Every exercise against its starter, its solution, other right answers and typical wrong ones."""

import re
from itertools import pairwise

import pytest
from answers import ANSWERS
from helpers import cells_of, define

from course_lib import set_language
from course_lib.authoring.exercises import Answer
from course_lib.backends.transport import client_for
from course_lib.checks.folders import stages_of
from course_lib.checks.runner import judge
from course_lib.student import catalog
from course_lib.student.feedback import assess, report

EXERCISES = catalog.exercises("en")


def every_answer():
    """In each language. Those of `my_agent` take longest, and by default have one language each, in turn."""
    for number, answers in ANSWERS.items():
        for turn, each in enumerate(answers):
            first, *others = [each.language] if each.language else (("en", "ru"), ("ru", "en"))[turn % 2]
            for language in (first, *others):
                marks = [pytest.mark.slow] * (language != first and EXERCISES[number]["function"] == "my_agent")
                yield pytest.param(number, each, language, id=f"{number}-{each.verdict}-{language}", marks=marks)


def written(number, answer="", language="en"):
    """The function that an answer defines, in a notebook whose other exercises are solved."""
    entry = EXERCISES[number]
    cells = cells_of(f"solutions/{language}/{entry['lesson']}.ipynb")
    solution = cells[f"{entry['cell']}-answer"]
    source = answer.code(solution) if isinstance(answer, Answer) else answer or solution
    namespace = {}
    for code in [cells["setup"], *(cells[id] for id in cells if id.endswith("-answer")), source]:
        define(code, namespace)
    return namespace[entry["function"]]


def test_every_exercise_has_a_check_three_hints_and_enough_answers():
    assert list(EXERCISES) == list(ANSWERS)
    for number, answers in ANSWERS.items():
        codes, function = {each.verdict for each in answers}, EXERCISES[number]["function"]
        assert "passed" in codes and len(codes - {"passed"}) >= 3
        for cheat in ("hard-coded", "pasted from the lesson")[: 1 if function == "my_agent" else 2]:
            tried = [each for each in answers if re.search(f"#.*{cheat}", each.source + str(each.replace))]
            assert tried, (number, cheat)
            for each in tried:  # it is refused for what it does, and not because it is no answer at all
                assert each.verdict not in ("passed", "not-started"), (number, cheat)
                assert each.replace or re.search(rf"^(def )?{function}\b", each.source, re.M), (number, cheat)
        assert [len(catalog.exercises(language)[number]["hints"]) for language in ("en", "ru")] == [3, 3]


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("number", EXERCISES)
def test_the_starter_is_not_started_and_would_fail(number, language):
    starter = written(number, catalog.exercises(language)[number]["starter"], language)
    assert assess(number, starter).code == "not-started"
    assert not judge(number, starter, client_for).passed


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("number", EXERCISES)
def test_the_solution_passes_with_the_sdk_and_without(number, language):
    solution = written(number, language=language)
    assert assess(number, solution, later=False).passed
    assert judge(number, solution, later=False).passed


@pytest.mark.parametrize(("number", "answer", "language"), list(every_answer()))
def test_an_answer_gets_its_own_verdict(number, answer, language):
    function = written(number, answer, answer.language or "en")
    set_language(language)
    verdict = assess(number, function, later=False)
    assert verdict.code == answer.verdict, report(number, verdict)
    assert "course_lib" not in report(number, verdict) and "course_exercises" not in report(number, verdict)
    assert verdict.code in ("passed", "not-started") or language == "en" or re.search("[а-я]", verdict.message)


def test_the_agent_survives_more_at_each_stage():
    counts = [assess(number, written(number)).survived for number in list(stages_of("01.2"))[:-1]]
    assert all(before[0] < after[0] for before, after in pairwise(counts))
    assert counts[-1][0] == counts[-1][1]


def test_a_stage_says_which_earlier_one_a_broken_rule_comes_from():
    assert "comes from exercise 02.4" in assess("11.4", written("01.2")).message
    assert "comes from" not in assess("02.4", written("01.2")).message
