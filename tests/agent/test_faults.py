"""An Agent with default arguments, against a server and tools that misbehave."""

import asyncio
import json

import httpx2
import pytest
from helpers import assistant, call, user
from hypothesis import given
from hypothesis import strategies as st
from scripted import calls, client_with, failure, played, require_valid, results_of, says

from course_lib import Agent, connect
from course_lib.agent import retries
from course_lib.scenarios.desk import Desk

THOUGHT = {"type": "thinking", "thinking": "Hm.", "signature": "A" * 120}


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(retries.time, "sleep", waited.append)
    return waited


def ping():
    return "pong"


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError

    __repr__ = __str__


@pytest.mark.parametrize(
    "error", [Unprintable(), SystemExit(), asyncio.CancelledError(), ValueError("x" * 10**6)], ids=type
)
def test_any_exception_is_an_error_that_names_its_type(error):
    def broken():
        raise error

    run, _ = played([calls("broken", "ping"), says()], [broken, ping])
    first, second = results_of(run)
    assert type(error).__name__ in first["content"] and len(first["content"]) < 21_000
    assert (run.status, first["is_error"], second["content"]) == ("done", True, "pong")


@pytest.mark.parametrize("value", [Unprintable(), {1, 2}, float("nan"), "\ud800", " \n", {(1, 2): 3}], ids=type)
def test_any_value_is_a_result(value):
    def get():
        return value

    (answer,) = results_of(played([calls("get"), says()], [get])[0])
    assert answer["content"].strip() and "is_error" not in answer


def test_a_tool_that_changes_its_arguments_leaves_the_history_alone():
    def drain(items):
        items.clear()

    _, sent = played([calls(("drain", {"items": [1, 2]})), says()], [drain])
    assert sent[1]["messages"][1]["content"][0]["input"] == {"items": [1, 2]}


def test_repeated_ids_and_arguments_that_are_no_object_are_mended():
    blocks = [call("a", "ping"), call("a", "ping") | {"input": None}, call("b", "ping") | {"input": "{bad"}]
    run, _ = played([{"content": blocks, "stop_reason": "tool_use"}, says()], [ping])
    assert [each.get("is_error", False) for each in results_of(run)] == [False, False, True]


@pytest.mark.parametrize("content", [None, [THOUGHT], [{"type": "text", "text": " "}]])
def test_a_reply_that_says_nothing_is_not_stored(content):
    assert played([{"content": content, "stop_reason": "end_turn"}])[0].messages == [user("Go.")]


@pytest.mark.parametrize(
    "trouble",
    [
        failure(529),
        failure(429, "rate_limit_error"),
        failure(200),
        httpx2.ReadError("reset"),
        httpx2.Response(502, html="<h1>Bad gateway</h1>"),
        httpx2.Response(200, html="<h1>Sign in</h1>"),
        httpx2.Response(200, headers={"content-type": "application/json"}, content=b'{"content": ['),
    ],
    ids=str,
)
def test_passing_trouble_is_retried_in_one_layer(trouble, waits):
    assert played([trouble, trouble, says()])[0].status == "done"
    client, sent = client_with([trouble], max_retries=10)
    assert (Agent(client).run("Go.").status, len(sent)) == ("api_error", 5)


@pytest.mark.parametrize(
    "trouble", [failure(400), failure(401), failure(429, retry_after="3600"), failure(500, x_should_retry="false")]
)
def test_lasting_trouble_is_neither_retried_nor_waited_for(trouble, waits):
    run, sent = played([trouble, says()])
    assert (run.status, len(sent), waits) == ("api_error", 1, [])


def test_a_retry_waits_as_told_and_runs_no_tool_twice(waits):
    run, _ = played([calls("ping"), failure(429, retry_after="7"), says()], [ping])
    assert (run.status, run.steps, len(run.rounds), waits) == ("done", 2, 1, [7])


def streamed(*events):
    start = {"type": "message_start", "message": {"role": "assistant", "content": [], "usage": {"output_tokens": 1}}}
    text = "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in (start, *events))
    return httpx2.Response(200, headers={"content-type": "text/event-stream"}, content=text)


def block(start, delta):
    return [
        {"type": "content_block_start", "index": 0, "content_block": start},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
    ]


def ending(stop):
    return [
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 2}},
        {"type": "message_stop"},
    ]


@pytest.mark.parametrize("end", [[], [{"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}]])
def test_a_broken_stream_is_dropped_and_a_call_may_have_no_arguments(end, waits):
    asks = block(call("a", "ping"), {"type": "input_json_delta", "partial_json": ""})
    text = block({"type": "text", "text": ""}, {"type": "text_delta", "text": "Hello"})
    heard = []
    script = [streamed(*asks, *end), streamed(*asks, *ending("tool_use")), streamed(*text, *ending("end_turn"))]
    run, _ = played(script, [ping], on_text=heard.append)
    assert (run.status, run.text, heard) == ("done", "Hello", ["Hello"])
    assert [each["content"] for each in results_of(run)] == ["pong"]


def page(n: int):
    return f"page {n} " * 1000


def test_a_full_window_is_seen_through_the_cache_and_cleared_without_thinking():
    def script(request):
        n = len(request["messages"]) // 2
        reply = calls(
            ("page", {"n": n}), usage={"input_tokens": 5, "cache_read_input_tokens": 998_000 if n == 2 else 9}
        )
        return says() if n == 3 else reply | {"content": [THOUGHT, *reply["content"]]}

    run, sent = played(script, [page])
    assert run.status == "done" and "thinking" in str(sent[2]) and "thinking" not in str(sent[3])
    assert ["Cleared" in each["content"] for each in results_of(run)] == [True, True, False]


def test_a_prompt_refused_as_too_long_is_cleared_only_while_that_helps():
    reading = [calls(("page", {"n": n})) for n in range(3)]
    too_long = failure(400, "invalid_request_error", "prompt is too long: 9 tokens > 8 maximum")
    assert played([*reading, too_long, says()], [page])[0].status == "done"
    run, sent = played([*reading, too_long], [page])
    assert (run.status, len(sent)) == ("no_room", 5)


def test_a_run_goes_on_from_a_wall_an_answer_or_a_bare_history():
    desk, sim = Desk(), connect("sim")
    agent = Agent(sim, tools=[desk.close_ticket], max_steps=2)
    stopped = agent.run("Close tickets 201, 202 and 203.")
    finished = agent.resume(stopped)
    assert (stopped.status, finished.status, len(stopped.messages)) == ("step_limit", "done", 5)
    assert finished.messages[:5] == stopped.messages and agent.resume(finished).steps == 0
    other = Agent(sim, tools=[desk.close_ticket], system="Another prompt, which the thinking is not bound to.")
    assert other.run("Close ticket 204.", conversation=finished).status == "done"
    run = other.run("Close ticket 205.", conversation=[user("Read it."), assistant([call()])])
    assert "unknown" in results_of(run)[0]["content"] and desk.tickets[204].closed


BLOCKS = st.sampled_from([THOUGHT, *says("")["content"], *says()["content"], call("a", "ping"), call("b", "nope")])
STOPS = st.sampled_from(["end_turn", "tool_use", "tool_use", "max_tokens", "refusal", "new", None])


@given(
    st.lists(
        st.fixed_dictionaries({"content": st.lists(BLOCKS, max_size=3), "stop_reason": STOPS}), min_size=1, max_size=4
    )
)
def test_whatever_comes_the_history_is_valid_and_done_is_true(script):
    client, sent = client_with(script)
    run = Agent(client, tools=[ping]).run("Go.")
    require_valid(run)
    last = script[min(len(sent), len(script)) - 1]
    assert (run.status == "done") == (last["stop_reason"] == "end_turn" and "tool_use" not in str(last["content"]))
