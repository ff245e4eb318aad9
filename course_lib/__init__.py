"""The library of the agent loop course.

Names load on first use, so the checks and the command line start without importing the SDK.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .agent import Agent, Run, tool
    from .backends.clients import connect, connect_async
    from .backends.recording import Recording, record
    from .errors import CourseError
    from .language import set_language
    from .models import model_id
    from .student.feedback import check, hint
    from .student.kernel import load_agent, prepare, restore
    from .student.own_exercises import add_exercises

_HOMES = {
    "Agent": "agent",
    "Run": "agent",
    "tool": "agent",
    "connect": "backends.clients",
    "connect_async": "backends.clients",
    "Recording": "backends.recording",
    "record": "backends.recording",
    "CourseError": "errors",
    "set_language": "language",
    "model_id": "models",
    "check": "student.feedback",
    "hint": "student.feedback",
    "load_agent": "student.kernel",
    "prepare": "student.kernel",
    "restore": "student.kernel",
    "add_exercises": "student.own_exercises",
}

__all__ = [
    "Agent", "CourseError", "Recording", "Run", "add_exercises", "check", "connect", "connect_async",
    "hint", "load_agent", "model_id", "prepare", "record", "restore", "set_language", "tool",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
