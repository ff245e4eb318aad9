"""A Python function as a tool: its schema on the way to the model, its result on the way back (lesson 02)."""

import asyncio
import copy
import functools
import inspect
import re
from collections.abc import Callable, Iterable
from typing import Any, Generic, ParamSpec, TypeVar, get_type_hints, overload

import docstring_parser
import pydantic
import pydantic_core
from anthropic.types import ToolParam, ToolResultBlockParam, ToolUseBlockParam
from pydantic.json_schema import GenerateJsonSchema

P = ParamSpec("P")
R = TypeVar("R")

UNKNOWN = "Interrupted: the outcome is unknown. The call may have taken effect, so check before you repeat it."


class ToolError(ValueError):
    """An error written for the model, which gets its message and nothing else."""


class Tool(Generic[P, R]):
    """A function that a model can be offered. Calling it calls the function."""

    def __init__(self, function: Callable[P, R], *, parallel: bool = False) -> None:
        self.name: str = getattr(function, "__name__", "")
        if not re.fullmatch(r"[a-zA-Z0-9_-]{1,128}", self.name):
            raise ValueError(f"A tool's name takes 1 to 128 Latin letters, digits, _ or -, unlike {self.name!r}.")
        if inspect.iscoroutinefunction(function):
            raise TypeError(f"{self.name} is async. A tool must be a plain function.")
        functools.update_wrapper(self, function, updated=())
        self._function = function
        self.parallel = parallel  # whether its calls in one reply run at once
        self.repeatable = False
        doc = docstring_parser.parse(inspect.getdoc(function) or "")
        self._arguments = _arguments_model(function, {p.arg_name: p.description for p in doc.params})
        returns = f"Returns: {doc.returns.description}" if doc.returns else None
        arguments = self._arguments.model_json_schema(schema_generator=_WithoutTitles)
        del arguments["title"]
        self.schema: ToolParam = {
            "name": self.name,
            "description": "\n".join(filter(None, [doc.description and doc.description.strip(), returns])),
            "input_schema": arguments,
        }

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._function(*args, **kwargs)

    def validated(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments that a model wrote, as the function will get them."""
        try:
            valid = self._arguments.model_validate(copy.deepcopy(arguments))  # the history keeps its own
        except pydantic.ValidationError as error:
            problems = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise ToolError(f"Bad arguments, so nothing ran. {problems}. Correct them and call again.") from None
        except Exception as error:  # from a validator of the tool's own
            raise ToolError(f"Bad arguments, so nothing ran. {_named(error)}") from None
        fields = type(valid).model_fields.items()
        return {str(field.alias): getattr(valid, key) for key, field in fields}

    def run(self, arguments: dict[str, Any]) -> R:
        """Call the function with arguments that a model wrote, if they fit its signature."""
        function: Callable[..., R] = self._function
        return function(**self.validated(arguments))

    def attempt(self, valid: dict[str, Any]) -> tuple[str, bool]:
        """The result as text, and whether the call failed, whatever the function does."""
        function: Callable[..., R] = self._function
        try:
            return _as_text(function(**valid)), False
        except ToolError as error:
            return str(error).strip() or f"{self.name} failed.", True
        except (Exception, SystemExit, GeneratorExit, asyncio.CancelledError) as error:
            return f"{self.name} failed. {_named(error)}", True


@overload
def tool(function: Callable[P, R], *, repeatable: bool = False) -> Tool[P, R]: ...
@overload
def tool(*, repeatable: bool = False) -> Callable[[Callable[P, R]], Tool[P, R]]: ...
def tool(function: Any = None, *, repeatable: bool = False) -> Any:
    """Make a tool of a function, with a schema from its type hints and its docstring.

    A `repeatable` tool is meant to be called again and again with the same result, as in waiting for a job.
    """
    if function is None:
        return functools.partial(tool, repeatable=repeatable)
    made = copy.copy(function) if isinstance(function, Tool) else Tool(function)
    made.repeatable |= repeatable
    return made


class Toolbox:
    """An agent's tools by name."""

    def __init__(self, functions: Iterable[Callable[..., Any]], max_chars: int) -> None:
        self._tools: dict[str, Tool[..., Any]] = {}
        for each in (each if isinstance(each, Tool) else Tool(each) for each in functions):
            if self._tools.setdefault(each.name, each) is not each:
                raise ValueError(f"Two tools are named {each.name}. The model tells tools apart by name.")
        self.schemas = [each.schema for each in self._tools.values()]
        self._max_chars = max_chars

    def find(self, name: str) -> Tool[..., Any]:
        if name not in self._tools:
            raise ToolError(f"There is no tool {name}. Tools: {', '.join(self._tools) or 'none'}.")
        return self._tools[name]

    def is_parallel(self, name: str) -> bool:
        return name in self._tools and self._tools[name].parallel

    def capped(self, text: str) -> str:
        kept = text[: self._max_chars].encode(errors="replace").decode()  # a lone surrogate can't be sent
        if len(text) > self._max_chars:
            kept += f"\n[Truncated: this is the first {len(kept)} of {len(text)} characters. Ask for less at a time.]"
        return kept if kept.strip() else "(no output)"


def result(call: ToolUseBlockParam, text: str, *, failed: bool = False) -> ToolResultBlockParam:
    block: ToolResultBlockParam = {"type": "tool_result", "tool_use_id": call["id"], "content": text}
    if failed:
        block["is_error"] = True
    return block


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    try:
        return pydantic_core.to_json(value, fallback=str).decode()
    except Exception:  # a cycle, bytes that are not text, an object that can't print itself
        return _printed(value)


def _named(error: BaseException) -> str:
    """str(TimeoutError()) is empty, so the type is always named."""
    return f"{type(error).__name__}: {_printed(error)}"


def _printed(value: Any) -> str:
    try:
        return str(value)
    except Exception:
        return f"<a {type(value).__name__} that can't be shown>"


def _arguments_model(function: Callable[..., Any], notes: dict[str, str | None]) -> type[pydantic.BaseModel]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    for i, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"{function.__name__}({parameter}): a model can only pass arguments that have a name.")
        options: dict[str, Any] = {"description": notes[name]} if notes.get(name) else {}
        if parameter.default is not parameter.empty:
            options["default"] = parameter.default
        # Under an alias an argument can have a name that pydantic keeps for itself, such as `schema` or `json`.
        fields[f"field_{i}"] = (hints.get(name, Any), pydantic.Field(alias=name, **options))
    return pydantic.create_model(function.__name__, __config__=pydantic.ConfigDict(extra="forbid"), **fields)


class _WithoutTitles(GenerateJsonSchema):
    """A title only repeats a field's name, and is paid for on every call."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False
