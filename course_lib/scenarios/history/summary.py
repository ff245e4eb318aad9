"""A stand-in for a model that summarises its own history. What it loses is staged: all but each first line."""

import re

from ...language import patterns
from ...simulator.blocks import of_type, text_in
from ...simulator.context import Context, Reply
from ..reading import as_point, mentions, quoted, sentences

WORDS = patterns(__package__)
_REFUSED = rf"{WORDS.without}( \w+)? {WORDS.summary}"


def respond(context: Context) -> Reply | None:
    """Only the last words count: a history may well hold the word "summary" already."""
    asked = text_in(of_type(context.turns[-1]["content"], "text")[-1:])
    first = "".join(sentences(asked)[:1])
    has_history = len(context.turns) > 1 or len(context.turns[0]["content"]) > 1
    if (
        has_history
        and mentions(first, WORDS.summary)
        and mentions(first, WORDS.history)
        and not mentions(first, _REFUSED)
    ):
        return write(context)
    return None


def write(context: Context) -> Reply:
    """A point for each call and each remark, after the points of any summary that is in the request."""
    points = re.findall("• (.+)", context.system)
    blocks = [(i, turn["role"], block) for i, turn in enumerate(context.turns) for block in turn["content"]]
    calls = iter(context.calls)
    for place, (i, role, block) in enumerate(blocks):
        if block["type"] == "tool_use":
            call = next(calls)
            headline = quoted(call.result.strip().partition("\n")[0], 80)
            points.append(as_point(call) + ("Error: " if call.failed else "") + headline)
        elif block["type"] == "text":
            remark = sentences(block["text"])[:1] if i and place < len(blocks) - 1 else []
            points += re.findall("• (.+)", block["text"]) or [f"{role}: {quoted(each, 80)}" for each in remark]
    text = "\n".join(f"• {point}" for point in dict.fromkeys(points))
    return Reply(text or context.say("Nothing has been done yet."))
