"""A user's own request fields, typed answers, server tools, and histories that need mending."""

import anthropic
import pytest
from helpers import assistant, result, user
from helpers import call as call_block
from pydantic import BaseModel, Field

from course_lib import Agent, connect_async
from course_lib.agent import AgentDefinition, task_tool
from course_lib.memory import Conversation, Trim
from course_lib.testing import call, error, reply, scripted

SEARCH = {"type": "web_search_20250305", "name": "web_search"}
SEARCHING = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "a"}}
FOUND = {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": []}


class Invoice(BaseModel):
    total: int = Field(le=100)
    note: str = "sk-secret"


def ping():
    return "pong"


@pytest.mark.parametrize("on_text", [None, len])
@pytest.mark.parametrize(
    "beta", [{}, {"betas": ["context-management-2025-06-27"], "context_management": {"edits": []}}], ids=len
)
def test_fields_go_into_every_request(beta, on_text):
    fields = {"output_config": {"effort": "low"}, "thinking": {"type": "adaptive"}, "tool_choice": {"type": "auto"}}
    client = scripted(call("ping"), error(529, retry_after=0), "Done.")
    agent = Agent(client, tools=[ping], request=fields | beta, on_text=on_text, memory=[Trim(9000)])
    wanted = {key: value for key, value in (fields | beta).items() if key != "betas"}
    assert agent.run("Go.").text == "Done."
    assert [{key: each[key] for key in wanted} for each in client.requests] == [wanted] * 3


@pytest.mark.parametrize(("key", "advice"), [("thinkng", "'thinking'"), ("tools", "`tools`"), ("stream", "on_text")])
def test_a_field_that_cannot_work_is_refused(key, advice):
    with pytest.raises(ValueError, match=advice):
        Agent(scripted(), request={key: 1})


def test_more_room_than_the_sdk_allows_unstreamed_is_streamed():
    assert Agent(scripted("Long."), max_tokens=64_000).run("Write.").text == "Long."


def test_an_async_client_is_refused():
    for client in (connect_async(), anthropic.AsyncAnthropic(api_key="dummy")):
        with pytest.raises(TypeError, match="plain client"):
            Agent(client)


def test_a_typed_answer_comes_after_the_work_and_again_on_resuming(tmp_path):
    client, chat = (
        scripted(call("ping"), ["I will look.", SEARCHING, FOUND, '{"total": 3}']),
        Conversation(tmp_path / "c"),
    )
    agent = Agent(client, tools=[ping, SEARCH], output=Invoice, request={"output_config": {"effort": "low"}})
    run = agent.run("Go.", conversation=chat)
    assert (run.status, run.output, agent.resume(chat).output) == ("done", Invoice(total=3), Invoice(total=3))
    assert client.requests[0]["output_config"].keys() == {"effort", "format"} and "sk-" not in str(client.requests)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("No idea.", "no_output"),
        ('{"total": 101}', "no_output"),
        (reply(), "no_output"),
        (reply(stop_reason="refusal"), "refusal"),
    ],
    ids=range(4),
)
def test_without_a_fitting_answer_the_run_is_not_done(answer, status):
    run = Agent(scripted(answer), output=Invoice).run("Go.")
    assert (run.status, run.output) == (status, None)


def test_a_type_whose_dict_would_always_be_empty_is_refused():
    class Counts(BaseModel):
        by_word: dict[str, int]

    with pytest.raises(TypeError, match="In place of a dict"):
        Agent(scripted(), output=Counts)


def test_lone_surrogates_stop_nothing():
    client = scripted(["Bad \ud800", call("ping")], "Done \udc00.")
    run = Agent(client, system="\ud800", tools=[ping]).run(
        "Open \udcff.", conversation=[user("\ud800"), assistant("Hi")]
    )
    assert (run.status, run.text) == ("done", "Done ?.")


@pytest.mark.parametrize(
    "middle",
    [
        [user("Never mind.")],
        [user([result("a")])],
        [user([{"type": "text", "text": "Here:"}, result("b"), result("a"), result("a"), result("z", "stray")])],
    ],
    ids=["no results", "one of two", "misplaced"],
)
def test_a_given_history_is_mended_wherever_it_is_broken(middle):
    history = [user("Read."), assistant([call_block("a"), call_block("b")]), *middle, assistant("Fine.")]
    run = Agent(scripted("Done.")).run("Go on.", conversation=history)
    assert run.status == "done" and ("stray" in str(run.messages)) == ("stray" in str(history))


def test_a_paused_turn_is_resumed_as_it_is_but_closed_before_a_new_task():
    client = scripted(reply("Looking.", SEARCHING, stop_reason="pause_turn"), "New.", [FOUND, "Found."])
    agent = Agent(client, tools=[SEARCH], max_steps=1)
    paused = agent.run("Search.")
    assert (agent.run("Something else.", conversation=paused).text, agent.resume(paused).text) == ("New.", "Found.")
    assert ["srvtoolu" in str(each) for each in client.requests] == [False, False, True]


def test_an_alarm_leaves_only_results_after_an_open_server_call():
    client = scripted([SEARCHING, call("ping")], [FOUND, "Done."])
    run = Agent(client, tools=[ping, SEARCH], guards=[lambda run: "Careful."]).run("Go.")
    (answer,) = run.messages[2]["content"]
    assert run.status == "done" and [each["text"] for each in answer["content"]] == ["pong", "Alarm: Careful."]


def test_a_task_may_be_blocks():
    task = [{"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "Hello"}}]
    client = scripted("A greeting.")
    assert Agent(client).run(task).status == "done" and client.requests[0]["messages"] == [user(task)]


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: Agent(scripted()).run("Go.", conversation="chat.jsonl"), "Conversation"),
        (lambda: Agent(scripted(), tools=[object()]), "methods"),
        (lambda: Agent(scripted(), max_dollars=None), "math.inf"),
        (lambda: task_tool(scripted(), [AgentDefinition("a", "Pings.", [ping])]), "system prompt"),
    ],
)
def test_a_newcomers_slip_is_named_at_once(slip, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        slip()


def test_an_answer_keeps_what_was_said_before_a_pause():
    client = scripted(reply("One is 1. ", SEARCHING, stop_reason="pause_turn"), [FOUND, "Two is 2."])
    assert Agent(client).run("What are one and two?").text == "One is 1. Two is 2."
