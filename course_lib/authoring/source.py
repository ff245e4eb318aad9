"""A notebook's source: jupytext cells with stable ids, and the pieces of them that get translated."""

import ast
import io
import re
import tokenize
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import jupytext

from ..errors import CourseError

_LITERAL = re.compile(r"""(\w*(\"\"\"|'''|"|'))(.*)\2""", re.S)
_DIRECTIVE = re.compile(r"# (noqa|fmt:|type:|NBVAL_|include: )")


@dataclass(frozen=True)
class Cell:
    id: str
    kind: str  # "markdown" or "code"
    text: str
    options: dict[str, Any]


@dataclass(frozen=True)
class Piece:
    """Text to translate. `cell.text[start:end]` gives way to `before + translation + after`."""

    start: int
    end: int
    text: str
    before: str = ""
    after: str = ""


def read_source(path: Path) -> list[Cell]:
    if not path.is_file():
        raise CourseError(f"There is no {path}. See docs/contributors/authoring.md.")
    cells: list[Cell] = []
    for cell in _parsed(path.read_text(encoding="utf-8-sig")).cells:
        options = {key: value for key, value in cell.metadata.items() if not key.startswith("lines_to")}
        if "id" not in options or any(other.id == options["id"] for other in cells):
            raise CourseError(f"{path}: this cell needs an id of its own: {cell.source[:60]!r}")
        cells.append(Cell(options.pop("id"), cell.cell_type, cell.source.strip("\n"), options))
    return cells


@cache
def _parsed(text: str) -> Any:
    """A build or an export reads a source once for each language, and the shared snippets once for each lesson."""
    return jupytext.reads(text, "py:percent")


def pieces(cell: Cell) -> list[Piece]:
    """All of a Markdown cell. In code: the comments, the docstrings and the strings marked with _()."""
    if cell.kind == "markdown":
        return [Piece(0, len(cell.text), cell.text)]
    rows = cell.text.split("\n")

    def at(row: int, column: int) -> int:
        return sum(len(line) + 1 for line in rows[: row - 1]) + column

    def span(node: Any) -> tuple[int, int]:  # ast counts columns in bytes
        ends = ((node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset))
        start, end = (at(row, len(rows[row - 1].encode()[:column].decode())) for row, column in ends)
        return start, end

    def literal(outer: ast.AST, inner: ast.AST) -> Piece:
        if not (parts := _LITERAL.fullmatch(cell.text[slice(*span(inner))])):
            raise CourseError(f"{cell.id}: _() takes one string literal")
        return Piece(*span(outer), parts[3], parts[1], parts[2])

    found = []
    for node in ast.walk(ast.parse(cell.text)):
        match node:
            case ast.Call(func=ast.Name(id="_"), args=[text]):
                found.append(literal(node, text))
            case ast.FunctionDef() | ast.ClassDef() if ast.get_docstring(node):
                found.append(literal(node.body[0], node.body[0]))
    for token in tokenize.generate_tokens(io.StringIO(cell.text).readline):
        if token.type == tokenize.COMMENT and not _DIRECTIVE.match(token.string):
            found.append(Piece(at(*token.start), at(*token.end), token.string[1:].strip(), "# "))
    return sorted(found, key=lambda piece: piece.start)
