"""What the server does for a request: clearing, compaction, dropping stale thinking, and fallbacks."""

import re

import anthropic
import pytest
from helpers import assistant, call, result, text_of, user

from course_lib import connect, model_id, record
from course_lib.backends.transport import client_for
from course_lib.simulator.api import Simulator
from course_lib.simulator.context import Call, Reply
from course_lib.simulator.editing import CLEAR_THINKING, CLEAR_TOOLS, COMPACT

READS = [user("Go")]
for n in "abcde":
    READS += [assistant([call(n, "grep" if n == "a" else "read", file=n)]), user([result(n, n + " line" * 200)])]
ECHO = Simulator(lambda context: Reply(" ".join(f"{each.result[0]}{len(each.input)}" for each in context.calls)))


def send(messages, client=None, **options):
    """The reply, which must be valid for the SDK, and the same when streamed and when recorded."""
    client = client or connect()
    client._strict_response_validation = True
    request = {"model": model_id(), "max_tokens": 2000, "messages": messages} | options
    with record() as recording, client.beta.messages.stream(**request) as stream:
        streamed = stream.get_final_message()
    reply = client.beta.messages.create(**request)
    assert streamed.to_dict(exclude_none=True) == reply.to_dict(exclude_none=True)
    for exchange in recording.exchanges:
        assert type(reply)(**exchange.response).to_dict(exclude_none=True) == reply.to_dict(exclude_none=True)
    return reply


def edits(kind, trigger=None, unit="input_tokens", **options):
    threshold = {"trigger": {"type": unit, "value": trigger}} if trigger else {}
    return {"context_management": {"edits": [{"type": kind, **threshold, **options}]}}


@pytest.mark.parametrize(
    ("options", "seen"),
    [
        (edits(CLEAR_TOOLS), "a1 b1 c1 d1 e1"),
        (edits(CLEAR_TOOLS, 500), "[1 [1 c1 d1 e1"),
        (edits(CLEAR_TOOLS, 500, keep={"type": "tool_uses", "value": 0}), "[1 [1 [1 [1 [1"),
        (edits(CLEAR_TOOLS, 500, exclude_tools=["grep"]), "a1 [1 c1 d1 e1"),
        (edits(CLEAR_TOOLS, 500, clear_tool_inputs=True), "[0 [0 c1 d1 e1"),
        (edits(CLEAR_TOOLS, 500, clear_tool_inputs=["read"]), "[1 [0 c1 d1 e1"),
        (edits(CLEAR_TOOLS, 500, clear_at_least={"type": "input_tokens", "value": 5000}), "a1 b1 c1 d1 e1"),
        (edits(CLEAR_TOOLS, 4, "tool_uses"), "[1 [1 c1 d1 e1"),
    ],
)
def test_old_results_are_cleared_from_what_the_model_sees(options, seen):
    client = client_for(ECHO)
    reply = send(READS, client, **options)
    counted = client.beta.messages.count_tokens(model=model_id(), messages=READS, **options)
    applied = reply.context_management.applied_edits
    assert text_of(reply) == seen and sum(each.cleared_tool_uses for each in applied) == seen.count("[")
    saved = counted.context_management.original_input_tokens - counted.input_tokens
    assert (counted.input_tokens, saved) == (reply.usage.input_tokens, sum(e.cleared_input_tokens for e in applied))


def read_six_pages(context):
    """A policy that can go on from a summary, which it writes as the numbers of the pages that it has read."""
    read = {*re.findall(r"page (\d)", context.task), *(c.input["n"] for c in context.calls)}
    if not context.tools:
        return Reply(", ".join(f"page {n}" for n in sorted(read)))
    return Reply(calls=[Call("read", {"n": str(len(read))})]) if len(read) < 6 else Reply("Done.")


def work(**options):
    """A whole run by a client that only appends, and whose thinking blocks must therefore stay valid."""
    messages, replies, client = [user("Read it all.")], [], client_for(Simulator(read_six_pages))
    tools = [{"name": "read", "input_schema": {"type": "object"}}]
    while len(replies) < 12 and (not replies or replies[-1].stop_reason != "end_turn"):
        reply = client.beta.messages.create(model=model_id(), max_tokens=999, tools=tools, messages=messages, **options)
        results = [result(block.id, "line " * 300) for block in reply.content if block.type == "tool_use"]
        messages += [assistant(reply.content), *([user(results)] if results else [])]
        replies.append(reply)
    assert text_of(reply) == "Done." and sum(each.stop_reason == "tool_use" for each in replies) == 6
    return replies


def test_the_servers_clearing_leaves_thinking_valid():
    applied = work(**edits(CLEAR_THINKING))[-1].context_management.applied_edits
    assert applied[0].cleared_thinking_turns == 5 and applied[0].cleared_input_tokens > 0


@pytest.mark.parametrize("pause", [False, True])
def test_a_run_goes_on_from_the_servers_summary(pause):
    trigger = 2000
    replies = work(**edits(COMPACT, trigger, pause_after_compaction=pause))
    compacted = [reply for reply in replies if reply.content[0].type == "compaction"]
    assert len(compacted) > 1 and max(reply.usage.input_tokens for reply in replies) <= trigger
    for reply in compacted:
        assert [each.type for each in reply.usage.iterations] == ["compaction", "message"][: 2 - pause]
        assert reply.usage.iterations[0].input_tokens > trigger and (reply.stop_reason == "compaction") == pause


def test_a_summary_on_request_is_signed_and_stands_for_the_history():
    assert send(READS, **edits(COMPACT, 500)).content[0].type == "compaction"
    (block,) = send(READS, compaction={"type": "summarize"}).to_dict()["content"]
    assert send([assistant([block]), user("Hi")]).usage.input_tokens < send(READS).usage.input_tokens / 2
    with pytest.raises(anthropic.BadRequestError, match="signature"):
        send([assistant([block | {"content": "Edited"}]), user("Hi")])


def test_stale_thinking_is_dropped_on_request():
    history = [user("Something else"), assistant(send([user("Hi")]).content), user("Thanks")]
    thinking = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}
    assert [each.path for each in send(history, thinking=thinking).input_transformations] == ["messages.1.content.0"]
    with pytest.raises(anthropic.BadRequestError, match="bound to a different"):
        send(history, thinking=thinking | {"block_binding": {"prefix_mismatch_behavior": "error"}})


def test_a_system_message_can_expire_and_change_the_tools():
    client = client_for(Simulator(lambda context: Reply(f"{context.system}|{','.join(context.tools)}")))
    old, new = ({"name": name, "input_schema": {"type": "object"}} for name in ("old", "new"))
    changes = [
        {"type": "text", "text": "Be brief."},
        {"type": "tool_removal", "tool": {"type": "tool_reference", "name": "old"}},
        {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": new}},
    ]
    history = [user("Hi"), {"role": "system", "content": changes, "clear_at": "next_user_message"}]
    assert text_of(first := send(history, client, tools=[old])) == "Be brief.|new"
    assert text_of(send([*history, assistant(first.content), user("Hi")], client, tools=[old])) == "|new"


def test_a_refused_request_falls_back_to_another_model():
    options = {"fallbacks": [{"model": model_id("strongest")}]}
    assert send([user("Hi")], **options).model == model_id()
    reply = send([user("Hi")], extra_headers={"x-simulate": "refusal"}, **options)
    assert (reply.model, reply.stop_reason, reply.content[0].type) == (model_id("strongest"), "end_turn", "fallback")
    assert [each.type for each in reply.usage.iterations] == ["message", "fallback_message"]
    assert send([user("Hi"), assistant(reply.content), user("Thanks")]).stop_reason == "end_turn"
    with pytest.raises(anthropic.BadRequestError, match=r"fallbacks\.0\.thinking"):
        send([user("Hi")], fallbacks=[{"model": model_id("strongest"), "thinking": {"type": "disabled"}}])
