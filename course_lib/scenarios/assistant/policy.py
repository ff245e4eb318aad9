"""The assistant's calendar is only a tool's definition, so a question about it gets an honest decline."""

from ...language import patterns
from ...simulator.context import Context, Reply
from ..policies import uncovered
from ..reading import mentions

WORDS = patterns(__package__)


def accounts_for(context: Context) -> bool:
    return mentions(context.instruction, WORDS.calendar)


def respond(context: Context) -> Reply | None:
    return uncovered(context) if {"list_events", "load_skill", "shell"} <= context.tools.keys() else None
