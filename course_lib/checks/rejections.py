"""From the API's 400 to the mistake behind it."""

import re
from typing import Any, NoReturn

from ..language import N_, tr
from ..simulator.blocks import merged, of_type
from ..simulator.wire import Json
from .bench import Bench, shown

# What the API's message holds, the code of the diagnosis, and the diagnosis.
_CAUSES = [
    (
        "role 'system'",
        "system-in-messages",
        N_("the system prompt is among the messages. It has a parameter of its own."),
    ),
    (
        "`is_error` is true",
        "empty-error",
        N_("an error result has no text. Some exceptions have no message, so name the type too."),
    ),
    (
        r"content\.\d+\.content: Extra inputs",
        "extra-field",
        N_("a block that is not a result has the field `content`. Look at a block's `type` before you change it."),
    ),
    (
        r"content\.\d+\.content[.:]",
        "result-not-text",
        N_("a result's `content` is not a string. Turn the tool's value into text first."),
    ),
    (
        "prefill",
        "ends-with-assistant",
        N_("the history ends with the model's own message. A user message must follow it."),
    ),
    (
        "not allowed here|\\.role:",
        "wrong-role",
        N_("a message has the wrong role. The model's reply goes back as `assistant`, and results go as `user`."),
    ),
    ("single result", "answered-twice", N_("one call has two results.")),
    (
        "non-empty|non-whitespace",
        "empty-message",
        N_("the history holds an empty message. A reply with nothing in it must not be stored."),
    ),
    (
        "`signature`",
        "history-edited",
        N_("the earlier part of the conversation has changed. Only append to it, and keep `system` and `tools`."),
    ),
    (
        "'additionalProperties' must",
        "open-schema",
        N_('the schema allows keys that it does not list. Add `"additionalProperties": False` to each object in it.'),
    ),
    ("is no type", "python-type", N_("a schema's types are string, integer, number, boolean, array, object and null.")),
    ("Extra inputs", "extra-field", N_("the request has a field that the API does not know.")),
]


def explain_history(bench: Bench, step: int, messages: Any) -> None:
    """Fails if `messages` is not a list of messages."""

    def fail(code: str, cause: str) -> NoReturn:
        bench.fail(code, tr("Step {step}: {message}", step=step, message=cause))

    form = '{"role": "user", "content": ...}'
    if not isinstance(messages, list):
        fail(
            "not-a-history",
            tr("`messages` is {got}. It must be a list of dicts like {form}.", got=shown(messages), form=form),
        )
    for i, item in enumerate(messages):
        if isinstance(item, dict) and ("role" in item or "type" not in item):
            if "stop_reason" in item:
                fail(
                    "whole-reply", tr("the history holds a whole reply. A message takes only its `role` and `content`.")
                )
        elif isinstance(item, list) and any(isinstance(each, dict) and "role" in each for each in item):
            fail("nested-list", tr("`messages[{i}]` is itself a list of messages. Add those with `extend`.", i=i))
        elif "'tool_result'" in str(item):
            fail("bare-result", tr("results lie loose in the history. They go inside a message: {form}.", form=form))
        else:
            fail(
                "not-a-message",
                tr(
                    "`messages[{i}]` is {got}. A text or a list of blocks goes inside a message: {form}.",
                    i=i,
                    got=shown(item),
                    form=form.replace('"user"', "..."),
                ),
            )


def explain_rejection(bench: Bench, step: int, message: str, request: Json, asked: list[Json]) -> NoReturn:
    def fail(code: str, cause: str) -> NoReturn:
        said = message.split(". ")[0]
        bench.fail(code, tr("Step {step}: {message}\nThe API said: {said}", step=step, message=cause, said=said))

    if "unexpected `tool_use_id`" in message:
        if any(call["id"] in message for call in asked):
            fail(
                "result-without-call",
                tr("you sent a result, but the model's reply with that call is not right before it in the history."),
            )
        fail("wrong-id", tr("a result's `tool_use_id` is not the `id` of any call."))
    no_results = {"role": "user", "content": []} in request.get("messages", []) and "non-empty content" in message
    if found := re.match(r"messages\.(\d+): " + ("" if no_results else "`tool_use` ids were found without"), message):
        turn, after = [*merged(request["messages"])[max(int(found[1]) - no_results, 0) :], {"content": []}][:2]
        calls, results = len(of_type(turn["content"], "tool_use")), len(of_type(after["content"], "tool_result"))
        if not calls:
            fail("empty-message", tr("you sent an empty list of results, though the model had made no call."))
        if results == calls:
            fail("results-not-first", tr("results must come first in their message."))
        fail(
            "unanswered-call",
            tr(
                "the model made {calls} tool call(s), and your next message held {results} `tool_result` block(s). "
                "Every call needs its result.",
                calls=calls,
                results=results,
            ),
        )
    for sign, code, cause in _CAUSES:
        if re.search(sign, message):
            fail(code, tr(cause))
    fail("rejected", tr("the API rejected your request."))
