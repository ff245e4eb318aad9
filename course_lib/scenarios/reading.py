"""How policies read: words by their stems, in every language, and tools by their names and descriptions."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..language import patterns
from ..simulator.context import Call, Context
from ..simulator.schema import variants
from ..simulator.wire import Json

WORDS = patterns(__package__)
GLUE = re.compile(WORDS.glue)
_ERROR = re.compile(rf"\s*{WORDS.error}", re.I)
_ENDING = re.compile(f"{WORDS.ending}$")


def mentions(text: str, stems: str) -> bool:
    """Whether a word of the text begins with one of the stems, which are a regular expression's alternatives."""
    return (_mentions if len(text) < 1000 else _mentions.__wrapped__)(text, stems)


@lru_cache(maxsize=1024)  # every request of a run repeats its task and its tools
def _mentions(text: str, stems: str) -> bool:
    return re.search(rf"(?<![^\W_])(?:{stems})", text, re.I) is not None


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def stems_of(text: str) -> set[str]:
    """The words that carry the text's meaning, cut so that forms of one word coincide."""
    return {(_ENDING.sub("", w) if len(w) > 3 else w)[:6] for w in words(text) if not GLUE.fullmatch(w)}


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|\n", text) if part.strip()]


def properties(schema: Json | None) -> Json:
    return dict(variants(schema, schema or {})[0].get("properties") or {})


def find_tool(context: Context, kinds: dict[str, str], wanted: str) -> Json | None:
    return next((tool for tool in context.tools.values() if kind_of(tool, kinds) == wanted), None)


def kind_of(tool: Json, kinds: dict[str, str]) -> str | None:
    """The first kind whose stems are in the tool's name, or else in the first words of its description."""
    return _kind(tool["name"], tool.get("description") or "", tuple(kinds.items()))


@lru_cache(maxsize=1024)  # every request of a run offers the same tools, and several policies look at each
def _kind(name: str, description: str, kinds: tuple[tuple[str, str], ...]) -> str | None:
    texts = (name, " ".join(description.split()[:3]))
    return next((kind for text in texts for kind, stems in kinds if mentions(text, stems)), None)


def call_to(tool: Json, *values: Any) -> Call:
    """A call that puts each value into the first free argument of its type, whatever that argument is named."""
    return calls_to(tool, *values)(*values)


def calls_to(tool: Json, *examples: Any) -> Callable[..., Call]:
    """`call_to` for many calls whose values have the types of the examples. It reads the schema once."""
    schema = tool.get("input_schema") or {}
    free = {name: variants(each, schema)[0].get("type") for name, each in properties(schema).items()}
    slots = []
    for i, value in enumerate(examples):
        types = ("string",) if isinstance(value, str) else ("integer", "number")
        if name := next((name for name, kind in free.items() if kind in types), None) or next(iter(free), None):
            slots.append((i, name, free.pop(name) == "string"))
    return lambda *values: Call(tool["name"], {name: str(values[i]) if text else values[i] for i, name, text in slots})


def outcome(context: Context, call: Call) -> Call | None:
    """The latest such call in the history that brought something back. An empty result teaches nothing."""
    for each in reversed(context.calls_like(call)):
        if each.result.strip():
            return each
    return None


def as_point(call: Call) -> str:
    """How a summary names a call."""
    arguments = (f"{name}={value if len(str(value)) <= 20 else '…'}" for name, value in call.input.items())
    return f"{call.name}({', '.join(arguments)}) → "


def summarised(context: Context, call: Call) -> Call | None:
    """Such a call, if a summary has taken its place. Only the first line of its result is left."""
    _, found, rest = context.task.rpartition(f"• {as_point(call)}")
    return replace(call, result=rest.partition("\n")[0]) if found else None


def went_wrong(call: Call) -> bool:
    return call.failed or _ERROR.match(call.result) is not None


def quoted(text: str, limit: int = 200) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[:limit] + "…"
