"""How `check` and `hint` behave around any exercise."""

import subprocess
import sys
import threading

import anthropic
import pytest
from course.test_exercises import written
from helpers import ROOT, cells_of, define

from course_lib import check, hint, model_id
from course_lib.authoring.exercises import Answer
from course_lib.errors import CourseError
from course_lib.student import feedback
from course_lib.student.feedback import assess

ASK = "client.messages.create(model=MODEL, max_tokens=99, tools=tools, messages=[{'role': 'user', 'content': task}])"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("while True: pass", "timeout"),
        ("while True: print('x' * 99)", "timeout"),
        ("while True:\n  try: sum(range(99))\n  except Exception: pass", "timeout"),
        ("while True:\n  try: sum(range(99_999))\n  except: pass", "timeout"),
        (f"while True:\n  try: {ASK}\n  except Exception: pass", "call-not-kept"),
        (f"while True:\n  try: {ASK}\n  except: pass", "call-not-kept"),
        (
            "while True:\n  try:\n   while True:\n    try: sum(range(99_999))\n    except: pass\n  except: pass",
            "timeout",
        ),
        ("raise SystemExit", "crash"),
        pytest.param(
            "return my_agent(client, task, tools, run_tool)",
            "crash",
            marks=pytest.mark.skipif(
                (3, 13) <= sys.version_info < (3, 13, 8), reason="cpython#132744: no recursion limit"
            ),
        ),
        ("raise NotImplementedError", "not-started"),
    ],
)
def test_runaway_code_ends_in_a_message_and_stops_running(monkeypatch, capsys, body, code):
    monkeypatch.setattr("course_lib.checks.verdict._SECONDS", 1)
    before = set(threading.enumerate())
    verdict = assess("01.2", written("01.2", f"def my_agent(client, task, tools, run_tool, max_steps=10):\n {body}"))
    assert verdict.code == code
    assert set(threading.enumerate()) <= before and capsys.readouterr().out == ""


def test_a_crash_shows_the_students_line_and_prints(capsys):
    check("00.1", define("def final_text(reply):\n    print('here')\n    return 1 / 0\n", {})["final_text"])
    out = capsys.readouterr().out
    assert "ZeroDivisionError" in out and "final_text, line 3: return 1 / 0" in out and "here" in out
    assert "bench" not in out and "Traceback" not in out


def test_a_verdict_on_a_returned_history_shows_the_message_at_fault():
    keeps_an_empty_reply = Answer("", replace=[["if reply.content:", "if True:"]])
    verdict = assess("12.4", written("12.4", keeps_an_empty_reply))
    number, role, *_ = verdict.sent.splitlines()[-1].split()
    assert role == "assistant" and f"messages.{number}:" in verdict.message


def test_the_function_gets_a_real_sdk_client():
    seen = []
    assess("00.2", lambda client, *rest: seen.append(client))
    assert isinstance(seen[0], anthropic.Anthropic)


def test_strict_mode_fails_only_the_unsolved(monkeypatch, capsys):
    starter = written("00.1", cells_of("exercises/en/00_one_call.ipynb")["final-text-answer"])
    check("00.1", starter)
    assert "not started" in capsys.readouterr().out
    monkeypatch.setenv("COURSE_STRICT", "1")
    check("00.1", written("00.1"))
    with pytest.raises(CourseError, match="not started"):
        check("00.1", starter)


def test_hints_come_one_at_a_time(capsys):
    feedback._hints_given.clear()
    for count in (1, 2, 3, 3):
        hint("01.2")
        out = capsys.readouterr().out
        assert out.count("Hint") == count and ("--solutions" in out) == (count == 3)


def test_the_loop_is_checked_with_the_standard_library_alone():
    solution = cells_of("solutions/en/01_the_loop.ipynb")["my-agent-answer"]
    script = f"""
import importlib.util, sys
assert importlib.util.find_spec("anthropic") is None
sys.path.insert(0, {str(ROOT)!r})
from course_lib.checks.runner import judge
MODEL = {model_id()!r}
def text_of(reply): return "".join(block.text for block in reply.content if block.type == "text")
for source in ({solution!r}, {solution.replace('"content": reply.content', '"content": "Calling."')!r}):
    exec(source)
    print(judge("01.2", my_agent).code)
"""
    printed = subprocess.check_output([sys.executable, "-I", "-S", "-c", script], encoding="utf-8")
    assert printed.split() == ["passed", "result-without-call"]


def test_a_debugger_still_works_after_code_that_could_not_be_stopped():
    code = """
import sys, threading
from course_lib.time_limit import finishes
assert not finishes(threading.Event().wait, 0.01)
sys.settrace(lambda *event: None)
(lambda: print("traced"))()
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60).stdout.strip() == b"traced"
