"""Rules that live in code, and so always hold: hooks before and after each call of a tool (lesson 14)."""

import inspect
import threading
import traceback
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from ..language import tr
from ..tools.awaiting import awaited
from ..tools.tool import listed, name_of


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
Alarm = Callable[[str], object]


class Hook:
    """Applies to the named tools, or to all. Calls of named tools take turns, even in spokes that run at once."""

    _takes: tuple[str, ...]

    def __init__(self, function: Callable[..., Any], tools: Any = None) -> None:
        require_call(function, type(self).__name__, *self._takes)
        self.function = function
        self.tools = None if tools is None else frozenset(map(name_of, listed(tools)))
        self.turn = threading.RLock()  # or two spokes could both pass a check before either had acted

    def require_tools(self, known: Collection[str]) -> None:
        for name in sorted(self.tools or [""]) if self.tools is not None else ():
            if name not in known:
                raise ValueError(
                    tr(
                        "A hook names {name!r}, which is no tool that this agent or its subagents run.{advice} Give a "
                        "name or a list of them, or leave `tools` out for all. "
                        "If a tool starts an agent by itself, declare that with @tool(spoke_tools=[...]).",
                        name=name,
                        advice=nearest(name, known),
                    )
                )


class PreToolUse(Hook):
    """`function(call)` returns Allow() or None, Deny(reason), or Ask(question)."""

    _takes = ("call",)


class PostToolUse(Hook):
    """`function(call, text, failed)` returns None, or the text that the model gets in place of the result."""

    _takes = ("call", "text", "failed")


def require_call(function: Any, role: str, *arguments: str) -> None:
    """Refuse now what would fail at its first call."""
    try:
        inspect.signature(None if isinstance(function, type) else function, follow_wrapped=False).bind(*arguments)  # type: ignore[arg-type]
    except TypeError:
        raise TypeError(
            tr(
                "{role} is called with ({arguments}), and {function!r} can't be.",
                role=role,
                arguments=", ".join(arguments),
                function=function,
            )
        ) from None
    except ValueError:  # a built-in that does not say what it takes
        pass


def nearest(name: str, known: Iterable[str]) -> str:
    return "".join(tr(" Did you mean {each!r}?", each=each) for each in get_close_matches(name, known, 1))


def objection(hooks: Mapping[Hook, Approver | None], call: Callable[[], ToolCall], alarm: Alarm) -> str | None:
    """Why the call must not run. Whatever is not a clear yes is a no. `call` gives each hook a copy of its own."""
    questions: dict[Approver | None, list[str]] = {}
    try:
        for hook, approve in hooks.items():
            match awaited(hook.function(call())) if isinstance(hook, PreToolUse) else None:
                case Allow() | None:
                    pass
                case Deny(reason):
                    return str(reason)
                case Ask(question):
                    questions.setdefault(approve, []).append(question)
                case other:
                    return f"A hook returned {other!r}, which is not Allow(), Deny(...) or Ask(...)."
        for approve, asked in questions.items():
            if approve is None:
                return "It needs a person's approval, and there is nobody to ask."
            if awaited(approve(call(), " ".join(asked))) is not True:
                return "A person did not approve it."
    except (Exception, SystemExit) as error:
        return f"Its check crashed with {_crash(error, alarm)}."
    return None


def reviewed(hooks: Iterable[Hook], call: ToolCall, text: str, failed: bool, alarm: Alarm) -> tuple[str, bool]:
    """The result after the hooks. One that crashes may have been there to hide something, so nothing gets out."""
    try:
        for hook in hooks:
            if isinstance(hook, PostToolUse) and (new := awaited(hook.function(call, text, failed))) is not None:
                text = "" + new
    except (Exception, SystemExit) as error:
        return f"{call.name} did run, but its result is withheld: a check crashed with {_crash(error, alarm)}.", True
    return text, failed


def _crash(error: BaseException, alarm: Alarm) -> str:
    """The owner is told all of it, and the model only its type."""
    alarm("A hook crashed.\n" + "".join(traceback.format_exception(error, limit=-1)))
    return type(error).__name__
