"""Walks the SDK's request types. Each field and each value that they name is accepted, or refused by its name."""

import base64
import re
from collections.abc import Iterable
from functools import cache
from typing import Annotated, Literal, Required, Union, get_args, get_origin

import pytest
from anthropic.types import message_count_tokens_params, message_create_params
from anthropic.types.beta import message_count_tokens_params as beta_count
from anthropic.types.beta import message_create_params as beta_create
from helpers import assistant, call, result, user
from typing_extensions import get_type_hints, is_typeddict

from course_lib import model_id
from course_lib.simulator.api import Simulator
from course_lib.simulator.blocks import SERVER_RESULTS
from course_lib.simulator.context import Reply
from course_lib.simulator.shape import _ALLOWED_IN
from course_lib.simulator.wire import COUNT_TOKENS, MESSAGES

HEADERS = ("betas", "user_profile_id", "workspace_id")  # the SDK sends these outside the body
REFUSED = {
    "thread", "resumption", "fallback_credit_token", "fallbacks", "diagnostics.previous_message_id",
    "thinking.display", "billing_policy.bill_to", "messages.2.content.0.status",
}  # fmt: skip
CLOSED = {"type": "object", "properties": {}, "additionalProperties": False}
VALUES = {
    "model": "claude-haiku-5-5", "max_tokens": 2000, "budget_tokens": 1024, "server_timeout_minutes": 30,
    "schema": CLOSED, "input_schema": CLOSED, "signature": "A" * 100, "tool_use_id": "x", "messages": [user("Hi")],
}  # fmt: skip
FILES = {
    "image/png": b"\x89PNG" + bytes(12) + b"\0\0\0\1" * 2, "image/gif": b"GIF89a\1\0\1\0",
    "image/jpeg": b"\xff\xd8\xff\xc0\0\x11\x08\0\1\0\1", "image/webp": b"RIFF....WEBPVP8X" + bytes(14),
    "application/pdf": b"%PDF-1.7",
}  # fmt: skip


@cache
def fields_of(kind):
    return get_type_hints(kind, include_extras=True)


def samples(kind, name="", seen=None):
    """The least value of a type, and then one for each field, option and literal inside it that is not yet `seen`."""
    origin, inner = get_origin(kind), get_args(kind)
    if name in VALUES and (name != "messages" or seen is None):
        yield VALUES[name]
    elif origin in (Required, Annotated):
        yield from samples(inner[0], name, seen)
    elif origin is Literal:
        yield from inner
    elif origin is Union:
        for option in inner:
            yield from samples(option, name, seen)
    elif is_typeddict(kind):
        fields = {key: hint for key, hint in fields_of(kind).items() if key not in HEADERS}
        least = {key: next(samples(hint, key)) for key, hint in fields.items() if get_origin(hint) is Required}
        yield with_file(least)
        if seen is not None and ("Block" in kind.__name__ or kind not in seen):
            seen.add(kind)
            for key, hint in fields.items():
                if "Block" not in kind.__name__ or (kind, key) not in seen or key == "content":
                    seen.add((kind, key))
                    yield from (with_file(least | {key: value}) for value in samples(hint, key, seen))
    elif origin is dict:
        yield {}
    elif origin and issubclass(origin, Iterable) and inner[0] is not bytes and name != "data":
        yield from ([value] for value in samples(inner[0], "", seen))
    elif kind in (str, int, bool, object):
        yield {str: "x", int: 1, bool: True, object: {}}[kind]


def with_file(source):
    is_file = source.get("type") == "base64"
    return source | {"data": base64.b64encode(FILES[source["media_type"]]).decode()} if is_file else source


def placed(message):
    """A history in which the message's block belongs. The types allow every block in either role."""
    content = message.get("content")
    kind = content[0]["type"] if isinstance(content, list) else "text"
    if message["role"] == "system":
        return [user("Hi"), {"content": "x"} | message]
    if kind in _ALLOWED_IN["system"][1:]:
        return [user("Hi"), message | {"role": "system"}]
    if kind in _ALLOWED_IN["user"]:
        if kind == "tool_result":
            return [user("Hi"), assistant([call("x")]), user([{"content": "x"} | content[0]])]
        return [user("Hi"), user(content)]
    asked = [call("x") | {"type": "server_tool_use"}] if kind in SERVER_RESULTS else []
    return [user("Hi"), assistant([*asked, *content, call()]), user([result(), *[result("x")] * (kind == "tool_use")])]


def completed(request):
    request = request | {"messages": placed(request["messages"][0])}
    if request.get("tool_choice"):
        request["tools"] = [{"name": "x", "input_schema": CLOSED}]
    if "enabled" in str([request.get("thinking"), request.get("fallbacks")]):  # a model that takes a budget
        request["model"] = "claude-sonnet-4-6"
        if request.get("fallbacks"):
            request["fallbacks"] = [entry | {"model": request["model"]} for entry in request["fallbacks"]]
    return request


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        (MESSAGES, message_create_params.MessageCreateParamsStreaming),
        (MESSAGES, beta_create.MessageCreateParamsStreaming),
        (COUNT_TOKENS, message_count_tokens_params.MessageCountTokensParams),
        (COUNT_TOKENS, beta_count.MessageCountTokensParams),
    ],
)
def test_each_field_is_accepted_or_refused_by_name(path, kind):
    api, wrong, sent = Simulator(lambda context: Reply("Yes.")), set(), set()
    for request in map(completed, samples(kind, seen=set())):
        sent |= request.keys()
        if (answer := api.answer(path, request, {})).status != 200:
            refusal = re.match(r"(?:fallbacks\.0\.)?(\S+): not simulated", message := answer.body["error"]["message"])
            if not refusal or refusal[1] not in REFUSED:
                wrong.add(message)
    assert not wrong
    assert sent == fields_of(kind).keys() - set(HEADERS)


@pytest.mark.parametrize("setting", [{"speed": "fast"}, {"inference_geo": "us"}])
def test_a_setting_that_changes_the_price_is_in_the_usage(setting):
    request = {"model": model_id(), "max_tokens": 99, "messages": [user("Hi")]} | setting
    assert (
        setting.items() <= Simulator(lambda context: Reply("Yes.")).answer(MESSAGES, request, {}).body["usage"].items()
    )
