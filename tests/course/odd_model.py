"""A server in the place of a local model, which replies as no lesson expects."""

import os
import threading
from contextlib import contextmanager
from unittest.mock import patch

from course_lib.backends.server import Server
from course_lib.simulator.wire import Answer


def text(words):
    return {"type": "text", "text": words}


def call(request, name=None, place=0, **arguments):
    name = name or (request.get("tools") or [{"name": "none"}])[-1]["name"]
    return {"type": "tool_use", "id": f"call_{len(request['messages'])}_{place}", "name": name, "input": arguments}


def at_first(*calls):
    """Makes these calls and then answers, or only answers where it has no tools."""

    def habit(request):
        if request.get("tools") and len(request["messages"]) == 1:
            return "tool_use", [call(request, name, place, **given) for place, (name, given) in enumerate(calls)]
        return "end_turn", [text("Hm.")]

    return habit


HABITS = {
    "says nothing": lambda request: ("end_turn", []),
    "only talks": lambda request: ("end_turn", [text("I would rather chat.")]),
    "refuses": lambda request: ("refusal", []),
    "is cut short": lambda request: ("max_tokens", [text('{"half": ')]),
    "calls an unknown tool": at_first(("nonesuch", {})),
    "calls twice with wrong arguments": at_first((None, {}), (None, {"ticket_id": "abc", "other": [1]})),
    "never stops calling": lambda request: ("tool_use", [call(request)]) if request.get("tools") else ("end_turn", []),
}


class OddModel:
    def __init__(self, habit):
        self.habit = habit

    def answer(self, path, request, headers):
        if path != "/v1/messages":
            return Answer(404, {})
        stop, content = self.habit(request)
        usage = {"input_tokens": len(str(request)) // 3, "output_tokens": 5}
        message = {"type": "message", "role": "assistant", "model": request["model"], "usage": usage}
        return Answer(200, message | {"content": content, "stop_reason": stop})


@contextmanager
def as_the_backend(habit):
    server = Server(OddModel(habit))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    settings = {"COURSE_BACKEND": "local", "COURSE_LOCAL_URL": server.url, "COURSE_LOCAL_MODEL": "odd"}
    try:
        with patch.dict(os.environ, settings):
            yield
    finally:
        server.shutdown()
        server.server_close()
