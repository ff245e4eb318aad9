"""What the simulator rejects and accepts, through the real SDK."""

import anthropic
import pytest
from helpers import ask, assistant, call, result, user

from course_lib import connect, model_id
from course_lib.scenarios.desk import Desk

TOOLS = Desk().schemas("read_ticket")
TEXT = {"type": "text", "text": "hi"}
MARKED = TEXT | {"cache_control": {"type": "ephemeral"}}
ASKED = [user("go"), assistant([call()])]


@pytest.mark.parametrize(
    ("messages", "options", "start"),
    [
        ([], {}, "messages: at least one"),
        ([user("")], {}, "messages.0: all messages must have non-empty"),
        ([user("a"), assistant([]), user("b")], {}, "messages.1: all messages must have non-empty"),
        ([user("a"), user([TEXT, TEXT | {"text": ""}])], {}, "messages.0.content.2: text content blocks"),
        ([{"role": "system", "content": "a"}, user("b")], {}, "messages.0: the first message"),
        ([{"role": "tool", "content": "a"}], {}, "messages.0.role"),
        ([user("a") | {"time": 1}], {}, "messages.0.time: Extra inputs"),
        ([user("a")], {"extra_body": {"temperature": 1}}, "temperature: Extra inputs"),
        ([user("a"), assistant("b")], {}, "messages.1: This model does not support assistant message prefill"),
        ([*ASKED, user("next")], {}, "messages.1: `tool_use` ids were found without"),
        ([user("a"), *ASKED, user([TEXT, result()])], {}, "messages.1: `tool_use` ids were found without"),
        ([user("go"), assistant([call(), call("b")]), user([result()])], {}, "messages.1: `tool_use` ids were"),
        ([user("go"), assistant([call(), call()]), user([result()])], {}, "messages.1.content.1: `tool_use` ids must"),
        ([user("go"), user([result()])], {}, "messages.0.content.1: unexpected `tool_use_id`"),
        ([*ASKED, user([result(), result()])], {}, "messages.2.content.1: each tool_use must have a single"),
        ([*ASKED, user([result(content="", is_error=True)])], {}, "messages.2.content.0.tool_result: content cannot"),
        ([*ASKED, user([result(content={"a": 1})])], {}, "messages.2.content.0.content: Input should be"),
        ([user([MARKED] * 5)], {}, "A maximum of 4"),
        ([user("a")], {"tools": TOOLS * 2}, "tools: Tool names must be unique"),
        ([user("a")], {"tools": [TOOLS[0] | {"name": "read ticket"}]}, "tools.0.name"),
        ([user("a")], {"tools": [{"type": "web_search_2025", "name": "web_search"}]}, "tools.0.type: Input should"),
        ([user("a")], {"tools": TOOLS, "tool_choice": {"type": "any"}, "model": "claude-opus-5-6"}, "tool_choice"),
        ([user("a b " * 110_000)], {"model": "claude-haiku-4-5"}, "prompt is too long"),
    ],
)
def test_rejected_with_a_path(messages, options, start):
    with pytest.raises(anthropic.BadRequestError) as caught:
        ask(messages, **options)
    body = caught.value.body
    assert (body["type"], body["error"]["type"]) == ("error", "invalid_request_error")
    assert body["request_id"] == caught.value.request_id
    assert body["error"]["message"].startswith(start)


@pytest.mark.parametrize(
    ("messages", "options"),
    [
        ([user("a"), user("b"), assistant("c"), assistant("d"), user("e")], {}),
        ([assistant("a"), user("b")], {}),
        ([*ASKED, user([result(), TEXT])], {}),
        ([*ASKED, user([result()]), assistant([call()]), user([result()])], {}),
        ([user("go"), assistant([call(), call("b")]), user([result("b")]), user([result()])], {}),
        ([user([TEXT, TEXT | {"text": " "}])], {}),
        ([user([MARKED] * 4)], {}),
        ([user([TEXT | {"citations": None}])], {}),
        ([user("a"), assistant("b")], {"model": "claude-haiku-4-5"}),
    ],
)
def test_accepted(messages, options):
    assert ask(messages, **options).stop_reason == "end_turn"


def test_an_unknown_model_is_404():
    with pytest.raises(anthropic.NotFoundError, match="not_found_error"):
        ask("a", model="claude-sonet")


def test_thinking_goes_back_whole_and_under_the_same_history():
    first = ask("My name is on the order.", model=model_id()).to_dict()["content"]
    assert [block["type"] for block in first] == ["thinking", "text"]

    def again(opening, content):
        return ask([user(opening), assistant(content), user("Thanks")], model=model_id())

    assert again("My name is on the order.", first).stop_reason == "end_turn"
    assert again("Something else.", first[1:]).stop_reason == "end_turn"
    with pytest.raises(anthropic.BadRequestError, match="cannot be modified"):
        again("My name is on the order.", [first[0] | {"thinking": "edited"}, first[1]])
    with pytest.raises(anthropic.BadRequestError, match="bound to a different conversation"):
        again("Something else.", first)


def test_count_tokens_validates_too():
    with pytest.raises(anthropic.BadRequestError, match="unexpected `tool_use_id`"):
        connect().messages.count_tokens(model=model_id(), messages=[user([result()])])
