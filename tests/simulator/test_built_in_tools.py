"""Server tools beside a client's, the simulated search, and the memory tool."""

import anthropic
import pytest
from anthropic.tools.memory import BetaLocalFilesystemMemoryTool
from helpers import ask, assistant, call, result, text_of, user

from course_lib import connect, model_id, record
from course_lib.scenarios.desk import Desk

SEARCH = {"type": "web_search_20250305", "name": "web_search"}
OPEN = {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "tides"}}
FOUND = {"type": "web_search_tool_result", "tool_use_id": "s", "content": []}
TWO = "What is the context window? How long does the prompt cache keep a request?"


def kinds(reply):
    return [block.type for block in reply.content if block.type != "thinking"]


def test_server_tools_beside_a_clients_cost_tokens_and_change_nothing_else():
    own = Desk().schemas("read_ticket")
    others = [
        SEARCH,
        {"type": "code_execution_20260120", "name": "code_execution"},
        {"type": "browser_toolset_20260801"},
    ]
    plain, mixed = (ask("Read ticket 101.", tools=tools) for tools in (own, others + own))
    assert kinds(mixed) == kinds(plain) and mixed.content[-1].input == plain.content[-1].input
    assert mixed.usage.input_tokens > plain.usage.input_tokens + 3000


@pytest.mark.parametrize(
    ("task", "label", "fact"),
    [
        ("What is the context window?", "simulated", "most tokens"),
        ("Search the web for prompt caching.", "simulated", "five minutes"),
        ("Поищи в интернете, что такое контекстное окно.", "имулированн", "число токенов"),
    ],
)
def test_a_search_runs_cites_and_says_that_it_is_simulated(task, label, fact):
    client = connect()
    client._strict_response_validation = True
    request = {"model": model_id(), "max_tokens": 999, "tools": [SEARCH], "messages": [user(task)]}
    reply = client.messages.create(**request)
    assert kinds(reply) == ["server_tool_use", "web_search_tool_result", "text"] and reply.stop_reason == "end_turn"
    assert label in text_of(reply) and label in reply.content[2].content[0].title
    assert fact in reply.content[3].citations[0].cited_text and reply.usage.server_tool_use.web_search_requests == 1
    with record() as recording, client.messages.stream(**request) as stream:
        assert stream.get_final_message().to_dict(exclude_none=True) == reply.to_dict(exclude_none=True)
    assert recording.exchanges[0].response["content"] == reply.to_dict()["content"]


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("Who won the cup?", {}),
        ("Who invented the window?", {}),
        ("What is an agent?", {"allowed_domains": ["a.test"]}),
    ],
)
def test_a_search_that_finds_nothing_says_so(task, options):
    reply = ask(task, tools=[SEARCH | options])
    assert reply.content[1].content == [] and "It is not the web" in text_of(reply)


def test_an_order_not_to_search_is_kept():
    assert kinds(ask("Don't search the web.", tools=[SEARCH])) == ["text"]
    assert kinds(ask(TWO, tools=[SEARCH], tool_choice={"type": "none"})) == ["text"]


@pytest.mark.parametrize(
    ("task", "tool", "headers", "ending"),
    [
        (TWO, SEARCH, {}, "five minutes"),
        (TWO, SEARCH | {"max_uses": 1}, {}, "max_uses"),
        ("What is an agent?", SEARCH, {"x-simulate": "pause_turn"}, "in a loop"),
    ],
)
def test_a_paused_search_goes_on_when_sent_back(task, tool, headers, ending):
    options = {"model": model_id(), "tools": [tool], "extra_headers": headers}
    first = ask(task, **options)
    assert first.stop_reason == "pause_turn" and first.content[-1].type == "server_tool_use"
    history = [user(task), assistant(first.content)]
    second = ask(history, **options | {"extra_headers": {}})
    assert second.stop_reason == "end_turn" and ending in text_of(second)
    assert second.content[1].tool_use_id == first.content[-1].id
    assert ask([*history, assistant(second.content), user("Thanks")], model=model_id(), tools=[tool]).content


def test_a_servers_result_may_come_after_the_clients():
    history = [user("Go"), assistant([OPEN, call()]), user([result()]), assistant([FOUND]), user("Thanks")]
    assert ask(history).stop_reason == "end_turn"
    with pytest.raises(anthropic.BadRequestError, match="unexpected `tool_use_id` found in `web_search_tool_result`"):
        ask([history[0], *history[3:]])
    with pytest.raises(anthropic.BadRequestError, match="paused reply must be the last"):
        ask([user("Go"), assistant([OPEN]), user("Another task")])


@pytest.mark.parametrize(
    ("fact", "question"),
    [
        ("Remember that my order number is 4417.", "What is my order number?"),
        ("Запомни: мой номер заказа 4417.", "Какой у меня номер заказа?"),
    ],
)
def test_the_memory_tool_carries_a_fact_to_another_conversation(tmp_path, fact, question):
    def talk(task):
        tools = [BetaLocalFilesystemMemoryTool(base_path=str(tmp_path))]
        runner = connect().beta.messages.tool_runner(
            model=model_id(), max_tokens=999, tools=tools, messages=[user(task)], max_iterations=5
        )
        return text_of(runner.until_done())

    assert "4417" not in talk(question)
    talk("Don't remember that my code is 1.")
    talk("Remember that my code is 1?")
    assert not list(tmp_path.rglob("*.md"))
    assert talk(fact) == talk(fact)
    assert len(list(tmp_path.rglob("*.md"))) == 1 and "4417" in talk(question)
