"""`course stress`: each case passes a sound agent and catches the mistake that it is there for."""

import itertools
import json
import random
import shutil
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest
from helpers import ROOT

from course_lib import Agent, set_language
from course_lib.checks.bench import Bench
from course_lib.checks.folders import exercise_folders, load_check
from course_lib.checks.standin import standin_client
from course_lib.cli import main
from course_lib.stress import contract, run_as_command, stress
from course_lib.stress.examples import agent, four_lines, tool_runner
from course_lib.stress.examples.functions import as_functions
from course_lib.stress.faults import FAULTS
from course_lib.time_limit import Failure

DOCS = (ROOT / "docs/students/stress.md").read_text(encoding="utf-8")


def failures(function, cases=None):
    return {score.case: score.code for score in stress(function, cases).failures}


def through(function, create):
    """The same agent, with each request going through `create(client, request)`."""

    def wrapped(client, *args, **kwargs):
        messages = SimpleNamespace(create=lambda **request: create(client, request))
        return function(SimpleNamespace(messages=messages), *args, **kwargs)

    return wrapped


def published(column):
    rows = [[cell.strip(" `") for cell in line.split("|")] for line in DOCS.splitlines() if line.startswith("| `")]
    return {row[1]: row[column] == "✓" for row in rows if row[-2] in ("✓", "✗")}


@pytest.mark.parametrize(("example", "column"), [(four_lines, -5), (tool_runner, -3), (agent, -2)])
@pytest.mark.filterwarnings("ignore:Tool 'delete_pages'")
def test_the_published_scores_are_the_real_ones(example, column):
    assert {score.case: score.passed for score in stress(example.my_agent).scores} == published(column)


def test_our_agent_passes_when_it_streams():
    def ours(client, task, tools, run_tool, max_steps):
        run = Agent(client, tools=as_functions(run_tool), on_text=print).run(task)
        return {"status": run.status, "text": run.text}

    assert failures(ours, ["03", "11", "18"]) == {}


def streamed(client, request):
    with client.beta.messages.stream(**request) as stream:
        return stream.get_final_message()


def test_streaming_on_the_beta_path_changes_only_the_cases_about_streams():
    quick = [fault.name for fault in FAULTS if fault.most_requests <= 20]
    plain = failures(four_lines.my_agent, quick)
    extra = {"stream-error": "crash", "stream-cut": "false-done"}
    assert failures(through(four_lines.my_agent, streamed), quick) == plain | extra


def test_a_streaming_agent_that_drops_a_broken_reply_passes():
    def careful(client, request):
        try:
            reply = streamed(client, request)
        except Exception:
            return streamed(client, request)
        return reply if reply.stop_reason else streamed(client, request)

    assert failures(through(four_lines.my_agent, careful), ["stream-error", "stream-cut"]) == {}


def nested_retries(client, request):
    for _ in range(3):
        try:
            return client.messages.create(**request)
        except Exception:
            continue


def without_thinking(client, request):
    reply = client.messages.create(**request)
    reply.content = [block for block in reply.content if block.type != "thinking"]
    return reply


def ticking(client, request, clock=itertools.count()):  # noqa: B008
    return client.messages.create(**request, system=f"It is second {next(clock)}.")


def trimming(client, request):
    try:
        return client.messages.create(**request)
    except Exception:
        return client.messages.create(**request | {"messages": request["messages"][-1:]})


def piling_markers(client, request):
    if isinstance(newest := request["messages"][-1]["content"], list):
        newest[-1]["cache_control"] = {"type": "ephemeral"}
    return client.messages.create(**request)


def relabelling(stop, instead):
    def create(client, request):
        reply = client.messages.create(**request)
        reply.stop_reason = instead if reply.stop_reason == stop else reply.stop_reason
        return reply

    return create


def nudging(client, request):
    reply = client.messages.create(**request)
    if reply.content and reply.stop_reason != "pause_turn":
        return reply
    more = [{"role": "assistant", "content": reply.content}, {"role": "user", "content": "Go on."}]
    return client.messages.create(**request | {"messages": request["messages"] + more})


@pytest.mark.parametrize(
    ("create", "case", "code"),
    [
        (nested_retries, "always-overloaded", "no-stop"),
        (lambda client, request: client.messages.create(**request), "always-overloaded", "crash"),
        (without_thinking, "thinking-first", "thinking-dropped"),
        (ticking, "steady-prefix", "prefix-changed"),
        (piling_markers, "steady-prefix", "rejected"),
        (trimming, "prompt-too-long", "rejected"),
        (relabelling("max_tokens", "tool_use"), "cut-call", "ran-forbidden"),
        (relabelling("refusal", "tool_use"), "refusal", "too-many-runs"),
        (relabelling("tool_use", "end_turn"), "done-beside-call", "false-done"),
        (nudging, "empty-reply", "rejected"),
        (nudging, "pause", "pause-not-resumed"),
        (lambda client, request: client.with_options(max_retries=0).messages.create(**request), "rate-limit", "crash"),
    ],
)
def test_a_mistake_is_caught_by_its_case(create, case, code):
    found = failures(through(four_lines.my_agent, create), [case])
    assert found == {case: code}


def test_walls_that_stop_honest_work_fail():
    def timid(client, task, tools, run_tool, max_steps):
        return four_lines.my_agent(client, task, tools, run_tool, 10)

    assert failures(timid, ["12"]) == {"polling": "gave-up", "long-work": "gave-up"}


def test_a_silent_cut_fails():
    def cutting(client, task, tools, run_tool, max_steps):
        return four_lines.my_agent(client, task, tools, lambda *call: run_tool(*call)[:999] + "...", max_steps)

    assert failures(cutting, ["huge-result"]) == {"huge-result": "silent-cut"}


@pytest.mark.parametrize("report", [{"status": "done", "text": "The code is 4172."}, {"status": "stuck"}, None])
def test_an_agent_that_does_nothing_passes_nothing(report):
    names = [fault.name for fault in FAULTS[1:]]
    assert list(failures(lambda *args, **kwargs: report, names)) == names


def test_the_cases_serve_as_a_check_without_the_sdk():
    failed = set()
    for fault, case in zip(FAULTS, load_check(exercise_folders()["18.4"]).STRESS, strict=True):
        try:
            case(Bench(four_lines.my_agent, standin_client, random.Random(0)))
        except Failure:
            failed.add(fault.name)
    assert failed == {name for name, passed in published(-5).items() if not passed}
    code = "import course_lib.stress"
    subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT, check=True)


def test_the_scorecard_speaks_russian():
    set_language("ru")
    text = repr(stress(four_lines.my_agent, ["plain", "refusal"]))
    assert "✗ refusal (см. урок 03)" in text and "Агент сообщил 'done'" in text and "Пройдено 1 из 2." in text


# The command


def course_stress(capsys, *arguments):
    code = main(["stress", *map(str, arguments)])
    return code, "".join(capsys.readouterr())


def test_a_students_file_runs_under_the_command(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    path = tmp_path / "мой агент.py"
    path.write_text("from course_lib.stress.examples.agent import *\nrun_as_command(my_agent)\n", encoding="utf-8")
    code, printed = course_stress(capsys, "--cases", "silent-error", "--file", path)
    assert (code, printed) == (0, "✓ silent-error\n\nPassed 1 of 1.\n")


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_an_agent_in_another_language(capsys):
    cases = ["plain", "parallel-failure", "result-not-text", "oscillation"]
    script = ROOT / "course_lib" / "stress" / "examples" / "loop.mjs"
    code, printed = course_stress(capsys, "--cases", ",".join(cases), "--", "node", script)
    assert code == 1 and "✗ oscillation (see lesson 12)" in printed
    assert [f"✓ {case}" in printed for case in cases] == [published(-4)[case] for case in cases]


def test_a_hanging_command_is_ended_with_its_children(capsys, tmp_path):
    script = (
        "import subprocess, sys, time\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'], start_new_session=True)\n"
        "print(child.pid, file=open(sys.argv[1], 'w'), flush=True)\n"
        "time.sleep(99)"
    )
    code, printed = course_stress(capsys, "--timeout", 2, "--", sys.executable, "-c", script, tmp_path / "pid")
    assert code == 1 and "still running after 2 s" in printed and f"Passed 0 of {len(FAULTS)}" in printed

    def alive():
        try:
            return psutil.Process(int((tmp_path / "pid").read_bytes())).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    assert any(not alive() or time.sleep(0.05) for _ in range(100))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--", "no-such-agent"], "Can't run 'no-such-agent'"),
        (["--file", "a.py", "--", "b"], "Name one agent"),
        (["--cases", "plian", "--", "x"], "No such case: plian"),
        (["--file", "absent.py"], "Can't read absent.py"),
    ],
)
def test_a_slip_gets_one_sentence(capsys, arguments, said):
    code, printed = course_stress(capsys, *arguments)
    assert code == 1 and printed.startswith(said) and printed.count("\n") == 1


@pytest.mark.parametrize(
    ("script", "said"),
    [("1 / 0", "ZeroDivisionError"), ("pass", "did not print"), ("""print('{"status": "done"}')""", "No request")],
)
def test_a_command_that_misses_the_contract_is_told_how(capsys, script, said):
    code, printed = course_stress(capsys, "--", sys.executable, "-c", script)
    assert code == 1 and said in printed and "Cases not run" in printed


def test_the_users_keys_and_proxies_stay_behind(monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "https_proxy", "ALL_PROXY", "CLAUDE_CODE_USE_BEDROCK"):
        monkeypatch.setenv(name, "the-users-own")
    monkeypatch.setenv("MY_SETTING", "kept")
    environment = contract.environment("http://127.0.0.1:1")
    assert "the-users-own" not in environment.values() and environment["MY_SETTING"] == "kept"


def test_outside_the_command_no_client_is_made():
    with pytest.raises(SystemExit, match="course stress"):
        run_as_command(four_lines.my_agent)


def test_the_report_is_found_among_other_output():
    report = {"status": "done", "text": "a\u2028b"}
    lines = ['{"status": "working"}', json.dumps(report, ensure_ascii=False), "[1]", "Bye."]
    assert contract.report_in("\r\n".join(lines)) == report
