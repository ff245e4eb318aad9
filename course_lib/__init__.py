"""The library of the agent loop course.

Names load on first use, so the checks and the command line start without importing the SDK.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._backends.clients import connect, connect_async
    from ._backends.recording import Recording, record
    from ._errors import CourseError
    from ._language import set_language
    from ._models import model_id
    from ._study.feedback import check, hint
    from .agent import Agent, Run, tool

_HOMES = {
    "Agent": "agent",
    "Run": "agent",
    "tool": "agent",
    "connect": "_backends.clients",
    "connect_async": "_backends.clients",
    "Recording": "_backends.recording",
    "record": "_backends.recording",
    "CourseError": "_errors",
    "set_language": "_language",
    "model_id": "_models",
    "check": "_study.feedback",
    "hint": "_study.feedback",
}

__all__ = [
    "Agent", "CourseError", "Recording", "Run", "check", "connect", "connect_async",
    "hint", "model_id", "record", "set_language", "tool",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
