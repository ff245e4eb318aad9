"""A function, one of the SDK's tool objects or a server's tool, as something to offer a model (lesson 02)."""

import asyncio
import copy
import functools
import inspect
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Generic, ParamSpec, TypeVar, overload

import anyio.to_thread
import pydantic
from anthropic.lib.tools import ToolError as SdkToolError

from ..language import tr
from .awaiting import awaited
from .results import Files, printed, rendered
from .signatures import Signature, problems_in

P = ParamSpec("P")
R = TypeVar("R")

_CLIENT_TYPES = ("custom", "bash", "text_editor", "memory", "computer", "browser")  # the API runs none of these


class ToolError(ValueError):
    """An error written for the model, which gets its message and nothing else."""


class Tool(Generic[P, R]):
    """A function that a model can be offered. Calling it calls the function."""

    parallel = False  # whether its calls in one reply run at once
    repeatable = whole = needs_loop = False
    spoke_tools: Iterable[Any] = ()

    def __init__(self, function: Callable[P, R]) -> None:
        self.name = name_of(function)
        if not callable(function) and not self.name:
            raise TypeError(
                tr("{function!r:.80} is not a function. Give an object's methods one by one.", function=function)
            )
        if not re.fullmatch(r"[a-zA-Z0-9_-]{1,128}", self.name):
            raise ValueError(
                tr("A tool's name takes 1 to 128 Latin letters, digits, _ or -, unlike {name!r}.", name=self.name)
            )
        functools.update_wrapper(self, function, updated=())
        self._function: Callable[..., R] = function
        self.signature: Signature | None = None
        self.schema: Any = self._describe(function)
        self.unbound = bool(self.signature and self.signature.needs_self)

    def _describe(self, function: Any) -> Any:
        self.signature = own = Signature(function, inspect.getdoc(_named(function)) or "")
        if odd := [each for each in own.schema.get("properties", ()) if not each.isascii()]:
            text = tr("The API takes only Latin letters in an argument's name. Rename {name!r}.", name=odd[0])
            raise ValueError(f"{self.name}: {text}")
        return {"name": self.name, "description": own.description, "input_schema": own.schema}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._function(*args, **kwargs)

    def __get__(self, instance: Any, owner: type) -> "Tool[..., R]":
        """On a method, `tool` gives each object a tool of its own."""
        method: Any = self._function
        if not self.unbound or (instance is None and not isinstance(method, classmethod)):
            return self
        bound = copy.copy(self)
        bound._function, bound.unbound = method.__get__(instance, owner), False
        functools.update_wrapper(bound, bound._function, updated=())
        return bound

    def validated(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments that a model wrote, as the function will get them."""
        try:
            return self.signature.validated(arguments) if self.signature else copy.deepcopy(arguments)
        except pydantic.ValidationError as error:
            problems = problems_in(error)
            raise ToolError(f"Bad arguments, so nothing ran. {problems}. Correct them and call again.") from None
        except Exception as error:  # from a validator of the tool's own
            raise ToolError(f"Bad arguments, so nothing ran. {type(error).__name__}: {printed(error)}") from None

    def run(self, arguments: dict[str, Any]) -> Any:
        """Call the function with arguments that a model wrote, if they fit its signature."""
        return awaited(self._function(**self.validated(arguments)))

    def attempt(self, valid: dict[str, Any]) -> tuple[str, Files, bool]:
        """The result, and whether the call failed, whatever the function does."""
        try:
            return *rendered(awaited(self._function(**valid))), False
        except (ToolError, SdkToolError) as error:
            return str(error).strip() or f"{self.name} failed.", {}, True
        except (Exception, SystemExit, GeneratorExit, asyncio.CancelledError) as error:
            return f"{self.name} failed. {type(error).__name__}: {printed(error)}", {}, True  # str() may be empty


class _SdkTool(Tool[..., Any]):
    """What `beta_tool`, `mcp_tool` or the memory tool's class gives. It keeps its own definition, but for defaults."""

    def _describe(self, made: Any) -> Any:
        own = getattr(made, "func", None)
        self.needs_loop = getattr(own, "__module__", "") == "anthropic.lib.tools.mcp"
        self._function = lambda **arguments: made.call(arguments)
        if self.needs_loop and not inspect.iscoroutinefunction(own):
            self._function = lambda **arguments: anyio.to_thread.run_sync(made.call, arguments)
        with suppress(TypeError):  # with a signature, hooks see the arguments as the function will
            self.signature, self._function = Signature(own, ""), own  # type: ignore[arg-type, assignment]
        return _without_defaults(made.to_dict())


def _without_defaults(schema: Any, names: bool = False) -> Any:
    if not isinstance(schema, dict):
        return [_without_defaults(each) for each in schema] if isinstance(schema, list) else schema
    kept = (key for key in schema if names or key != "default")
    return {key: _without_defaults(schema[key], key == "properties" and not names) for key in kept}


def _named(function: Any) -> Any:
    while isinstance(function, functools.partial) and not hasattr(function, "__name__"):
        function = function.func
    return function


def name_of(each: Any) -> str:
    if isinstance(each, str | dict):
        return each if isinstance(each, str) else each.get("name") or each.get("mcp_server_name", "")
    return str(getattr(each, "name", None) or getattr(_named(each), "__name__", ""))


def _as_tool(each: Any) -> Tool[..., Any]:
    return each if isinstance(each, Tool) else _SdkTool(each) if hasattr(each, "to_dict") else Tool(each)


@overload
def tool(function: Callable[P, R], **options: Any) -> Tool[P, R]: ...
@overload
def tool(**options: Any) -> Callable[[Callable[P, R]], Tool[P, R]]: ...
def tool(  # type: ignore[misc]
    function: Any = None, *, repeatable: bool = False, whole: bool = False, spoke_tools: Iterable[Any] = ()
) -> Any:
    """Make a tool of a function, with a schema from its type hints and its docstring.

    A `repeatable` tool is meant to be called again and again with the same result, as in waiting for a job.
    A `whole` one's result is never cut. `spoke_tools` are the tools of any agent that it starts, for hooks to name.
    """
    if function is None:
        return functools.partial(tool, repeatable=repeatable, whole=whole, spoke_tools=spoke_tools)
    made = copy.copy(_as_tool(function))
    made.repeatable, made.whole = made.repeatable or repeatable, made.whole or whole
    made.spoke_tools = listed(spoke_tools) or made.spoke_tools
    return made


def listed(tools: Any) -> list[Any]:
    return [tools] if isinstance(tools, str) or not isinstance(tools, Iterable) else list(tools)


class Toolbox(dict[str, Tool[..., Any]]):
    """By name, the tools that an agent runs itself. `schemas` has the server's too."""

    def __init__(self, tools: Iterable[Any]) -> None:
        self.schemas: list[Any] = []
        for each in tools:
            if not isinstance(each, dict):
                each = self[name_of(each)] = _as_tool(each)
                if each.unbound:
                    raise TypeError(
                        tr("{name} is a method. Take it from an object, not from the class.", name=each.name)
                    )
            elif each.get("type", "custom").startswith(_CLIENT_TYPES):
                raise TypeError(
                    tr("{each} is not a server's tool, so a dict is not enough. Pass its function.", each=name_of(each))
                )
            if name_of(each) in map(name_of, self.schemas):
                raise ValueError(
                    tr("Two tools are named {each}. The model tells tools apart by name.", each=name_of(each))
                )
            self.schemas.append(each if isinstance(each, dict) else each.schema)

    def reachable(self) -> set[str]:
        """The names of these tools, and of their spokes' at any depth."""
        found: list[Any] = list(self.values())
        for each in found:
            found += [below for below in getattr(each, "spoke_tools", ()) if below not in found]
        return {name_of(each) for each in found if not isinstance(each, dict)}
