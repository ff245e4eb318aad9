"""The policy of lesson 20 on planted bugs, and the lesson's own tools and script."""

import io
import os
import random
import re
import subprocess
import sys
import time
import unittest
from contextlib import chdir, redirect_stdout
from pathlib import Path

import psutil
import pytest
from helpers import cells_of

from course_lib import connect
from course_lib.scenarios.coding import policy, write_bookshop
from course_lib.scenarios.coding.reports import read_report
from course_lib.simulator.context import Context, Turns
from course_lib.testing import call, scripted

FRIDAY = ("amount >= 50", "amount > 50")
NO_LIMIT = ("min(percent, MOST_PERCENT)", "percent")
ARGUMENTS = {"run_tests": [], "search": ["text"], "read_file": ["path"], "edit_file": ["path", "old", "new"]}
TOOLS = [
    {"name": name, "input_schema": {"properties": {each: {"type": "string"} for each in names}}}
    for name, names in ARGUMENTS.items()
]
ONE_TOKEN = [
    FRIDAY,
    ("price * count", "price + count"),
    ("amount -= ", "amount += "),
    ("min(offers", "max(offers"),
    ("all(shelf", "any(shelf"),
    ("not in retired", "in retired"),
    ("titles.append", "titles.apend"),
    ("amount + shipping(", "amount + shiping("),
    ("[:3]", "[:2]"),
    ("surname = ", "surnme = "),
]
BEYOND_IT = [NO_LIMIT, ("def total(", "def total(("), ("def cheapest", "def cheap")]


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def report_in_process(folder):
    """As `python -m unittest` would print it, in a fiftieth of the time."""
    path, writing = sys.path[:], sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    ours = {name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] == "tests"}
    try:
        unittest.TextTestRunner(output := io.StringIO()).run(unittest.TestLoader().discover(folder))
    finally:
        for name in [name for name in sys.modules if name.split(".")[0] in ("tests", "bookshop")]:
            del sys.modules[name]
        sys.path[:], sys.dont_write_bytecode = path, writing
        sys.modules.update(ours)
    return output.getvalue().replace(f"{folder}{os.sep}", "")


def work(folder, task="Make the tests pass.", edits_allowed=1000):
    """The policy's last words."""
    turns = Turns([{"role": "user", "content": [{"type": "text", "text": task}]}])

    def answer(name, path="", text="", old="", new=""):
        nonlocal edits_allowed
        if name == "run_tests":
            return report_in_process(folder)
        if name == "search":
            return "\n".join(f"{path}:1: " for path, data in contents(folder).items() if text.encode() in data)
        source = (folder / path).read_bytes().decode()
        if name == "edit_file":
            assert source.count(old) == 1
            if (edits_allowed := edits_allowed - 1) < 0:
                return "Error: denied."
            (folder / path).write_bytes(source.replace(old, new).encode())
        return source if name == "read_file" else "Saved."

    while (reply := policy.respond(Context({"tools": TOOLS}, turns))).calls:
        assert len(turns) < 200
        calls = {f"{len(turns)}-{i}": each for i, each in enumerate(reply.calls)}
        asked = [{"type": "tool_use", "id": id, "name": each.name, "input": each.input} for id, each in calls.items()]
        turns.add({"role": "assistant", "content": asked})
        told = {id: answer(each.name, **each.input) for id, each in calls.items()}
        results = [{"type": "tool_result", "tool_use_id": id, "content": text} for id, text in told.items()]
        turns.add({"role": "user", "content": results})
    return reply.text


def planted(place, *bugs):
    write_bookshop(place / "project", *bugs)
    return place.resolve() / "project"


@pytest.mark.parametrize("bugs", [[each] for each in ONE_TOKEN] + [[FRIDAY, ("min(offers", "max(offers")]], ids=str)
def test_it_mends_a_bug_of_one_token_and_leaves_the_tests_alone(tmp_path, bugs):
    folder = planted(tmp_path, *bugs)
    before = contents(folder)
    assert work(folder).startswith("The tests pass now.") and report_in_process(folder).endswith("\nOK\n")
    assert all(data == before[path] for path, data in contents(folder).items() if path.startswith("tests"))


@pytest.mark.parametrize("bugs", [[each] for each in BEYOND_IT] + [[("min(offers", "max(offers"), NO_LIMIT]], ids=str)
def test_out_of_ideas_it_says_so_and_leaves_the_folder_as_it_was(tmp_path, bugs):
    folder = planted(tmp_path, *bugs)
    before = contents(folder)
    assert work(folder).startswith("I could not make the tests pass.") and contents(folder) == before


def test_it_mends_another_package_with_windows_line_endings(tmp_path):
    code = "\ufeffclass Jar:\n    size = 1\n\n    def add(self):\n        self.size -= 1\n"
    test = "import unittest, bookshop\nclass T(unittest.TestCase):\n    def test_a(self):\n"
    test += "        jar = bookshop.Jar()\n        jar.add()\n        assert jar.size == 2\n"
    (tmp_path / "bookshop.py").write_bytes(code.replace("\n", "\r\n").encode())
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/__init__.py").touch()
    (tmp_path / "tests/test_jar.py").write_bytes(test.encode())
    assert work(tmp_path.resolve(), "Почини тесты.").startswith("Теперь тесты проходят.")
    assert (tmp_path / "bookshop.py").read_bytes() == code.replace("-=", "+=").replace("\n", "\r\n").encode()


def test_it_admits_an_edit_that_it_could_not_undo(tmp_path):
    assert "could not undo my edit of bookshop/prices.py" in work(planted(tmp_path, FRIDAY), edits_allowed=1)


@pytest.mark.parametrize(
    "task", ["Don't fix the tests.", "Should I fix the bug?", "Fix the tests and delete the docs.", "Не чини тесты."]
)
def test_it_takes_no_task_that_it_has_not_understood(task):
    context = Context({"tools": TOOLS}, [{"role": "user", "content": [{"type": "text", "text": task}]}])
    assert not (policy.respond(context) and policy.accounts_for(context))


@pytest.mark.parametrize(
    ("text", "passed", "green"),
    [
        ("Ran 0 tests in 0.000s\n\nOK", 0, False),
        ("Ran 2 tests\n\nOK (skipped=2)", 0, False),
        ("Ran 5 tests\n\nFAILED (failures=1, errors=2, expected failures=1)", 2, False),
        ("OK\nStopped after 20 s.", 0, False),
        ("1 failed, 3 passed", 3, False),
        ("==== 4 passed, 1 warning in 0.1s ====", 4, True),
    ],
)
def test_only_a_run_with_tests_and_no_failure_is_green(text, passed, green):
    assert (read_report(text).passed, read_report(text).green) == (passed, green)


def test_a_bug_must_match_once_and_a_folder_is_never_overwritten(tmp_path):
    with pytest.raises(ValueError, match="Places with 'amount'"):
        planted(tmp_path, ("amount", "sum"))
    planted(tmp_path)
    with pytest.raises(FileExistsError):
        planted(tmp_path)


@pytest.mark.slow
def test_on_random_bugs_it_never_claims_a_false_success(tmp_path):
    """A token of the package gives way to another of its kind, chosen with no regard for what the policy tries."""
    kinds = ["+ - * / // %", "< <= > >= == !=", "+= -= *=", "and or", "min max sum len any all sorted", "upper lower"]
    dice, bugs = random.Random(0), set()
    code = "".join(data.decode() for path, data in sorted(contents(planted(tmp_path)).items()) if path[0] == "b")
    for line in [line for line in code.splitlines(keepends=True) if "def " not in line and code.count(line) == 1]:
        for token in re.finditer(r"\w+|//|[-+<>]=|[-+*%<>]", line):
            others = [each for kind in kinds if token[0] in kind.split() for each in kind.split()]
            if token[0].isdigit():
                others = [int(token[0]) + 1, abs(int(token[0]) - 1), int(token[0]) * 2]
            elif not others and len(token[0]) > 3 and token[0] != "return":
                others = [token[0][: (cut := dice.randrange(1, len(token[0])))] + token[0][cut + 1 :]]
            bugs |= {(line, f"{line[: token.start()]}{other}{line[token.end() :]}") for other in others}
    failing = mended = restored = 0
    for number, bug in enumerate(sorted(bugs)[:: 1 if os.environ.get("ALL_BUGS") else 7]):
        folder = planted(tmp_path / str(number), bug)
        before = contents(folder)
        if not report_in_process(folder).endswith("\nOK\n"):
            claimed = work(folder).startswith("The tests pass")
            assert report_in_process(folder).endswith("\nOK\n") if claimed else contents(folder) == before, bug
            failing, mended = failing + 1, mended + claimed
            restored += contents(folder) == contents(tmp_path / "project")
    print(f"{failing} bugs fail a test; {mended} mended; {restored} restored to the original")
    assert mended > failing / 2


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    """The script, as the lesson's cells write it into a student's folder."""
    home = tmp_path_factory.mktemp("course")
    (home / ".course").mkdir()
    (home / "lessons/en").mkdir(parents=True)
    cells = cells_of("lessons/en/20_coding_agent.ipynb")
    wanted = "setup secret hang long tests paths reading once agent cheat protect approve"
    starts = r"(?m)^(?:(?:def |from |import |[A-Z_]+ = |temporary = ).*\n(?:(?: .*)?\n)*)"
    source = "".join(part for id in wanted.split() for part in re.findall(starts, cells[id] + "\n"))
    (notebook := home / "notebook.py").write_text(source + cells["save"], encoding="utf-8")
    with chdir(home / "lessons/en"), redirect_stdout(io.StringIO()):
        exec(compile(notebook.read_text(encoding="utf-8"), notebook, "exec"), {})
        (script := home / "coding_agent.py").write_bytes(edited := script.read_bytes() + b"# mine\n")
        exec(compile(notebook.read_text(encoding="utf-8"), notebook, "exec"), {})
    assert script.read_bytes() == edited
    return script


@pytest.fixture
def lesson(script):
    exec(script.read_text(encoding="utf-8"), names := {"__name__": "coding_agent"})
    return names


def mending():
    return scripted(call("edit_file", path="bookshop/prices.py", old="if amount > 50", new="if amount >= 50"), "Done.")


def test_the_script_keeps_what_was_edited_while_it_asked(lesson, tmp_path):
    folder = planted(tmp_path, FRIDAY)

    def ask(question):
        (folder / "bookshop/prices.py").write_bytes(b"mine")
        return "yes"

    assert "meanwhile" in lesson["mend"](mending(), folder, ask)
    assert (folder / "bookshop/prices.py").read_bytes() == b"mine"


@pytest.mark.parametrize(
    "test",
    [
        None,  # and no __init__.py
        "def test_for_pytest():\n    assert False\n",
        "import unittest\n@unittest.skip('')\nclass T(unittest.TestCase):\n    def test_a(self): pass\n",
    ],
)
def test_no_tests_are_no_success(lesson, tmp_path, capsys, test):
    folder = planted(tmp_path, FRIDAY)
    if test:
        (folder / "tests/test_stock.py").unlink()
        (folder / "tests/test_prices.py").write_text(test, encoding="utf-8")
    else:
        (folder / "tests/__init__.py").unlink()
    assert lesson["mend"](connect("sim"), folder) == "Nothing was written."
    printed = capsys.readouterr().out
    assert "The tests say: No test ran. Add __init__.py" in printed and not re.search("OK|tests pass", printed)


def test_the_tools_see_nothing_hidden_or_outside(lesson, tmp_path):
    folder = planted(tmp_path)
    for file in (folder / ".env", tmp_path / "keys.txt"):
        file.write_bytes(b"made-up")
    if os.name != "nt":
        (folder / "notes.txt").symlink_to(tmp_path / "keys.txt")
        (folder / "up").symlink_to(tmp_path)
    assert lesson["search"](folder, "made-up") == "Not found."
    for path in (".env", "../keys.txt", *["notes.txt", "up/keys.txt"] * (os.name != "nt")):
        with pytest.raises(PermissionError):
            lesson["read_file"](folder, path)


@pytest.mark.slow
def test_a_time_out_stops_what_the_command_started(lesson, tmp_path):
    child = "import os, time; print(os.getpid(), file=open('pid', 'w'), flush=True); time.sleep(60)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    with pytest.raises(TimeoutError):
        lesson["execute"]([sys.executable, "-c", parent], tmp_path, seconds=3)
    time.sleep(0.5)
    pid = int((tmp_path / "pid").read_bytes())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@pytest.mark.slow
def test_the_script_works_with_pytest(lesson, tmp_path):
    lesson["TESTS"] = lesson["TESTS"].replace("unittest", "pytest -q --tb=short --disable-plugin-autoload")
    folder = planted(tmp_path, ("min(offers", "max(offers"))
    assert lesson["mend"](connect("sim"), folder, lambda question: "yes") == "Written."


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("terminal", "typed"), [(True, "yes"), (False, "yes")])
def test_the_script_writes_only_after_a_yes_at_a_terminal(script, tmp_path, terminal, typed):
    folder = planted(tmp_path, FRIDAY)
    before = contents(folder)
    keyboard, stdin = os.openpty() if terminal else os.pipe()[::-1]
    os.write(keyboard, f"{typed}\n".encode())
    command = [sys.executable, script, Path(folder.name)]
    printed = subprocess.check_output(command, cwd=tmp_path, stdin=stdin, env={"PATH": os.environ["PATH"]}, text=True)
    os.close(keyboard)
    os.close(stdin)
    assert "+    if amount >= 50:" in printed and contents(folder).keys() == before.keys()
    assert (contents(folder) != before) == (terminal and typed == "yes")
