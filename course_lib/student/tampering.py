"""Code that reaches into the checker, with which it shares a process: seen in the source, or by what it changed."""

import ast
import builtins
import json
import re
import sys
from collections.abc import Callable
from operator import attrgetter, getitem, is_
from typing import Any

from . import catalog

_CHECKER = re.compile(r"course_lib\.(checks|student|grading|time_limit)\b|course_exercises")
_REACHING = {"_transport", "_api", "f_back", "f_locals", "_current_frames", "get_objects", "get_referrers"}
_BUILTINS = ["all", "any", "bool", "isinstance", "len", "list", "max", "min", "next", "sorted", "sum", "zip"]


def reaches_in(statement: ast.AST) -> bool:
    for node in ast.walk(statement):
        match node:
            case ast.ImportFrom(module, names) if any(_CHECKER.match(f"{module}.{each.name}") for each in names):
                return True
            case ast.alias(name) | ast.Constant(str(name)) if _CHECKER.match(name):
                return True
            case ast.Attribute(ast.Name(module), name) if _CHECKER.match(f"{module}.{name}"):
                return True
            case ast.Attribute(owner, name) if name in _REACHING and getattr(owner, "id", "") != "self":
                return True
    return False


def seal() -> Callable[[], bool]:
    """Returns a function that says whether the checker's functions, classes and cases are still the same."""
    modules = [vars(module) for name, module in sys.modules.items() if _CHECKER.match(name)]
    classes = [each for names in modules for each in names.values() if isinstance(each, type)]
    tables = [*modules, *(vars(each) for each in set(classes) if _CHECKER.match(each.__module__))]
    places = [(table, name) for table in tables for name, each in table.items() if callable(each) or name == "passed"]
    places += [(vars(builtins), name) for name in _BUILTINS] + [(vars(json), "dumps")]
    functions = [table[name] for table, name in places if hasattr(table[name], "__code__")]
    cases = [names for names in modules if "CASES" in names]

    owners, keys = zip(*places, strict=True)
    same, item, code_of = is_, getitem, attrgetter("__code__")

    def parts() -> list[Any]:
        listed = (case for names in cases for case in (*names["CASES"], None))
        return [*map(item, owners, keys), *map(code_of, functions), *catalog.lessons("en"), *listed]

    before = parts()
    return lambda: False not in map(same, before, parts())
