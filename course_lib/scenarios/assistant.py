"""The documents of a personal assistant who works for the fictional owner of the blog Margin Notes.

Lessons measure these texts, so each has the same size in tokens in both languages, and a test holds it there.
"""

import json
from pathlib import Path

from ..language import current_language
from ..sim.wire import Json

_TEXTS = Path(__file__).with_name("assistant_texts")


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


def _read(name: str) -> str:
    return (_TEXTS / current_language() / name).read_text(encoding="utf-8-sig").strip()
