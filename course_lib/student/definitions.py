"""Picking out of a session's cells the statements that a function needs, so that it can run somewhere else."""

import ast
import symtable
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from .submission import statements

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass
class _Statement:
    node: ast.stmt
    text: str  # with the comments above it
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    uses_now: set[str] = field(default_factory=set)
    uses_later: set[str] = field(default_factory=set)  # in the bodies of its functions


def defined_in(code: str) -> set[str]:
    """The names of the code's functions and classes."""
    return {node.name for node in statements(code) or [] if isinstance(node, _DEFINITIONS)}


def bound_in(code: str) -> set[str]:
    return {name for each in _read(code) for name in each.binds}


def needed(cells: Iterable[str], names: Iterable[str], given: Collection[str] = ()) -> str:
    """The latest definitions of these names, and of all that they use but `given`, in the order in which they ran."""
    ran = [each for cell in cells for each in _read(cell)]
    kept = {place for place, each in enumerate(ran) if "*" in each.binds}
    wanted = {(name, len(ran)) for name in names}
    while wanted:
        name, before = wanted.pop()
        for place in reversed(range(0 if name in given else before)):
            each = ran[place]
            if name in each.binds | each.changes and place not in kept:
                kept.add(place)
                wanted |= {(used, place) for used in each.uses_now} | {(used, len(ran)) for used in each.uses_later}
            if name in each.binds:
                break
    text, apart = "", False
    for each in (ran[place] for place in sorted(kept)):
        is_definition = isinstance(each.node, _DEFINITIONS)
        text += "\n\n" * (apart or is_definition) + each.text + "\n"
        apart = is_definition
    return text.strip()


def _read(cell: str) -> Iterator[_Statement]:
    lines, end = cell.split("\n"), 0
    for node in statements(cell) or []:
        start, end = end, node.end_lineno or node.lineno
        if isinstance(node, ast.Import | ast.ImportFrom):
            origin = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                name, dotted, _ = (alias.asname or alias.name).partition(".")
                binds = {"*" if origin == "from __future__ " else name}
                yield _Statement(
                    node, f"{origin}import {ast.unparse(alias)}", binds, uses_now={name} if dotted else set()
                )
            continue
        shares_a_line = node.col_offset or lines[end - 1].encode()[node.end_col_offset :].lstrip().startswith(b";")
        found = _Statement(node, ast.unparse(node) if shares_a_line else "\n".join(lines[start:end]).strip())
        with suppress(SyntaxError):
            top = symtable.symtable(ast.unparse(node), "cell", "exec")
            found.binds = {each.get_name() for each in top.get_symbols() if each.is_assigned() or each.is_imported()}
            found.uses_now = {each.get_name() for each in top.get_symbols() if each.is_referenced()}
            found.uses_later = {name for inner in top.get_children() for name in _globals(inner)}
        if not isinstance(node, _DEFINITIONS):
            found.changes = set(_changed(node))
            found.uses_now |= found.changes
        yield found


def _globals(scope: symtable.SymbolTable) -> set[str]:
    own = {each.get_name() for each in scope.get_symbols() if each.is_global()}
    return own.union(*map(_globals, scope.get_children()))


def _changed(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case (
                ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Attribute(ast.Name(name), ctx=ast.Store())
                | ast.AugAssign(ast.Name(name))
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "add" | "append" | "extend" | "insert" | "update")))
            ):
                yield name
