"""What an agent adds to every request: the user's own fields, and the shape of a typed answer."""

import inspect
import re
from itertools import takewhile
from typing import Any

import anthropic
import pydantic

from ..language import tr
from ..tools.signatures import json_schema, problems_in
from .history import blocks_of, text_in
from .hooks import nearest

_OWN = {"model": "model", "system": "system", "tools": "tools", "max_tokens": "max_tokens", "stream": "on_text"}
_OWN |= {"messages": "conversation", "thread": "conversation", "output_format": "output"}


def endpoint(client: Any, fields: dict[str, Any]) -> Any:
    """The client, or its `beta` if a field needs that."""
    return client if not fields or fields.keys() <= _fields_of(client) else client.beta


def _fields_of(client: Any) -> set[str]:
    return set(inspect.signature(client.messages.create).parameters)


def checked(client: anthropic.Anthropic, fields: dict[str, Any], output: Any) -> dict[str, Any]:
    for key in fields:
        if key in _OWN:
            raise ValueError(
                tr("The agent sets {key!r} itself. Use its `{own}` argument, not `request`.", key=key, own=_OWN[key])
            )
        if key not in (known := _fields_of(client.beta)):
            raise ValueError(
                tr("A request has no field {key!r}.{advice}", key=key, advice=nearest(key, known - _OWN.keys()))
            )
    if output is None:
        return dict(fields)
    if re.search(r"'additionalProperties': (\{|True)", str(schema := json_schema(output))):
        raise TypeError(tr("The API fills in only the keys that a type declares. In place of a dict, use a model."))
    shape = {"type": "json_schema", "schema": anthropic.transform_schema(schema)}
    return fields | {"output_config": fields.get("output_config", {}) | {"format": shape}}


def typed(output: Any, reply: Any) -> tuple[Any, str]:
    """The answer that a final reply ends with, or else None and why."""
    blocks = blocks_of(reply) if reply["role"] == "assistant" else []
    text = text_in(list(takewhile(lambda block: block["type"] == "text", reversed(blocks)))[::-1])
    try:
        return pydantic.TypeAdapter(output).validate_json(text), ""
    except pydantic.ValidationError as error:
        return None, problems_in(error)
    except Exception as error:  # from a validator of the type's own
        return None, repr(error)
