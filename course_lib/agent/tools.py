"""A Python function as a tool: its schema on the way to the model, its result on the way back (lesson 02)."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable
from typing import Any, Generic, ParamSpec, TypeVar, get_type_hints

import docstring_parser
import pydantic
import pydantic_core
from anthropic.types import ToolParam, ToolResultBlockParam, ToolUseBlockParam
from pydantic.json_schema import GenerateJsonSchema

P = ParamSpec("P")
R = TypeVar("R")

UNKNOWN = "Interrupted: the outcome is unknown. The call may have taken effect, so check before you repeat it."


class Tool(Generic[P, R]):
    """A function that a model can be offered. Calling it calls the function."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.name: str = getattr(function, "__name__", "")
        if not re.fullmatch(r"[a-zA-Z0-9_-]{1,128}", self.name):
            raise ValueError(f"A tool's name takes 1 to 128 Latin letters, digits, _ or -, unlike {self.name!r}.")
        if inspect.iscoroutinefunction(function):
            raise TypeError(f"{self.name} is async. A tool must be a plain function.")
        functools.update_wrapper(self, function, updated=())
        self._function = function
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

    def run(self, arguments: dict[str, Any]) -> R:
        """Call the function with arguments that a model wrote, if they fit its signature."""
        try:
            valid = self._arguments.model_validate(arguments)
        except pydantic.ValidationError as error:
            problems = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise ValueError(f"Bad arguments, so nothing ran. {problems}. Correct them and call again.") from None
        function: Callable[..., R] = self._function
        return function(**{str(field.alias): getattr(valid, key) for key, field in type(valid).model_fields.items()})


def tool(function: Callable[P, R]) -> Tool[P, R]:
    """Make a tool of a function, with a schema from its type hints and its docstring."""
    return function if isinstance(function, Tool) else Tool(function)


class Toolbox:
    """Answers every call with a result that the API accepts, whatever the tool does."""

    def __init__(self, functions: Iterable[Callable[..., Any]], max_chars: int) -> None:
        self._tools: dict[str, Tool[..., Any]] = {}
        for each in map(tool, functions):
            if self._tools.setdefault(each.name, each) is not each:
                raise ValueError(f"Two tools are named {each.name}. The model tells tools apart by name.")
        self.schemas = [each.schema for each in self._tools.values()]
        self._max_chars = max_chars

    def answer(self, call: ToolUseBlockParam) -> ToolResultBlockParam:
        name = call["name"]
        if name not in self._tools:
            return result(call, f"There is no tool {name}. Tools: {', '.join(self._tools) or 'none'}.", failed=True)
        try:
            return result(call, self._capped(_as_text(self._tools[name].run(call["input"]))))
        except (Exception, SystemExit) as error:  # str(TimeoutError()) is empty, so the type is always named
            return result(call, self._capped(f"{name} failed. {type(error).__name__}: {error}"), failed=True)

    def _capped(self, text: str) -> str:
        kept = text[: self._max_chars].encode(errors="replace").decode()  # a lone surrogate can't be sent
        if len(text) > self._max_chars:
            kept += f"\n[Truncated: this is the first {len(kept)} of {len(text)} characters. Ask for less at a time.]"
        return kept


def result(call: ToolUseBlockParam, text: str, *, failed: bool = False) -> ToolResultBlockParam:
    block: ToolResultBlockParam = {"type": "tool_result", "tool_use_id": call["id"], "content": text}
    if failed:
        block["is_error"] = True
    return block


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value if value.strip() else "(no output)"
    try:
        return pydantic_core.to_json(value, fallback=str).decode()
    except ValueError:  # a cycle, or bytes that are not text
        return repr(value)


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
