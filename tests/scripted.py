"""A plain SDK client whose server is a function, and refuses whatever the API would."""

import json

import anthropic
import httpx2
from helpers import call, user

from course_lib import Agent, model_id
from course_lib.simulator.validate import validate
from course_lib.simulator.wire import MESSAGES


def says(text="Finished.", stop="end_turn", **more):
    return {"content": [{"type": "text", "text": text}], "stop_reason": stop, **more}


def calls(*blocks, **more):
    """A reply with these calls, each a name or a pair of a name and arguments."""
    pairs = [(each, {}) if isinstance(each, str) else each for each in blocks]
    content = [call(f"c{i}", name) | {"input": arguments} for i, (name, arguments) in enumerate(pairs)]
    return {"content": content, "stop_reason": "tool_use", **more}


def failure(status, kind="overloaded_error", message="Overloaded", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()} or {"retry-after-ms": "1"}
    return httpx2.Response(status, headers=headers, json={"type": "error", "error": {"type": kind, "message": message}})


def client_with(script, **options):
    """`script` is a function of the request, or a list of replies whose last one repeats. Returns the requests too."""
    requests = []

    def handler(request):
        requests.append(body := json.loads(request.content))
        validate(MESSAGES, body)
        reply = script(body) if callable(script) else script[min(len(requests), len(script)) - 1]
        if isinstance(reply, Exception):
            raise reply
        if isinstance(reply, httpx2.Response):
            return httpx2.Response(reply.status_code, headers=reply.headers, content=reply.content)
        return httpx2.Response(200, json={"type": "message", "role": "assistant"} | reply)

    http = httpx2.Client(transport=httpx2.MockTransport(handler))
    return anthropic.Anthropic(api_key="dummy", http_client=http, **options), requests


def require_valid(run):
    validate(MESSAGES, {"model": model_id(), "max_tokens": 1, "messages": [*run.messages, user("And now?")]})


def played(script, tools=(), **options):
    client, requests = client_with(script)
    run = Agent(client, tools=tools, **options).run("Go.")
    require_valid(run)
    return run, requests


def results_of(run):
    blocks = [block for each in run.messages if each["role"] == "user" for block in each["content"]]
    return [block for block in blocks if isinstance(block, dict) and block["type"] == "tool_result"]
