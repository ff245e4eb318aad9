"""Lesson 01's own loop on a real model. Run it under scripts/local_model.py."""

import os

import pytest
from helpers import ask, assistant, cells_of, define, user

from course_lib import connect, record
from course_lib.cli import main
from course_lib.errors import CourseError

pytestmark = pytest.mark.real_model


@pytest.fixture(autouse=True)
def our_own_server():
    if os.environ.get("COURSE_BACKEND") != "local" or not os.environ.get("COURSE_LOCAL_URL"):
        pytest.fail("Run this under scripts/local_model.py.")


def test_doctor_is_content():
    assert main(["doctor"]) == 0


def test_the_loop_calls_the_tool_and_uses_its_result():
    cells, lesson = cells_of("lessons/en/01_the_loop.ipynb"), {}
    for id in ("setup", "chatbot", "lines-1-2", "line-3", "loop"):
        define(cells[id].partition("\nfor number in")[0], lesson)  # the definitions, without the demonstrations
    lesson["desk"].tickets[102].fix = "Install patch 7731."
    with record() as recording:
        answer = lesson["agent"]("What fixed ticket 102?")
    assert [(each.backend, each.response["stop_reason"]) for each in recording.exchanges] == [
        ("local", "tool_use"),
        ("local", "end_turn"),
    ]
    assert "7731" in answer


@pytest.mark.parametrize("words", [12_000, 8300])  # the estimate is enough for the first; the second needs a recount
def test_a_prompt_that_ollama_cuts_is_an_error(words):
    history = [user("word " * words), assistant("Noted."), user("Go on.")]  # it drops the long message, so is quick
    with pytest.raises(CourseError, match=r"8192 tokens.*OLLAMA_CONTEXT_LENGTH"):
        ask(history, connect(), max_tokens=1)
