"""Lesson 18's program for the Claude Agent SDK, which its notebook only shows."""

import ast
import re
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, ask, assistant, cells_of, result, text_of, user

# Claude Code reads its environment and calls out. It gets neither: only the simulator, on a loopback of its own.
ISOLATED = """
set -e
ip link set lo up
PYTHONPATH="$1" "$2" -m course_lib serve --port 8765 >/dev/null &
trap "kill $!" EXIT
for attempt in $(seq 120); do ss -ltn | grep -q :8765 && break; sleep 0.5; done
env -i HOME="$PWD" PYTHONUTF8=1 "$(command -v timeout)" 120 "$3" sdk_desk.py
"""
PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


def lesson(language):
    return cells_of(f"lessons/{language}/18_out_into_the_world.ipynb")


def fenced(language, kind):
    return re.search(rf"```{kind}\n(.*?)```", lesson(language)["sdk-intro"], re.S)[1]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent-sdk")
    uv = [sys.executable, "-m", "uv"]
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run([*uv, "pip", "install", "--python", folder, "claude-agent-sdk"], check=True)
    return folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_program_is_python_and_no_cell_runs_it(language):
    ast.parse(fenced(language, "python"))
    assert [id for id, source in lesson(language).items() if "claude_agent_sdk" in source] == ["sdk-intro"]


@pytest.mark.parametrize("task", ["Tell the night-clerk agent to close 7.", "Попроси агента night-clerk: close 7."])
def test_the_simulator_hands_a_job_over_and_reports_what_came_back(task):
    tools = [{"name": "Agent", "input_schema": {"type": "object", "properties": {"subagent_type": {"type": "string"}}}}]
    reply = ask(task, tools=tools)
    call = reply.content[-1]
    assert (call.input["subagent_type"], call.input["prompt"]) == ("night-clerk", "close 7.")
    history = [user(task), assistant(reply.content), user([result(call.id, "There is no 7.")])]
    assert text_of(ask(history, tools=tools)) == "There is no 7."


@pytest.mark.install
def test_the_table_names_real_options(python):
    code = "import claude_agent_sdk as sdk; print(*sdk.ClaudeAgentOptions.__dataclass_fields__)"
    options = subprocess.check_output([python, "-c", code], encoding="utf-8").split()
    for language in ("en", "ru"):
        theirs = re.findall(r"^\| \d.*\|(.*)\|$", lesson(language)["sdk-intro"], re.M)
        named = set(re.findall(r"`([a-z_]+)`", " ".join(theirs)))
        assert len(named) > 10 and named <= set(options)


@pytest.mark.install
@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_program_prints_what_the_lesson_says(python, language, tmp_path):
    unshare = [shutil.which("unshare", path=PATH), "--map-root-user", "--net"]
    if not (unshare[0] and shutil.which("ip", path=PATH)) or subprocess.run([*unshare, "true"]).returncode:
        pytest.skip("needs Linux, iproute2 and the right to make a network namespace")
    (tmp_path / "sdk_desk.py").write_text(fenced(language, "python"), encoding="utf-8")
    command = [*unshare, "sh", "-c", ISOLATED, "sh", ROOT, sys.executable, python]
    printed = subprocess.check_output(command, cwd=tmp_path, env={"PATH": PATH}, encoding="utf-8")
    assert printed == fenced(language, "text")
