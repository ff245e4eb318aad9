"""One reply from the model, through the only layer of retries (lesson 11)."""

import json
import math
import random
import time
from collections.abc import Callable
from typing import Any

import anthropic
import httpx2
from anthropic.types import Message

from ..tools.awaiting import awaited
from .run import Wall
from .scope import Scope

MOST_ROOM = 21_000  # the SDK refuses a larger max_tokens without streaming
_ATTEMPTS = 5
_LONGEST_WAIT = 60  # seconds; the SDK would obey a `retry-after` of any length
_LASTING = ("invalid_request_error", "authentication_error", "permission_error", "billing_error")
_PASSING = (anthropic.APIError, httpx2.TransportError, json.JSONDecodeError, EOFError)

OnText = Callable[[str], object]


def ask(client: Any, request: dict[str, Any], prompt: int, scope: Scope, on_text: OnText | None) -> tuple[Message, Any]:
    """The reply and its usage. `client` must not retry by itself. A reply that broke off is asked for again."""
    attempt = 0
    while True:
        options: dict[str, Any] = {}
        if attempt:
            options["extra_headers"] = {**request.get("extra_headers", {}), "x-stainless-retry-count": str(attempt)}
        if (left := scope.seconds_left()) < 600 and "timeout" not in request:
            options["timeout"] = max(left, 0.001)
        try:
            with scope.reserving(request, prompt):
                scope.run.steps += not attempt
                reply = _once(client, request | options, on_text)
                scope.charge(request["model"], usage := reply.usage.to_dict() if reply.usage else {})
            return reply, usage
        except _PASSING as error:
            attempt += 1
            scope.check()
            wait = _wait(error, attempt)
            if attempt == _ATTEMPTS or not wait <= min(_LONGEST_WAIT, scope.seconds_left()):
                if isinstance(error, anthropic.APIError):
                    raise
                raise Wall("api_error", f"The reply broke off: {type(error).__name__}: {error}") from None
            time.sleep(wait)


def _once(client: Any, request: dict[str, Any], on_text: OnText | None) -> Message:
    reply: Message
    if on_text is None and request["max_tokens"] <= MOST_ROOM:
        reply = client.messages.create(**request)
    else:
        with client.messages.stream(**request) as stream:
            whole = False
            for event in stream:
                whole |= event.type == "message_stop"
                if event.type == "text" and on_text:
                    awaited(on_text(event.text))
            if not whole:
                raise EOFError("the stream ended early")
            reply = stream.get_final_message()
    if not isinstance(reply, anthropic.BaseModel) or str(reply.type) == "error":  # a proxy's page, or an error
        raise EOFError("the response is not a message")
    return reply


def _wait(error: Exception, attempt: int) -> float:
    """Seconds before the next attempt: infinite if the same request would fail the same way."""
    if isinstance(error, anthropic.APIStatusError):
        headers, status = error.response.headers, error.status_code
        passing = status in (408, 409, 429) or status >= 500 or (status == 200 and error.type not in _LASTING)
        if not passing or headers.get("x-should-retry") == "false":
            return math.inf
        for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            if headers.get(name, "").replace(".", "", 1).isdecimal():
                return float(headers[name]) * unit
    return float(0.25 * 2**attempt * random.uniform(0.75, 1))
