"""Checks a JSON value against a rule, and words the errors as the API does.

A rule is a type, a set of allowed strings, a list that holds the rule for its items, a dict of rules by field, in
which "!" marks a required one, a `Kinds`, an `Unsimulated`, or a tuple of rules for values of different types.
"""

from typing import Any

from .wire import ApiError

Rules = dict[str, Any]

_NAMES = {str: "string", list: "list", dict: "dictionary", int: "integer", float: "number", bool: "boolean"}


class Kinds(dict[str, Any]):
    """Rules for an object, by the value of its `type`."""


class Unsimulated(str):
    """The name of something that the API takes and the simulator refuses."""

    def error(self, path: str) -> ApiError:
        return ApiError(f"{path}: not simulated. The API has {self}, but this backend does not.")


MARKER: Rules = {"type!": {"ephemeral"}, "ttl": {"5m", "1h"}}


def check(path: str, value: Any, rule: Any) -> None:
    if type(value) is rule or rule is object or (type(rule) is tuple and type(value) in rule):
        return
    if isinstance(rule, Unsimulated):
        raise rule.error(path)
    if isinstance(rule, set):
        if not isinstance(value, str) or value not in rule:
            raise ApiError(f"{path}: Input should be {' or '.join(map(repr, sorted(rule)))}")
        return
    options = rule if isinstance(rule, tuple) else (rule,)
    for option in options:
        if isinstance(value, _type_of(option)) and isinstance(value, bool) == (option is bool):
            return _check_inside(path, value, option)
    raise ApiError(f"{path}: Input should be a valid {' or '.join(_NAMES[_type_of(option)] for option in options)}")


def check_fields(path: str, value: Any, rules: Rules) -> None:
    if not isinstance(value, dict):
        raise ApiError(f"{path}: Input should be a valid dictionary")
    prefix = path and f"{path}."
    for key in rules:
        if key[-1] == "!" and value.get(key[:-1]) is None:
            raise ApiError(f"{prefix}{key[:-1]}: Field required")
    for key, item in value.items():
        rule = rules.get(key) or rules.get(key + "!")
        if item is None or type(item) is rule:  # model_dump() writes every unset field as null
            continue
        if rule is None:
            raise ApiError(f"{prefix}{key}: Extra inputs are not permitted")
        check(prefix + key, item, rule)


def _type_of(rule: Any) -> type:
    if isinstance(rule, type):
        return rule
    return dict if isinstance(rule, dict) else list if isinstance(rule, list) else str


def _check_inside(path: str, value: Any, rule: Any) -> None:
    if isinstance(rule, Kinds):
        check(f"{path}.type", value.get("type"), set(rule))
        inner = rule[value["type"]]
        check(path, value, inner if isinstance(inner, Unsimulated) else inner | {"type": str})
    elif isinstance(rule, dict):
        check_fields(path, value, rule)
    elif isinstance(rule, list):
        for i, item in enumerate(value):
            check(f"{path}.{i}", item, rule[0])
    elif not isinstance(rule, type):
        check(path, value, rule)
