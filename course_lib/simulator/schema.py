"""The part of JSON Schema that tools and structured output use: types, enums, arrays, objects and unions."""

from typing import Any

from .wire import Json

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,),
    "array": (list,), "object": (dict,), "null": (type(None),),
}  # fmt: skip
_KEYWORDS: dict[str, Any] = {
    "properties": dict | None, "required": list | None, "$defs": dict, "enum": list, "anyOf": list, "oneOf": list,
}  # fmt: skip


def variants(schema: Any, root: Json) -> list[Json]:
    """The plain schemas that a schema allows, with references followed and unions taken apart."""
    if not isinstance(schema, dict):
        return [{}]
    if "$ref" in schema:
        return variants((root.get("$defs") or {}).get(str(schema["$ref"]).rpartition("/")[2]), root)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return [variant for option in options for variant in variants(option, root)]
    if isinstance(schema.get("type"), list):
        return [schema | {"type": kind} for kind in schema["type"]]
    return [schema | {"enum": [schema["const"]]} if "const" in schema else schema]


def first_fault(schema: Any) -> str | None:
    """What JSON Schema forbids, at any depth: `"required": True`, or Python's name for a type."""
    if not isinstance(schema, dict):
        return None
    wrong = [key for key, kind in _KEYWORDS.items() if key in schema and not isinstance(schema[key], kind)]
    if wrong or not all(isinstance(name, str) for name in schema.get("required") or []):
        return f"`{[*wrong, 'required'][0]}` has a value of the wrong type"
    if (types := schema.get("type", "object")) == []:
        return "`type` has a value of the wrong type"
    for name in types if isinstance(types, list) else [types]:
        if str(name) not in _TYPES:
            return f"there is no type {name!r}"
    named = [each for key in ("properties", "$defs") for each in (schema.get(key) or {}).values()]
    inner = [*named, schema.get("items"), *schema.get("anyOf", []), *schema.get("oneOf", [])]
    return next(filter(None, map(first_fault, inner)), None)


def has_open_object(schema: Any) -> bool:
    """Whether any object in a schema allows keys that it does not list, which structured output forbids."""
    if isinstance(schema, list):
        return any(map(has_open_object, schema))
    if not isinstance(schema, dict):
        return False
    kind = schema.get("type")
    if "object" in (kind if isinstance(kind, list) else [kind]) and schema.get("additionalProperties") is not False:
        return True
    named = [each for key in ("properties", "$defs") if isinstance(each := schema.get(key), dict)]
    inner = [schema.get(key) for key in ("items", "anyOf", "allOf")]
    return has_open_object([*inner, *(list(each.values()) for each in named)])


def fits(value: Any, schema: Any, root: Json | None = None) -> bool:
    root = schema if root is None else root
    return any(_fits_plain(value, variant, root) for variant in variants(schema, root))


def _fits_plain(value: Any, schema: Json, root: Json) -> bool:
    if "type" in schema and type(value) not in _TYPES.get(str(schema["type"]), ()):
        return False
    if "enum" in schema and value not in schema["enum"]:
        return False
    if isinstance(value, list):
        return all(fits(item, schema.get("items", {}), root) for item in value)
    if isinstance(value, dict):
        properties = schema.get("properties") or {}
        return (
            set(schema.get("required") or []) <= value.keys()
            and (schema.get("additionalProperties") is not False or value.keys() <= properties.keys())
            and all(fits(item, properties.get(key, {}), root) for key, item in value.items())
        )
    return True


def placeholder(schema: Any, root: Json, text: str) -> Any:
    """The emptiest value that fits a schema, with `text` in each free string."""
    variant = variants(schema, root)[0]
    if variant.get("enum"):
        return variant["enum"][0]
    if variant.get("type") == "object":
        properties = variant.get("properties") or {}
        return {key: placeholder(properties.get(key), root, text) for key in variant.get("required") or []}
    empty = {"integer": 0, "number": 0, "boolean": False, "array": [], "null": None}
    return empty.get(str(variant.get("type")), text)
