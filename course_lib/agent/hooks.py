"""Rules that live in code, and so always hold: hooks before and after each call of a tool (lesson 14)."""

import threading
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ToolCall:
    name: str
    input: dict[str, Any]  # as the tool will get it: validated, and with its defaults
    agent: str = ""  # the name of the spoke that made the call


@dataclass(frozen=True)
class Allow:
    """This hook has no objection. Another may."""


@dataclass(frozen=True)
class Deny:
    reason: str  # the model reads it


@dataclass(frozen=True)
class Ask:
    question: str  # a person reads it


Approver = Callable[[ToolCall, str], bool]


class Hook:
    """Applies to the named tools, or to all. Calls of named tools take turns, even in spokes that run at once."""

    def __init__(self, function: Callable[..., Any], tools: str | Iterable[str] | None = None) -> None:
        self.function = function
        self.tools = None if tools is None else frozenset([tools] if isinstance(tools, str) else tools)
        self.turn = threading.RLock()  # or two spokes could both pass a check before either had acted


class PreToolUse(Hook):
    """`function(call)` returns Allow() or None, Deny(reason), or Ask(question)."""


class PostToolUse(Hook):
    """`function(call, text, failed)` returns None, or the text that the model gets in place of the result."""


def objection(hooks: Iterable[Hook], call: ToolCall, approve: Approver | None) -> str | None:
    """Why the call must not run. Whatever is not a clear yes is a no."""
    questions = []
    try:
        for hook in hooks:
            match hook.function(deepcopy(call)) if isinstance(hook, PreToolUse) else None:
                case Allow() | None:
                    pass
                case Deny(reason):
                    return str(reason)
                case Ask(question):
                    questions.append(question)
                case other:
                    return f"A hook returned {other!r}, which is not Allow(), Deny(...) or Ask(...)."
        if questions and approve is None:
            return "It needs a person's approval, and there is nobody to ask."
        if questions and approve and approve(deepcopy(call), " ".join(questions)) is not True:
            return "A person did not approve it."
    except (Exception, SystemExit) as error:
        return f"Its check crashed with {type(error).__name__}."
    return None


def reviewed(hooks: Iterable[Hook], call: ToolCall, text: str, failed: bool) -> tuple[str, bool]:
    """The result after the hooks. One that crashes may have been there to hide something, so nothing gets out."""
    try:
        for hook in hooks:
            if isinstance(hook, PostToolUse) and (new := hook.function(call, text, failed)) is not None:
                text = "" + new
    except (Exception, SystemExit) as error:
        return f"{call.name} did run, but its result is withheld: a check crashed with {type(error).__name__}.", True
    return text, failed
