"""The try cell under code that prints, loops or sleeps without end."""

import signal
import sys
import threading
from types import SimpleNamespace

import pytest

from course_lib import set_language
from course_lib.student import try_it

SPIN = "sum(range(99_999))"
AGENT = """
from course_lib import Agent
from course_lib.testing import call, scripted
def spin() -> str:
    "Spins."
    while True:
        try: sum(range(99_999))
        except: pass
Agent(scripted(call("spin"), "Done."), tools=[spin], max_seconds=60).run("Spin.")
"""


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(try_it, "_SECONDS", 0.1)


@pytest.mark.parametrize(
    "cell",
    [
        "while True: pass",
        "while True: print('x')",
        "import sys\nwhile True: print('x' * 999, end='', file=sys.stderr)",
        "import time\ntime.sleep(600)",
        f"while True:\n try: {SPIN}\n except: pass",
        f"while True:\n try: {SPIN}\n except BaseException as error: last = error",
        "import time\nwhile True:\n try: time.sleep(600)\n except: print('again')",
        f"def f():\n while True:\n  try: {SPIN}\n  except: pass\nwhile True:\n try: f()\n except: continue",
        AGENT,
    ],
)
def test_it_stops_and_leaves_nothing_behind(capsys, monkeypatch, cell):
    def state():
        return sys.gettrace(), signal.getsignal(signal.SIGINT), signal.getitimer(signal.ITIMER_REAL), sys.stdout

    if cell is AGENT:
        try_it.try_it(AGENT.partition("def")[0], {})
        monkeypatch.setattr(try_it, "_SECONDS", 1)
    before, threads = state(), set(threading.enumerate())
    assert try_it.try_it(cell, {}) is None
    out = capsys.readouterr().out
    assert "still running" in out and len(out) < 21_000 and out.count("\n") < 500
    assert state() == before and set(threading.enumerate()) <= threads
    monkeypatch.setattr(try_it, "_SECONDS", 5)
    assert try_it.try_it("x = 2\nx + 1", {}) == 3


@pytest.mark.parametrize(("language", "said"), [("en", "left out"), ("ru", "опущен")])
@pytest.mark.parametrize("cell", ["for i in range(999): print(i)", "'x' * 10**6"])
def test_a_cut_is_announced_once(capsys, monkeypatch, cell, language, said):
    monkeypatch.setattr(try_it, "_SECONDS", 5)
    set_language(language)
    assert try_it.try_it(cell, {}) is None
    assert capsys.readouterr().out.count(said) == 1


def test_displays_count_as_output(monkeypatch):
    hooks = []
    shell = SimpleNamespace(display_pub=SimpleNamespace(register_hook=hooks.append, unregister_hook=hooks.remove))
    monkeypatch.setattr(try_it, "current_shell", lambda: shell)
    monkeypatch.setattr(try_it, "_SECONDS", 5)
    assert try_it.try_it("sum(bool(hooks[0]('picture')) for _ in range(99))", {"hooks": hooks}) == 20
    assert not hooks


@pytest.mark.parametrize(
    ("cell", "said"),
    [("x = 0\n1 / x", "line 2: 1 / x"), ("print(1", "SyntaxError"), ("raise SystemExit(3)", "SystemExit: 3")],
)
def test_an_exception_ends_in_a_line_of_text(capsys, monkeypatch, cell, said):
    monkeypatch.setattr(try_it, "_SECONDS", 5)
    assert try_it.try_it(cell, {}) is None and said in capsys.readouterr().out
