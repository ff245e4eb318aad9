"""What a model may pass to a function, as a JSON schema, and what stays its author's (lesson 02)."""

import inspect
import re
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from types import MethodType, SimpleNamespace
from typing import Annotated, Any, get_type_hints

import docstring_parser
import pydantic
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema

from ..language import tr

_PARAMETERS = re.compile(  # in a docstring of Google's, Sphinx's or NumPy's style
    r"^(?:Args|Arguments|Parameters|Params):\s*\n(?:[ \t]+.*\n|\n)*"
    r"|^[:@](?:param|type)\b.*\n(?:[ \t]+.*\n)*"
    r"|^Parameters\n-+\n(?:.+\n(?:\n*[ \t]+.*\n)+|\w+ : .*\n)*",
    re.M,
)
_CONFIG = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False)  # NaN is neither over a limit nor under it


class Signature:
    def __init__(self, function: Callable[..., Any], doc: str) -> None:
        notes = {each.arg_name: each.description for each in docstring_parser.parse(doc).params}
        rest = _PARAMETERS.sub("", doc + "\n") if notes else doc
        self.description = re.sub(r"\n+Returns:\n\s+", "\nReturns: ", rest).strip()
        inner, parameters = _free_parameters(function)
        self.needs_self = bool(parameters) and parameters[0].name in ("self", "cls")
        self.defaults: dict[str, Any] = {}  # the author's own objects: never copied, and never in the schema
        fields: dict[str, Any] = {}
        for i, each in enumerate(parameters[self.needs_self :]):
            if each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                raise TypeError(
                    tr(
                        "{kind}({each}): a model can only pass arguments that have a name.",
                        kind=inner.__name__,
                        each=each,
                    )
                )
            hint = Any if each.annotation is each.empty else _resolved(each.annotation, inner)
            options: dict[str, Any] = {"description": notes[each.name]} if notes.get(each.name) else {}
            if isinstance(each.default, FieldInfo):
                hint = Annotated[hint, each.default]
            elif each.default is not each.empty:
                self.defaults[each.name], options["default"] = each.default, None
            try:
                json_schema(hint)
            except pydantic.PydanticUserError:
                if each.name in self.defaults:
                    continue
                raise TypeError(
                    tr("{kind}({each}): JSON can't hold this. Bind it with partial.", kind=inner.__name__, each=each)
                ) from None
            # Under an alias an argument can have a name that pydantic keeps for itself, such as `schema` or `json`.
            fields[f"field_{i}"] = (hint, pydantic.Field(alias=each.name, **options))
        self._model = pydantic.create_model("Arguments", __config__=_CONFIG, **fields)
        self.schema = json_schema(self._model)
        del self.schema["title"]

    def validated(self, arguments: dict[str, Any]) -> dict[str, Any]:
        valid = self._model.model_validate(deepcopy(arguments))  # the history keeps its own
        values = {str(field.alias): getattr(valid, key) for key, field in self._model.model_fields.items()}
        return {name: value for name, value in values.items() if name in arguments or name not in self.defaults}


def _free_parameters(function: Any) -> tuple[Any, list[inspect.Parameter]]:
    """The function that declares the parameters, and those of them that nobody has bound."""
    if isinstance(function, MethodType):
        function = partial(function.__func__, function.__self__)
    if isinstance(function, partial):
        inner, parameters = _free_parameters(function.func)
        return inner, [each for each in parameters[len(function.args) :] if each.name not in function.keywords]
    passes_on = not inspect.isfunction(function) or function.__code__.co_flags & inspect.CO_VARKEYWORDS
    if passes_on and hasattr(function, "__wrapped__") and not hasattr(function, "__signature__"):
        return _free_parameters(function.__wrapped__)
    declared = inspect.signature(function, follow_wrapped=False).parameters.values()
    return function, list(declared)


def _resolved(annotation: Any, function: Any) -> Any:
    """One hint at a time: that of the result, or of a bound argument, may name what was never imported."""
    names = getattr(inspect.unwrap(function), "__globals__", {})
    return get_type_hints(SimpleNamespace(__annotations__={"it": annotation}), names, include_extras=True)["it"]


def json_schema(kind: Any) -> dict[str, Any]:
    return pydantic.TypeAdapter(kind).json_schema(schema_generator=_Plain)


def problems_in(error: pydantic.ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}".removeprefix(": ") for each in error.errors())


class _Plain(GenerateJsonSchema):
    """A title only repeats a field's name, and is paid for on every call. A default may be a secret."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Any:
        return self.generate_inner(schema["schema"])
