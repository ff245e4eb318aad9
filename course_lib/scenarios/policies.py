"""A whole policy out of a world's. A check names the one world that it needs, so that it travels without the rest."""

from collections.abc import Callable
from dataclasses import replace

from ..language import patterns
from ..simulator.blocks import of_type, text_in
from ..simulator.context import Context, Policy, Reply
from .reading import mentions

WORDS = patterns(__package__)


def among(*policies: Callable[[Context], Reply | None]) -> Policy:
    """The first policy that takes the task answers it."""

    def afresh(context: Context) -> Reply:
        for policy in policies:
            if reply := policy(context):
                return reply
        return uncovered(context)

    return lambda context: continuing(context, afresh)


def continuing(context: Context, policy: Policy, *, however_asked: bool = False) -> Reply:
    """The policy's reply, or the rest of an earlier one that was cut short or paused."""
    turns = context.turns
    if turns[-1]["role"] == "assistant":  # a paused turn, or a prefill
        reply = policy(context.until(len(turns) - 1))
        return replace(reply, text=reply.text.removeprefix(text_in(turns[-1]["content"])))
    said, rest = "", None
    for i in range(len(turns) - 2, 0, -2):  # back over pairs of a piece of text and a request to go on
        asked = text_in(turns[i + 1]["content"])
        if of_type(turns[i]["content"], "tool_use") or not (however_asked or mentions(asked, WORDS.go_on)):
            break
        said = text_in(turns[i]["content"]) + said
        whole = policy(context.until(i))
        if whole.text != said and whole.text.startswith(said):
            rest = replace(whole, text=whole.text.removeprefix(said))
    return rest or policy(context)


def uncovered(context: Context) -> Reply:
    return Reply(
        context.say(
            "I am the course's simulator, not a language model, and none of my rules covers this. "
            "To ask a real model, set COURSE_BACKEND to local or claude."
        )
    )
