"""A prompt that does not fit, against a loopback server that cuts as Ollama does."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from helpers import ask, assistant, text_of, user

from course_lib import Agent, connect
from course_lib.cli import main
from course_lib.errors import CourseError
from course_lib.simulator.blocks import text_in


class Ollama(BaseHTTPRequestHandler):
    """A word is a token, and so is a digit."""

    def do_GET(self):
        loaded = [{"name": "other:1b", "context_length": 512}]
        self.send(
            {"models": loaded + [{"name": "tiny:latest", "context_length": self.server.context}] * self.server.tells}
        )

    def do_POST(self):
        request, server = json.loads(self.rfile.read(int(self.headers["content-length"]))), self.server
        texts = [text_in(message["content"]) for message in request["messages"]]
        messages = [[part for word in text.split() for part in (word if word.isdigit() else [word])] for text in texts]
        while len(messages) > 1 and sum(map(len, messages)) > server.context:
            del messages[0]
        prompt = sum(messages, [])
        if len(prompt) > server.context:
            prompt = prompt[-int(server.context * server.keeps) :]
        cached = len(server.last) - 1 if server.hides_cache and server.last and prompt == server.last else 0
        server.last, server.posts = prompt, server.posts + 1
        usage = {"input_tokens": len(prompt) - cached, "output_tokens": 1}
        self.send({"content": [{"type": "text", "text": "Fine."}], "stop_reason": "end_turn", "usage": usage})

    def send(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def ollama(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Ollama) as server:
        vars(server).update(context=4096, tells=True, keeps=1, hides_cache=False, last=[], posts=0)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("COURSE_BACKEND", "local")
        monkeypatch.setenv("COURSE_LOCAL_URL", f"127.0.0.1:{server.server_port}")
        monkeypatch.setenv("COURSE_LOCAL_MODEL", "tiny")
        yield server
        server.shutdown()


def history(*sizes, word="word "):
    return [(assistant if i % 2 else user)(word * size) for i, size in enumerate(sizes)]


@pytest.mark.parametrize("habits", [{}, {"keeps": 0.5}, {"tells": False}, {"tells": False, "keeps": 0.5}])
def test_a_long_task_is_an_error_that_names_the_cure(ollama, habits):
    vars(ollama).update(habits)
    with pytest.raises(CourseError, match="OLLAMA_CONTEXT_LENGTH=16384"):
        Agent(connect()).run("word " * 12_000)


@pytest.mark.parametrize(
    "messages",
    [history(12_000, 5, 5), history(30, 2040, 2040), history(4000, 50, 50), history(500, 1, 550, word="1234 ")],
)
def test_a_dropped_message_is_an_error_however_small(ollama, messages):
    with pytest.raises(CourseError, match=r"4096 tokens.*OLLAMA_CONTEXT_LENGTH"):
        ask(messages, connect())


@pytest.mark.parametrize("habits", [{}, {"hides_cache": True}, {"hides_cache": True, "tells": False}])
@pytest.mark.parametrize("sizes", [(4090,), (30, 2000, 2000)])
def test_a_prompt_that_fits_is_no_error_cached_or_not(ollama, habits, sizes):
    vars(ollama).update(habits)
    assert [text_of(ask(history(*sizes), connect())) for _ in range(2)] == ["Fine."] * 2


def test_a_prompt_with_room_to_spare_is_sent_once(ollama):
    ask(history(1000, 500, 500), connect())
    ollama.context = 16_384
    ask(history(12_000), connect())
    assert ollama.posts == 2


@pytest.mark.parametrize(("context", "tells", "sound"), [(4096, True, False), (8192, True, True), (4096, False, True)])
def test_doctor_finds_a_small_context(ollama, capsys, context, tells, sound):
    ollama.context, ollama.tells = context, tells
    assert (main(["doctor"]) == 0) == sound == ("OLLAMA_CONTEXT_LENGTH" not in capsys.readouterr().out)
