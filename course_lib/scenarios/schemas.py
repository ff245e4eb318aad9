"""A world's tool as the API takes it, without `@tool`, which needs pydantic."""

from ..simulator.wire import Json


def tool_schema(name: str, description: str, **types: str) -> Json:
    """`types` has each argument's JSON type. All are required."""
    properties = {key: {"type": kind} for key, kind in types.items()}
    arguments = {"type": "object", "properties": properties, "required": list(types)}
    return {"name": name, "description": description, "input_schema": arguments}
