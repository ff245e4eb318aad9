import json

import pytest
from helpers import ask

from course_lib import Recording, record
from course_lib.backends.recording import Exchange
from course_lib.errors import CourseError
from course_lib.scenarios.tool_choice import world as tool_choice

VERSION_1 = """{"format": "course-recording", "version": 1, "date": "2026-12-26", "command": "",
"exchanges": [{"backend": "sim", "request": {"messages": []}, "status": 200, "response": {"model": "m"}}]}"""


def test_a_saved_run_opens_whole_and_is_never_overwritten(tmp_path):
    with record() as recording:
        ask("Привет")
    ask("not recorded")
    recording.save(tmp_path / "run.json")
    with pytest.raises(CourseError, match="already exists"):
        Recording().save(tmp_path / "run.json")
    assert Recording.load(tmp_path / "run.json") == recording and len(recording.exchanges) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens(tmp_path, encoding):
    (tmp_path / "run.json").write_text(VERSION_1, encoding=encoding)
    assert Recording.load(tmp_path / "run.json").models == ["m"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VERSION_1.replace(": 1,", ": 2,"), "version 2"),
        ("[]", "not a recording"),
        (VERSION_1[:50], "JSON"),
        (VERSION_1.replace('{"model": "m"}', "null"), "not a recording"),
        ("[" * 10**5, "recursion"),
    ],
    ids=range(5),
)
def test_a_bad_file_names_its_cause(tmp_path, text, cause):
    (tmp_path / "run.json").write_text(text, encoding="utf-8")
    with pytest.raises(CourseError, match=cause):
        Recording.load(tmp_path / "run.json")


@pytest.mark.parametrize("name", ["first_call", "descriptions", "retry_storm"])
def test_shipped_runs_are_real_and_say_how_to_repeat_them(name):
    recording = Recording.shipped(name)
    assert {each.backend for each in recording.exchanges} == {"local"}
    assert recording.models == ["smollm2-1.7b-instruct"] and recording.date and name in recording.command


def test_the_experiment_asked_every_question_both_ways():
    picks = [tool_choice.pick(each.request, each.response) for each in Recording.shipped("descriptions").exchanges]
    questions = sorted(question for group in tool_choice.QUESTIONS.values() for question in group)
    assert len(questions) >= 30
    for style in tool_choice.DESCRIPTIONS:
        assert sorted(pick["question"] for pick in picks if pick["style"] == style) == questions


def test_the_storm_is_a_storm():
    later = Recording.shipped("retry_storm").exchanges[1:]
    assert len(later) > 5
    assert all('"is_error": true' in json.dumps(each.request["messages"][-1]) for each in later)
    assert {each.response["stop_reason"] for each in later} == {"tool_use"}


def test_a_lone_surrogate_is_kept(tmp_path):
    recording = Recording([Exchange("sim", {"system": "a\\\udc80 я"}, 200, {})])
    recording.save(tmp_path / "run.json")
    assert Recording.load(tmp_path / "run.json") == recording


def test_a_save_that_fails_leaves_no_file(tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))  # stands in for a full disk
    try:
        with pytest.raises(CourseError, match="Can't save"):
            Recording().save(tmp_path / "run.json")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(CourseError, match="Can't save"):
        Recording().save(tmp_path / "no folder" / "run.json")
