"""The API half's replies: usage, stop reasons, structured output, streaming and staged failures."""

import asyncio
import gzip
import hashlib
import inspect
from typing import get_args

import anthropic
import pydantic
import pytest
from anthropic.types import StopReason
from helpers import ask, assistant, text_of, user
from hypothesis import given
from hypothesis import strategies as st
from tiktoken_ext import openai_public

from course_lib import connect, connect_async, model_id, record, tokens
from course_lib.backends.clients import simulator
from course_lib.scenarios.desk import Desk
from course_lib.simulator.wire import MESSAGES

TOOLS = Desk().schemas("read_ticket", "send_reply")
REQUEST = {"model": model_id(), "max_tokens": 500, "tools": TOOLS, "messages": [user("Read tickets 101 and 102.")]}


def staged(outcomes):
    return connect().with_options(default_headers={"x-simulate": outcomes})


def test_replies_pass_the_sdks_own_strict_validation():
    client = connect()
    client._strict_response_validation = True
    assert [block.type for block in client.messages.create(**REQUEST).content] == ["thinking", "tool_use", "tool_use"]


def test_count_tokens_agrees_with_usage_and_tools_cost_rent():
    client, counted = connect(), {key: REQUEST[key] for key in ("model", "messages")}
    with_tools = client.messages.count_tokens(**counted, tools=TOOLS).input_tokens
    assert with_tools == client.messages.create(**REQUEST).usage.input_tokens
    assert with_tools > client.messages.count_tokens(**counted).input_tokens + 400


def test_every_stop_reason_of_the_sdk_can_be_had():
    replies = [ask("Hello"), ask("Hello", max_tokens=3), ask("Hello", stop_sequences=["simulator"])]
    replies.append(ask("Read ticket 101.", tools=TOOLS))
    rare = ("refusal", "pause_turn", "model_context_window_exceeded", "schema_enforcement_failed")
    replies += [ask("Hello", staged(name)) for name in rare]
    assert {reply.stop_reason for reply in replies} == set(get_args(StopReason))
    assert replies[2].stop_sequence == "simulator" and "simulator" not in text_of(replies[2])
    assert replies[4].stop_details.type == "refusal"


def closed(**properties):
    return {"type": "object", "properties": properties, "additionalProperties": False}


@pytest.mark.parametrize(
    "around",
    [
        lambda inner: inner,
        lambda inner: closed(rows={"type": "array", "items": inner}),
        lambda inner: closed(type={"anyOf": [{"type": "null"}, inner]}),
        lambda inner: closed(row={"$ref": "#/$defs/Row"}) | {"$defs": {"Row": inner}},
    ],
)
def test_structured_output_needs_every_object_closed(around):
    def formatted(schema):
        return ask("Hello", output_config={"format": {"type": "json_schema", "schema": around(schema)}})

    assert formatted(closed(word={"type": "string"})).role == "assistant"
    with pytest.raises(anthropic.BadRequestError, match="'additionalProperties' must be explicitly set to false"):
        formatted({"type": "object", "properties": {"word": {"type": "string"}}})


@given(st.integers(1, 90))
def test_a_cut_reply_is_a_beginning_of_the_whole(room):
    whole, cut = ask("Hello"), ask("Hello", max_tokens=room)
    assert text_of(whole).startswith(text_of(cut))
    assert cut.usage.output_tokens <= room
    assert (cut.stop_reason == "max_tokens") == (room < whole.usage.output_tokens)


def test_cut_text_is_continued_on_request():
    cut = ask("Hello", max_tokens=20)
    rest = ask([user("Hello"), assistant(cut.content), user("Go on.")])
    assert text_of(cut) + text_of(rest) == text_of(ask("Hello"))


def test_structured_output_through_parse():
    class Invoice(pydantic.BaseModel):
        amount: float
        due: str

    messages = [user("Invoice 7. Total: 1,240.50, due 2027-01-31.")]
    reply = connect().messages.parse(model=model_id(), max_tokens=200, messages=messages, output_format=Invoice)
    assert reply.parsed_output == Invoice(amount=1240.5, due="2027-01-31")


def test_streaming_and_async_give_the_same_message():
    async def both():
        client = connect_async()
        async with client.messages.stream(**REQUEST) as stream:
            return await client.messages.create(**REQUEST), await stream.get_final_message()

    with record() as recording, connect().messages.stream(**REQUEST) as stream:
        streamed = stream.get_final_message()
    plain = connect().messages.create(**REQUEST)
    for other in (streamed, *asyncio.run(both())):
        assert other.to_dict(exclude_none=True) == plain.to_dict(exclude_none=True)
    assert recording.exchanges[0].response["content"] == plain.to_dict()["content"]


@pytest.mark.parametrize(("status", "error"), [("429", anthropic.RateLimitError), ("529", anthropic.OverloadedError)])
def test_failures_on_request_go_through_the_sdks_retries(status, error):
    with record() as recording:
        assert ask("Hello", staged(f"{status},ok")).stop_reason == "end_turn"
        with pytest.raises(error):
            ask("Hello", staged(status))
    assert [each.status for each in recording.exchanges] == [int(status), 200, *[int(status)] * 3]


def test_the_sdks_tool_runner_works():
    @anthropic.beta_tool
    def add(a: int, b: int) -> str:
        """Add two numbers."""
        return str(a + b)

    runner = connect().beta.messages.tool_runner(
        model=model_id(), max_tokens=99, tools=[add], messages=[user("2 + 3?")]
    )
    assert text_of(runner.until_done()) == "add(a=2, b=3) → 5"


def test_the_environment_is_ignored(monkeypatch, serve):
    class Trap:
        def answer(self, *args):
            pytest.fail("a request left the process")

    for name in ("ANTHROPIC_BASE_URL", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, serve(Trap()))
    for name in ("API_KEY", "AUTH_TOKEN", "PROFILE"):
        monkeypatch.setenv(f"ANTHROPIC_{name}", "dummy-secret")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Team: dummy-secret\nx-simulate: 529\nAuthorization: dummy-secret")
    raw = connect().messages.with_raw_response.create(**REQUEST)
    assert raw.parse().stop_reason == "tool_use"
    assert "dummy-secret" not in str(raw.http_request.headers.raw)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.sampled_from(["", "text", "user", "object", "tool_use"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["type", "role", "content", "text", "name", "format", "schema"]), inner)
    ),
)


@given(st.sampled_from([*REQUEST, "system", "tool_choice", "thinking", "output_config", "stop_sequences"]), JSON)
def test_any_value_in_any_field_gets_an_answer(key, value):
    assert simulator().answer(MESSAGES, REQUEST | {key: value}, {}).status in (200, 400, 404)


def test_the_vocabulary_is_the_one_that_tiktoken_pins(monkeypatch):
    assert hashlib.sha256(gzip.decompress(tokens.RANKS.read_bytes())).hexdigest() in inspect.getsource(openai_public)
    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda *args, **options: {})
    assert openai_public.o200k_base()["pat_str"] == tokens.PATTERN


def test_a_declined_typed_answer_is_a_refusal_and_never_data():
    class Poem(pydantic.BaseModel):
        words: str
        lines: int = 0

    request = {"model": model_id("small"), "max_tokens": 200, "messages": [user("Write a poem.")]}
    tool = {"name": "poem", "input_schema": Poem.model_json_schema()}
    parsed = connect().messages.parse(**request, output_format=Poem)
    forced = [
        connect().messages.create(**request, tools=[tool], tool_choice=choice)
        for choice in ({"type": "any"}, {"type": "tool", "name": "poem"})
    ]
    assert parsed.parsed_output is None
    for reply in (parsed, *forced):
        assert (reply.stop_reason, reply.content) == ("refusal", []) and "simulator" in reply.stop_details.explanation
