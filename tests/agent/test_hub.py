"""Hub and spokes, judged by the requests that are really sent."""

import _thread
import asyncio
import json
import threading
import time

import pytest
from scripted import calls, client_with, require_valid, results_of, says

from course_lib import Agent, model_id
from course_lib.agent.hooks import Deny, PostToolUse, PreToolUse
from course_lib.agent.hub import AgentDefinition, task_tool


def delegating(spoke_script, tools=(), briefs=("a",), spoke=None, **options):
    """The hub sends each brief to one kind of spoke, and ends. `spoke_script` gets the brief and the step."""

    def script(request):
        step = len(request["messages"]) // 2
        if request["system"] == "hub":
            return says() if step else calls(*(("Task", {"agent": "worker", "brief": each}) for each in briefs))
        return spoke_script(request["messages"][0]["content"], step)

    client, sent = client_with(script)
    worker = AgentDefinition("worker", "Works.", "spoke", tools, model_id("small"), **spoke or {})
    run = Agent(client, system="hub", tools=[task_tool(client, [worker])], **options).run("A secret plan.")
    require_valid(run)
    return run, sent


def reports(run):
    return [json.loads(each["content"]) for each in results_of(run)]


def look(n: int = 0):
    return f"finding {n}"


def test_a_spoke_sees_only_its_brief_its_prompt_and_its_tools_on_its_own_model():
    run, (first, own, *_, last) = delegating(lambda brief, step: says("Found.") if step else calls("look"), [look])
    assert (own["messages"], own["system"], own["model"]) == (
        [{"role": "user", "content": "a"}],
        "spoke",
        model_id("small"),
    )
    assert [[each["name"] for each in request["tools"]] for request in (first, own)] == [["Task"], ["look"]]
    assert reports(run) == [{"success": True, "result": "Found."}] and "finding" not in str(last)


def test_spokes_run_at_once_inside_an_event_loop_and_keep_their_order():
    together = threading.Barrier(3, timeout=20)

    async def main():
        return delegating(lambda brief, step: (together.wait(), says(brief))[1], briefs="abc")[0]

    run = asyncio.run(main())
    assert [each["result"] for each in reports(run)] == [each.text for each in run.spokes] == list("abc")


def test_guards_hold_inside_a_spoke_and_its_failure_keeps_what_it_found():
    run, _ = delegating(lambda brief, step: calls("nope" if step else "look"), [look])
    (report,) = reports(run)
    assert (report["success"], report["error_type"], report["partial_results"]) == (
        False,
        "circuit_open",
        ["finding 0"],
    )
    assert report["attempted_approach"] == ["look({})", "nope({})"] and report["alternative_suggestions"]
    assert results_of(run)[0]["is_error"] and run.status == "done"


def test_could_not_look_differs_from_nothing_found():
    run, _ = delegating(lambda brief, step: says("Nothing.") if step else calls(brief), [look], ["look", "nope"])
    assert ["errors" in each for each in reports(run)] == [False, True]


def test_spokes_at_once_cannot_all_pass_one_check():
    paid = []

    def pay():
        time.sleep(0.02)

    hooks = [
        PreToolUse(lambda call: Deny("Paid already.") if paid else None, "pay"),
        PostToolUse(lambda call, text, failed: paid.append(call.agent), "pay"),
    ]
    delegating(lambda brief, step: says() if step else calls("pay"), [pay], "abc", hooks=hooks)
    assert paid == ["worker"]


def test_one_budget_holds_over_spokes_that_run_at_once():
    usage = {"input_tokens": 100, "output_tokens": 4000}
    run, sent = delegating(
        lambda brief, step: calls(("look", {"n": step}), usage=usage), [look], "abc", max_dollars=0.05
    )
    assert {each.status for each in run.spokes} == {run.status} == {"money_limit"}
    assert 0.04 < run.dollars <= 0.05 and run.dollars == pytest.approx(sum(each.dollars for each in run.spokes))
    assert run.tokens == 4100 * (len(sent) - 1)


def test_an_agent_inside_a_plain_tool_is_on_the_same_books():
    inner, _ = client_with([says(usage={"input_tokens": 10_000})])

    def research():
        return Agent(inner).run("Look.").text

    outer, _ = client_with([calls("research", usage={"input_tokens": 100}), says()])
    assert Agent(outer, tools=[research]).run("Go.").tokens == 10_100


@pytest.mark.parametrize("briefs", ["a", "ab"])
@pytest.mark.parametrize("how", ["time-out", "interrupt"])
def test_a_stopped_spoke_makes_no_further_calls(how, briefs):
    release, now, threads, after = threading.Event(), [0], [], []

    def stop():
        now[0] = 100
        if how == "interrupt":
            _thread.interrupt_main()

    together = threading.Barrier(len(briefs), stop)

    def hang():
        threads.append(threading.current_thread())
        together.wait()
        release.wait()

    def write():
        after.append("written")

    limit = {"max_seconds": 50} if how == "time-out" else {}
    run, sent = delegating(
        lambda brief, step: calls("look", "hang", "write"), [look, hang, write], briefs, limit, clock=lambda: now[0]
    )
    requests = len(sent)
    release.set()
    for thread in threads:
        thread.join()
    assert (len(sent), after) == (requests, [])
    if how == "time-out":
        assert {(each["error_type"], *each["partial_results"]) for each in reports(run)} == {("deadline", "finding 0")}
        assert all(
            each["errors"][1:] == ["No answer came, so the outcome is unknown: hang({})"] for each in reports(run)
        )
    else:
        assert (run.status, {each.status for each in run.spokes}) == ("interrupted", {"cancelled"})


@pytest.mark.parametrize("depth", [1, 2])
def test_delegation_stops_at_the_depth_limit(depth):
    client, _ = client_with(
        lambda request: says() if request["messages"][1:] else calls(("Task", {"agent": "me", "brief": "Go."}))
    )
    tools = []
    tools.append(task_tool(client, [AgentDefinition("me", "Delegates.", tools=tools)], max_depth=depth))
    run = Agent(client, tools=tools).run("Go.")
    for _ in range(depth):
        (run,) = run.spokes
    assert not run.spokes and reports(run)[0]["error_type"] == "depth_limit"
