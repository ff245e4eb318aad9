"""The check of `first_cache_break`."""

import copy
from collections.abc import Iterator
from typing import Any

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr
from course_lib.scenarios.desk import Desk
from course_lib.simulator.wire import Json

_MARK = {"cache_control": {"type": "ephemeral"}}


def _text(words: str) -> Json:
    return {"type": "text", "text": words}


def _pairs(bench: Bench) -> Iterator[tuple[Json, Json, str | None, str, str]]:
    """Two requests, the answer, a code for getting it wrong, and what happened between them."""
    tools = Desk().schemas("read_ticket", "search_tickets", "close_ticket")
    numbers = bench.random.sample(range(100, 999), 9)
    history: list[Json] = [
        {"role": ("user", "assistant")[i % 2], "content": [_text(f"#{n}")]} for i, n in enumerate(numbers)
    ]
    before: Json = {"messages": history[:7], "system": [_text("A")], "tools": tools, "model": "a", "max_tokens": 99}
    after = before | {"messages": history}

    def put(request: Json, index: int, **fields: Any) -> Json:
        return request | {"messages": [m | fields if i == index else m for i, m in enumerate(request["messages"])]}

    def marked(request: Json, index: int) -> Json:
        return put(request, index, content=[history[index]["content"][0] | _MARK])

    yield before, after, None, "appending-breaks", tr("Messages were only appended.")
    for i in (bench.random.randrange(1, 5), 0, 6):
        edited = put(put(after, 6, content=[_text("?")]), i, content=[*history[i]["content"], _text("!")])
        said = tr("The first message that differs has index {i}.", i=i)
        yield before, edited, f"messages.{i}", "wrong-message", said
    changes: Json = {"system": [_text("B")], "tools": tools[::-1], "model": "b"}
    for name, value in changes.items():
        said = tr("Only `{name}` differs.", name=name)
        if name == "tools":
            said = tr("The same tools come in another order.")
        yield before, after | {name: value}, name, f"misses-{name}", said
    several = put(after, 2, content=[_text("?")])
    for name, value in changes.items():
        several = several | {name: value}
        differ = ", ".join(key for key in before if before[key] != several[key])
        said = tr(
            "These parts differ: {differ}. The cache belongs to one model, which reads tools, system, then messages.",
            differ=differ,
        )
        yield before, several, name, "wrong-order", said
    said = tr("Only cache markers moved, and they are no part of the text.")
    yield marked(before, 6), marked(after, 8), None, "counts-marker", said
    both = {"system": [_text("A") | _MARK], "tools": [*tools[:2], tools[2] | _MARK]}
    yield before, after | both, None, "counts-marker", said
    said = tr("A string became one text block with the same words.")
    yield put(before, 0, content=f"#{numbers[0]}"), after, None, "counts-spelling", said
    yield before, after | {"system": "A"}, None, "counts-spelling", said
    said = tr("Only `max_tokens` differs, which is not in the prompt.")
    yield before, after | {"max_tokens": 500} | _MARK, None, "counts-setting", said
    said = tr("The first request has no `tools` or `system`.")
    bare = {"model": "a", "messages": history[:1]}
    yield bare, bare | {"system": "A"}, "system", "misses-system", said
    said = tr("Only one tool's description differs.")
    yield before, after | {"tools": [tools[0] | {"description": "?"}, *tools[1:]]}, "tools", "misses-field", said
    said = tr("Only the input of a call in message 3 differs.")
    call = {"type": "tool_use", "id": "c", "name": "read_ticket"}
    old, new = ([call | {"input": {"ticket_id": n}}] for n in numbers[:2])
    yield put(before, 3, content=old), put(after, 3, content=new), "messages.3", "misses-field", said
    said = tr("Only the role of message 5 differs.")
    yield before, put(after, 5, role="user"), "messages.5", "misses-role", said


def first_cache_break(bench: Bench) -> None:
    for before, after, wanted, code, happened in _pairs(bench):
        bench.given, lent = happened, (copy.deepcopy(before), copy.deepcopy(after))
        got = bench.call(*lent)
        if lent != (before, after):
            bench.fail(
                "changes-request",
                tr(
                    "Your function changed a request that it was given. "
                    "A tool for diagnosis must leave them as they are."
                ),
            )
        if got != wanted:
            bench.wrong_result(got, wanted, code)


CASES: list[Case] = [first_cache_break]
