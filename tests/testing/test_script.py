from concurrent.futures import ThreadPoolExecutor

import anthropic
import pytest
from helpers import ask, assistant, result, text_of, user
from pydantic import BaseModel

from course_lib import Agent, model_id, record, set_language
from course_lib.testing import ScriptError, call, error, reply, scripted

REQUEST = {"model": model_id(), "max_tokens": 100, "messages": [user("Go.")]}


def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


def test_an_agent_follows_the_script_and_the_test_reads_its_requests():
    client = scripted(call("add", a=2, b=3), ["Two more.", call("add", a=1, b=1), call("add", a=4, b=4)], "It is 5.")
    with record() as recording:
        run = Agent(client, tools=[add]).run("What is 2 + 3?")
    assert isinstance(client, anthropic.Anthropic) and (run.status, run.text) == ("done", "It is 5.")
    results = [[block["content"] for block in each["messages"][-1]["content"]] for each in client.requests[1:]]
    assert results == [["5"], ["2", "8"]] and len(recording.exchanges) == 3 and run.dollars > 0


@pytest.mark.parametrize("beta", [False, True])
def test_it_streams_and_counts(beta):
    client = scripted(["Looking. " * 9, call("find", name="Анна")])
    messages = client.beta.messages if beta else client.messages
    counted = messages.count_tokens(model=model_id(), messages=[user("Go.")]).input_tokens
    with messages.stream(**REQUEST) as stream:
        pieces, message = list(stream.text_stream), stream.get_final_message()
    assert len(pieces) > 1 and message.content[1].input == {"name": "Анна"}
    assert (message.stop_reason, message.usage.input_tokens, len(client.requests)) == ("tool_use", counted, 1)


@pytest.mark.parametrize("stop", ["max_tokens", "refusal", "stop_sequence", "pause_turn", "from_the_future", None])
def test_any_stop_reason(stop):
    message = ask("Go.", scripted(reply("So", stop_reason=stop, usage={"output_tokens": 7})))
    assert (message.stop_reason, text_of(message), message.usage.output_tokens) == (stop, "So", 7)


def test_a_paused_reply_and_scripted_thinking_may_be_sent_back():
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "mine"}
    client = scripted(reply(thought, "Searching.", stop_reason="pause_turn"), "Found.")
    history = [user("Go."), assistant(ask("Go.", client).content)]
    with pytest.raises(anthropic.BadRequestError, match="prefill"):
        ask([user("Go."), assistant("Sure,")], client)
    assert text_of(ask(history, client)) == "Found."


def test_a_typed_answer():
    class Invoice(BaseModel):
        total: int

    client = scripted(Invoice(total=3), '{"total": 4}')
    assert [client.messages.parse(output_format=Invoice, **REQUEST).parsed_output.total for _ in "ab"] == [3, 4]


def test_a_bad_request_is_rejected_and_takes_no_reply():
    client = scripted("Fine.")
    with pytest.raises(anthropic.BadRequestError, match="tool_use_id"):
        ask([user([result()])], client)
    assert text_of(ask("Go.", client)) == "Fine."


def test_errors_are_the_sdks_own_and_are_retried():
    assert text_of(ask("Go.", scripted(error(529), error(429), "At last."))) == "At last."
    with pytest.raises(anthropic.RateLimitError, match="Slow down"):
        ask("Go.", scripted(error(429, "Slow down")))
    with pytest.raises(anthropic.APIConnectionError):
        ask("Go.", scripted(ConnectionError()).with_options(max_retries=0))


@pytest.mark.parametrize(("language", "words"), [("en", "ran out: reply 2"), ("ru", "Сценарий закончился")])
def test_it_says_when_it_runs_out(language, words):
    set_language(language)
    client = scripted(call("add", a=2, b=3))
    with pytest.raises(ScriptError, match=words):
        Agent(client, tools=[add]).run("Go.")
    assert len(client.requests) == 2


def test_a_last_function_answers_all_the_rest():
    client = scripted(lambda request: request["messages"][0]["content"].upper())
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda task: text_of(ask(task, client)), "abcd")) == list("ABCD")


@pytest.mark.parametrize(("function", "cause"), [(lambda request: request["x"], "KeyError"), (print, "not a reply")])
def test_a_function_that_fails_is_named(function, cause):
    with pytest.raises(ScriptError, match=f"reply 1 failed.*{cause}"):
        ask("Go.", scripted(function))


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda: scripted({"total": 3}), "json.dumps"),
        (lambda: scripted([error(500)]), "not a reply"),
        (lambda: call(add, a=1), "name of a tool"),
        (lambda: call("add", a={1}), "not JSON serializable"),
        (lambda: reply("So", stop="refusal"), "stop_reason"),
        (lambda: error("overloaded"), "HTTP status"),
    ],
)
def test_a_slip_is_refused_at_once(slip, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        slip()
