"""Quiz questions, and the questions that stand in for predictions and widgets."""

import re

from ...authoring.source import Cell
from ...errors import CourseError
from ...language import tr
from ...simulator.wire import Json
from .markup import html, inline
from .steps import Step

_OPTION = re.compile(r"\[([ x])\] (.+?) :: (.+)")
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)(?:±(\d+(?:\.\d+)?))?")


def question(cell: Cell) -> Step:
    role = cell.options["role"]
    parts = re.fullmatch(r"(?s:(.*?))\n((?:- .*\n)+)", cell.text.strip() + "\n")
    items = [line[2:] for line in parts[2].splitlines()] if parts else []
    source = _SOURCES[role](items) if items else None
    if not (parts and source):
        raise CourseError(f"{cell.id}: this is not in the form of a {role} question. See docs/authoring.md.")
    text = re.split(r"^\*\*\d+\.\*\* ", parts[1], maxsplit=1, flags=re.M)[-1]  # without the quiz's heading and number
    return Step([cell.id], "choice" if role == "quiz" else role, html(text), source)


def _choice(items: list[str]) -> Json | None:
    found = [each for each in map(_OPTION.fullmatch, items) if each]
    if len(found) < len(items) or [each[1] for each in found].count("x") != 1:
        return None
    return {
        "options": [{"text": inline(each[2]), "is_correct": each[1] == "x", "feedback": each[3]} for each in found],
        "is_multiple_choice": False,
        "is_always_correct": False,
        "sample_size": len(found),
        "preserve_order": False,
        "is_html_enabled": True,
        "is_options_feedback": True,
    }


def _number(items: list[str]) -> Json | None:
    text = "".join(items[0].split())
    found = _NUMBER.fullmatch(text.replace(",", "." if tr(".", "decimal mark") == "," else ""))
    return {"options": [{"answer": found[1], "max_error": found[2] or "0"}]} if found and len(items) == 1 else None


def _sorting(items: list[str]) -> Json | None:
    if not 1 < len(items) == len(set(items)):
        return None
    return {"options": [{"text": inline(item)} for item in items], "is_html_enabled": True}


def _matching(items: list[str]) -> Json | None:
    pairs = [item.split(" :: ") for item in items]
    if {len(pair) for pair in pairs} != {2} or not 1 < len(pairs) == len({pair[1] for pair in pairs}):
        return None
    return {
        "pairs": [{"first": inline(first), "second": inline(second)} for first, second in pairs],
        "preserve_firsts_order": True,
        "is_html_enabled": True,
    }


_SOURCES = {"quiz": _choice, "number": _number, "sorting": _sorting, "matching": _matching}
