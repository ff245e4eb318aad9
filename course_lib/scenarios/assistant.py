"""The documents of a personal assistant who works for the fictional owner of the blog Margin Notes.

Lessons measure these texts, so each has about the same size in both languages, and a test holds it there.
"""

import json
import pkgutil

from ..language import current_language
from ..simulator.wire import Json

__all__ = ["notes", "system_prompt", "tool_definitions"]


def system_prompt() -> str:
    """The persona, ways of working, rules on secrets, restrictions and the list of skills."""
    return _read("system_prompt.md")


def tool_definitions() -> list[Json]:
    """The assistant's tools as the API takes them, `load_skill` and `shell` among them."""
    definitions: list[Json] = json.loads(_read("tools.json"))
    return definitions


def notes() -> str:
    """The MEMORY.md left by earlier runs. It has the name of the server's key wrong, on purpose."""
    return _read("MEMORY.md")


def draft() -> str:
    """The essay that the assistant is asked to critique, in Markdown. Its flaws are deliberate."""
    return _read("draft.md")


def critique_points() -> list[tuple[str, str]]:
    """A sentence of the draft and a comment on it for each flaw, the most damaging first."""
    return [(point["quotation"], point["comment"]) for point in json.loads(_read("critique.json"))]


def _read(name: str) -> str:
    raw = pkgutil.get_data("course_lib.scenarios", f"assistant_texts/{current_language()}/{name}") or b""
    return raw.decode("utf-8-sig").replace("\r\n", "\n").strip()
