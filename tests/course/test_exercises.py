"""Every exercise against its starter, its solution, other right answers and typical wrong ones."""

import json
import re
from itertools import pairwise

import pytest
from answers import ANSWERS
from helpers import ROOT, cells_of, define

from course_lib import set_language
from course_lib.backends.transport import client_for
from course_lib.checks.my_agent import STAGES
from course_lib.checks.runner import CASES, judge
from course_lib.student import catalog
from course_lib.student.feedback import assess, report

EXERCISES = catalog.exercises("en")
TRIALS = [each for path in sorted(ROOT.glob("tests/answers/trials*.json")) for each in json.loads(path.read_bytes())]
EVERY_ANSWER = [
    pytest.param(number, code, answer, id=f"{number}-{code}") for number in ANSWERS for code, answer in ANSWERS[number]
]


def written(number, answer=(), language="en"):
    """The function that an answer defines, in a notebook whose other exercises are solved."""
    entry = EXERCISES[number]
    cells = cells_of(f"solutions/{language}/{entry['lesson']}.ipynb")
    source = answer if isinstance(answer, str) else cells[f"{entry['cell']}-answer"]
    for old, new in [] if isinstance(answer, str) else zip(answer[::2], answer[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    namespace = {}
    for code in [cells["setup"], *(cells[id] for id in cells if id.endswith("-answer")), source]:
        define(code, namespace)
    return namespace[entry["function"]]


def test_every_exercise_has_a_check_three_hints_and_enough_answers():
    assert EXERCISES.keys() == CASES.keys() == ANSWERS.keys()
    for number, answers in ANSWERS.items():
        codes = {code for code, _ in answers}
        assert "passed" in codes and len(codes - {"passed"}) >= 3
        assert "hard-coded" in str(answers)
        assert EXERCISES[number]["function"] == "my_agent" or "pasted from the lesson" in str(answers)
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
    assert assess(number, solution).passed
    assert judge(number, solution).passed


@pytest.mark.parametrize(("number", "code", "answer"), EVERY_ANSWER)
def test_an_answer_gets_its_own_verdict(number, code, answer):
    function = written(number, answer)
    verdict = assess(number, function)
    assert verdict.code == code, report(number, verdict)
    assert "course_lib" not in report(number, verdict)
    set_language("ru")
    russian = assess(number, function)
    if '"done"' not in str(answer) and "done." not in str(answer):  # an English word is never heard in Russian
        assert russian.code == code
    assert russian.passed or re.search("[а-я]", russian.message)


def test_the_agent_survives_more_at_each_stage():
    counts = [assess(number, written(number)).survived for number in sorted(STAGES)[:-1]]
    assert all(before[0] < after[0] for before, after in pairwise(counts))
    assert counts[-1][0] == counts[-1][1]


@pytest.mark.parametrize("number", sorted({each["exercise"] for each in TRIALS}))
def test_answers_from_fresh_readers_keep_their_verdicts(number):
    """The readers were models that saw only the installed course."""
    for each in TRIALS:
        if each["exercise"] == number:
            verdict = assess(number, written(number, each["source"], each["language"]))
            assert verdict.code == each["verdict"], each["note"]
