"""Mistakes in Python itself, which any exercise can meet, and the student's lines that make them."""

import inspect
import linecache
import re
import sys
import traceback
from collections import UserList, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView
from contextlib import suppress
from types import FrameType
from typing import Any

from ..language import tr
from ..time_limit import is_students

_CONTAINERS = (list, tuple, set, frozenset, deque, UserList, MappingView)
_STRANGERS = (object(), "\0?", -0.73519, ["\0?"], ("\0?",), {"\0?": 0})  # no honest value equals one of these
_ASSIGNS_NONE = re.compile(r"^ *(\S+) ?= ?\1\.(append|extend|insert|remove|sort|reverse|update|add)\(.*", re.M)


def own_lines(places: Iterable[tuple[FrameType, int | None]]) -> str:
    """Of a traceback or a stack, outermost first, the last lines that are the student's."""
    lines: dict[tuple[str, int], str] = {}
    for frame, number in places:
        if number and is_students(frame):
            place = frame.f_code.co_filename, number
            lines.setdefault(
                place, f"{frame.f_code.co_name}, {tr('line')} {number}: {linecache.getline(*place).strip()}"
            )
    return "\n".join([*lines.values()][-2:])


def own_line(error: BaseException) -> str:
    return own_lines(traceback.walk_tb(error.__traceback__))


def parts_of(value: Any) -> Iterator[Any]:
    """The value and all that it holds, at any depth, but for plain numbers and strings."""
    waiting, seen = [value], {}
    while waiting:
        if type(each := waiting.pop()) not in (str, int, float, bool, type(None)) and id(each) not in seen:
            seen[id(each)] = each
            yield each
            if isinstance(each, Mapping):
                waiting += [*each.keys(), *each.values()]
            elif isinstance(each, _CONTAINERS) and isinstance(each, Iterable):
                waiting += each


def equals_anything(value: Any) -> bool:
    if type(value) not in (list, tuple, dict):
        for stranger in _STRANGERS:
            with suppress(Exception):  # an array has no truth value
                if value == stranger or not value != stranger:  # noqa: SIM202 (a class may define either)
                    return True
    return False


def _cell_of(function: Callable[..., Any]) -> str:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return "".join(linecache.getlines(code.co_filename)) if code else ""


def suspect_line(function: Callable[..., Any]) -> str:
    """A sentence on a line of the function's cell whose harm shows only somewhere else."""
    cell = _cell_of(function)
    if found := _ASSIGNS_NONE.search(cell):
        return tr(
            "Look at `{line}`: `{method}` changes its object in place and returns None, so drop `{name} =`.",
            line=found[0].strip(),
            method=found[2],
            name=found[1],
        )
    found = re.search(r"^ *async def (\w+)", cell, re.M)
    return is_async(found[1]) if found and not re.search(r"\bawait\b|asyncio", cell) else ""


def is_async(name: str) -> str:
    return tr(
        "`{name}` is defined with `async def`, so calling it runs none of its code. Use a plain `def`.", name=name
    )


def may_catch(function: Callable[..., Any]) -> bool:
    """Whether its cell has an `except`, or uses an `Agent`, or a function that has one."""
    names, known = set(re.findall(r"\w+", _cell_of(function))), getattr(function, "__globals__", {})
    used = [known[name] for name in names if inspect.isfunction(known.get(name))]
    return bool(names & {"except", "Agent"}) or any(each.__code__.co_exceptiontable for each in used)


def caught_in(work: Callable[[], None], staged: list[Exception]) -> str:
    """A sentence on the first typo that the student's own `except` hides. Tracing makes the work slow."""
    found = []

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        error = argument[1] if event == "exception" else None
        if isinstance(error, NameError | AttributeError | TypeError) and error not in staged:
            said, line = f"{type(error).__name__}: {error}"[:300], own_lines([(frame, frame.f_lineno)])
            found.append(tr("On the way, your code raised and caught {said}\n  {line}", said=said, line=line))
        return trace if is_students(frame) else None

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(previous)
    return found[0] if found else ""
