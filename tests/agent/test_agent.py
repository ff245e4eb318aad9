"""`tool` and `Agent`, on a plain SDK client with scripted replies."""

import datetime
import json
from typing import Literal

import anthropic
import httpx2
import pytest
from helpers import call, user

from course_lib import Agent, connect, model_id, tool
from course_lib.simulator.validate import validate
from course_lib.simulator.wire import MESSAGES

TEXT = {"type": "text", "text": "I'm done."}
END = ("end_turn", [TEXT])


def scripted(replies, tools=(), **options):
    """Run an Agent against replies played in order, the last for ever. Returns the run and the requests."""
    requests = []

    def handler(request):
        requests.append(json.loads(request.content))
        validate(MESSAGES, requests[-1])
        stop, content = replies[min(len(requests), len(replies)) - 1]
        return httpx2.Response(200, json={"role": "assistant", "content": content, "stop_reason": stop})

    http = httpx2.Client(transport=httpx2.MockTransport(handler))
    run = Agent(anthropic.Anthropic(api_key="dummy", http_client=http), tools=tools, **options).run("Go.")
    validate(MESSAGES, {"model": model_id(), "max_tokens": 1, "messages": [*run.messages, user("And now?")]})
    return run, requests


def answer_to(function, **arguments):
    run, _ = scripted([("tool_use", [call(name=function.__name__, **arguments)]), END], [function])
    assert run.status == "done"
    return run.messages[2]["content"][0]


def test_the_public_example():
    @tool
    def add(a: int, b: int) -> int:
        """Add two whole numbers."""
        return a + b

    run = Agent(connect(), tools=[add]).run("What is 2 + 3?")
    assert (run.status, run.text, len(run.messages), add(1, 1)) == ("done", "add(a=2, b=3) → 5", 4, 2)


def test_the_schema_comes_from_hints_and_docstring():
    def book(slot: Literal["am", "pm"], topics: list[str], schema: str = ""):
        """Book a call.

        Args:
            slot: When to ring.
        """

    definition = tool(book).schema
    assert (definition["name"], definition["description"]) == ("book", "Book a call.")
    assert definition["input_schema"]["required"] == ["slot", "topics"]
    assert definition["input_schema"]["properties"] == {
        "slot": {"type": "string", "enum": ["am", "pm"], "description": "When to ring."},
        "topics": {"type": "array", "items": {"type": "string"}},
        "schema": {"type": "string"},
    }


@pytest.mark.parametrize("arguments", [{}, {"n": "x"}, {"n": 1, "m": 2}])
def test_bad_arguments_run_nothing(arguments):
    def count(n: int):
        pytest.fail("it ran")

    answer = answer_to(count, **arguments)
    assert answer["is_error"] and "nothing ran" in answer["content"]


@pytest.mark.parametrize(
    ("value", "part"),
    [
        ({"at": datetime.time(9)}, "09:00"),
        (None, "null"),
        ("", "no output"),
        ("x" * 10**6, "Truncated"),
        (b"\xff", "xff"),
    ],
    ids=range(5),
)
def test_any_value_becomes_text(value, part):
    def get():
        return value

    content = answer_to(get)["content"]
    assert part in content and len(content) < 21_000


def test_every_call_is_answered_whatever_the_others_do():
    def slow():
        raise TimeoutError

    def fine():
        return "ok"

    calls = [call("a", "slow"), call("b", "wrok"), call("c", "fine")]
    run, _ = scripted([("tool_use", [TEXT, *calls]), END], [slow, fine])
    first, second, third = run.messages[2]["content"]
    assert "TimeoutError" in first["content"] and "slow, fine" in second["content"]
    assert (first["is_error"], second["is_error"], third["content"], run.steps) == (True, True, "ok", 2)


@pytest.mark.parametrize(
    ("stop", "status", "requests"),
    [
        ("refusal", "refusal", 1),
        ("stop_sequence", "stop_sequence", 1),
        ("model_context_window_exceeded", "model_context_window_exceeded", 1),
        ("schema_enforcement_failed", "schema_enforcement_failed", 1),
        ("brand_new", "brand_new", 1),
        ("done", "bad_reply", 1),
        (None, "bad_reply", 1),
        ("end_turn", "bad_reply", 1),
        ("max_tokens", "max_tokens", 4),
    ],
)
def test_a_call_runs_only_after_tool_use(stop, status, requests):
    def read_ticket():
        pytest.fail("it ran")

    run, sent = scripted([(stop, [TEXT, call()])], [read_ticket])
    assert (run.status, len(sent)) == (status, requests)


def test_a_cut_reply_is_asked_for_again_with_more_room():
    run, sent = scripted([("max_tokens", [TEXT]), END], max_tokens=100)
    assert [request["max_tokens"] for request in sent] == [100, 200]
    assert (run.status, sent[1]["messages"]) == ("done", sent[0]["messages"])


def test_a_pause_is_resent_but_not_for_ever():
    pause = ("pause_turn", [{"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}])
    found = {"type": "web_search_tool_result", "tool_use_id": "s", "content": []}
    run, sent = scripted([pause, ("end_turn", [found, TEXT])])
    assert (run.status, sent[1]["messages"][-1]["content"]) == ("done", pause[1])
    assert scripted([("pause_turn", [*pause[1], found])])[0].status == "pause_turn"


def test_an_empty_reply_is_not_stored():
    run, _ = scripted([("end_turn", [])])
    assert (run.status, run.text, len(run.messages)) == ("done", "", 1)


def test_the_step_limit_reports_itself_and_spares_a_last_step_answer():
    work = ("tool_use", [TEXT, call()])
    assert scripted([work, work, END], max_steps=3)[0].status == "done"
    run, sent = scripted([work], max_steps=3, guards=[])
    assert (run.status, len(sent)) == ("step_limit", 3) and "3 steps" in run.reason


def test_an_interrupt_leaves_no_call_open():
    def read_ticket():
        raise KeyboardInterrupt

    run, _ = scripted([("tool_use", [call(), call("b")])], [read_ticket])
    assert run.status == "interrupted"
    assert ["unknown" in each["content"] for each in run.messages[2]["content"]] == [True, False]


def test_an_api_failure_is_a_status():
    run = Agent(connect().with_options(default_headers={"x-simulate": "529"})).run("Go.")
    assert run.status == "api_error" and "Overloaded" in run.reason
