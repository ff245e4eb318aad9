"""The small edits that could be made to any Python function. Nothing here knows what the code is for."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

_BUILT_IN = {name for each in (builtins, str, list, dict, set) for name in dir(each)}
_OPERATORS = ("< > >= <= == !=", "* // / + - %", "+= -= *=", "and or", "True False")
_NAMES = ("min max sum len", "any all", "upper lower", "startswith endswith", "int round", "sorted list")
_TOKEN = re.compile(r""""[^"]*"|'[^']*'|#.*|\d+\.\d+|not in\b|\w+|\*\*|->|//|[-+*<>=!]=|[-+*/%<>]""")


@dataclass(frozen=True)
class Definition:
    """A function, a class or a module's constant."""

    lines: tuple[int, ...]  # those that may be edited, counted from 0
    uses: tuple[str, ...]  # the functions that it calls, and the constants that it reads


@dataclass(frozen=True)
class Edit:
    old: str  # occurs once before the edit
    new: str  # occurs once after it, so it can be undone


def _parsed(source: str) -> ast.Module | None:
    try:
        return ast.parse(source.removeprefix("\ufeff"))
    except (SyntaxError, ValueError, RecursionError):
        return None


@lru_cache(maxsize=64)
def definitions(source: str) -> dict[str, Definition]:
    if not (tree := _parsed(source)):
        return {}
    assigned = [node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)]
    constants = {re.split(r"\W", ast.unparse(node))[0]: node for node in assigned}
    functions = [(node.name, node) for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    found = {node.name: Definition((), ("__init__",)) for node in tree.body if isinstance(node, ast.ClassDef)}
    for name, node in [*constants.items(), *functions]:
        lines = set(range(node.lineno - 1, node.end_lineno or 0))
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            lines -= set(range(node.body[0].lineno - 1, node.body[0].end_lineno or 0))
        words = re.findall(r"(\w+)(\(?)", ast.unparse(node))
        same_name = found.get(name, Definition((), ()))  # a method of another class
        uses = [word for word, called in words if word != name and (called or word in constants)]
        found[name] = Definition((*same_name.lines, *sorted(lines)), (*same_name.uses, *uses))
    return found


def _others(token: str) -> list[str]:
    if token.isascii() and token.isdigit():
        return [str(number) for number in (int(token) + 1, int(token) - 1) if number >= 0]
    if token in ("in", "not in"):
        return ["in" if token == "not in" else "not in"]
    families = [family.split() for family in (*_OPERATORS, *_NAMES)]
    return [other for family in families if token in family for other in family if other != token]


@lru_cache(maxsize=64)
def small_edits(source: str, numbers: tuple[int, ...], unknown: str) -> list[Edit]:
    """Each changes one token of these lines. Respellings of an unknown name come first, and numbers last."""
    lines = source.split("\n")
    names = sorted({*re.findall(r"\w+", source), *_BUILT_IN} - {unknown})
    tokens = [(number, token) for number in numbers for token in _TOKEN.finditer(lines[number])]
    alike = get_close_matches(unknown, names)
    # The slip may be where the name is used, or where it is given its value.
    respellings = {unknown: alike} | {name: [unknown] for name in alike}
    tokens.sort(key=lambda each: (each[1][0] != unknown, each[1][0] not in alike, each[1][0].isdigit()))

    def edits() -> Iterator[Edit]:
        for number, token in tokens:
            for other in respellings.get(token[0]) or _others(token[0]):
                line = lines[number][: token.start()] + other + lines[number][token.end() :]
                if _parsed("\n".join(changed := [*lines[:number], line, *lines[number + 1 :]])):
                    yield _unambiguous(lines, changed, number)

    return list(edits())


def _unambiguous(before: list[str], after: list[str], number: int) -> Edit:
    """The changed line, with as many of its neighbours as it takes."""
    for more in range(len(before)):
        span = slice(max(number - more, 0), number + more + 1)
        old, new = ("\n".join(lines[span]).strip() for lines in (before, after))
        if all(
            text.find(part) == text.rfind(part) for text, part in (("\n".join(before), old), ("\n".join(after), new))
        ):
            break
    return Edit(old, new)
