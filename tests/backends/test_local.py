"""The local backend, against a loopback server with Ollama's habits."""

import socket

import anthropic
import pytest
from helpers import ask, assistant, call, result, text_of, user

from course_lib import connect, model_id
from course_lib.cli import main
from course_lib.simulator.wire import Answer

SHAPE = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"], "additionalProperties": False}


class Lenient:
    def __init__(self):
        self.requests, self.status, self.content = [], 200, None

    def answer(self, path, request, headers):
        self.requests.append((path, request, headers))
        if self.status != 200:
            return Answer(self.status, {"error": {"message": self.content}})
        usage = {"input_tokens": 1, "output_tokens": 1}
        reply = {"type": "message", "role": "assistant", "model": request["model"], "stop_reason": "end_turn"}
        return Answer(200, reply | {"content": self.content, "usage": usage})


@pytest.fixture
def server(serve, monkeypatch):
    api = Lenient()
    monkeypatch.setenv("COURSE_BACKEND", "local")
    monkeypatch.setenv("COURSE_LOCAL_URL", serve(api).removeprefix("http://") + "/v1/")
    monkeypatch.setenv("COURSE_LOCAL_MODEL", "tiny")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-secret")
    return api


def test_a_broken_history_never_reaches_the_server(server):
    with pytest.raises(anthropic.BadRequestError, match="without `tool_result`"):
        ask([user("go"), assistant([call()]), user("next")], connect())
    assert connect().messages.count_tokens(model=model_id(), messages=[user("go")]).input_tokens > 0
    assert server.requests == []


def test_the_gaps_are_filled(server):
    history = [user("go"), assistant([call()]), user([result(content="boom", is_error=True)])]
    assert ask(history, connect()).content == []
    _, sent, headers = server.requests[0]
    assert (sent["model"], sent["messages"][2]["content"][0]["content"]) == ("tiny", "Error: boom")
    assert "dummy-secret" not in str(headers)
    server.content = [{"type": "text", "text": "one END two"}]
    reply = ask("go", connect(), stop_sequences=["END"])
    assert (text_of(reply), reply.stop_reason, reply.stop_sequence) == ("one ", "stop_sequence", "END")
    server.content = [call(), call()]
    with connect().messages.stream(model=model_id(), max_tokens=9, messages=[user("go")]) as stream:
        reply = stream.get_final_message()
    assert reply.stop_reason == "tool_use" and len({block.id for block in reply.content}) == 2


@pytest.mark.parametrize(("said", "stop"), [('```json\n{"n": 1}\n```', "end_turn"), ("1", "schema_enforcement_failed")])
def test_structured_output_is_verified(server, said, stop):
    server.content = [{"type": "text", "text": said}]
    reply = ask("go", connect(), output_config={"format": {"type": "json_schema", "schema": SHAPE}})
    assert reply.stop_reason == stop and "`" not in text_of(reply)


@pytest.mark.parametrize(
    ("status", "message", "advice"),
    [
        (200, None, "answers and takes tools"),
        (404, "model 'tiny' not found", "ollama pull tiny"),
        (400, "tiny does not support tools", "can't call tools"),
        (404, "404 page not found", "update Ollama"),
    ],
)
def test_doctor_names_what_is_missing(server, capsys, status, message, advice):
    server.status, server.content = status, message
    assert main(["doctor"]) == (status != 200)
    assert advice in capsys.readouterr().out


def test_doctor_with_no_server(server, monkeypatch, capsys):
    with socket.socket() as ours:  # bound and not listening, so the port is certain to refuse
        ours.bind(("127.0.0.1", 0))
        monkeypatch.setenv("COURSE_LOCAL_URL", f"127.0.0.1:{ours.getsockname()[1]}")
        assert main(["doctor"]) == 1
    assert "ollama serve" in capsys.readouterr().out
