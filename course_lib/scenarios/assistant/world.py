"""The documents of a personal assistant who works for the fictional owner of the blog Margin Notes.

Lessons measure these texts, so each has about the same size in each language, and a test holds it there.
"""

import json

from ...language import text_file
from ...simulator.wire import Json


def system_prompt() -> str:
    """The persona, ways of working, rules on secrets, restrictions and the list of skills."""
    return text_file(__package__, "system_prompt.md").strip()


def tool_definitions() -> list[Json]:
    """The assistant's tools as the API takes them, `load_skill` and `shell` among them."""
    definitions: list[Json] = json.loads(text_file(__package__, "tools.json"))
    return definitions


def notes() -> str:
    """The MEMORY.md left by earlier runs. It has the name of the server's key wrong, on purpose."""
    return text_file(__package__, "MEMORY.md").strip()


def draft() -> str:
    """The essay that the assistant is asked to critique, in Markdown. Its flaws are deliberate."""
    return text_file(__package__, "draft.md").strip()


def critique_points(language: str = "") -> list[tuple[str, str]]:
    """A sentence of the draft and a comment on it for each flaw, the most damaging first."""
    points = json.loads(text_file(__package__, "critique.json", language))
    return [(point["quotation"], point["comment"]) for point in points]
