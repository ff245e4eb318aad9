"""From a source's cells to a notebook's: glossaries, starters, checks and links. See docs/contributors/authoring.md."""

import ast
import re
from dataclasses import replace

from ..language import current_language, tr
from ..simulator.wire import Json
from .source import Cell


def _items(cell: Cell) -> list[str]:
    return re.findall(r"^- (.*)", cell.text, re.M)


def title_of(cells: list[Cell]) -> str:
    return cells[0].text.partition("\n")[0].lstrip("# ")


def terms_in(cells: list[Cell]) -> dict[str, str]:
    lines = [line for cell in cells if cell.options.get("role") == "terms" for line in _items(cell)]
    return dict(line.removeprefix("**").split("**: ", 1) for line in lines)


def exercises_in(cells: list[Cell], name: str, earlier: dict[str, str]) -> list[Json]:
    """The catalogue's entries. `earlier` maps functions to their latest solutions, and gains those found here."""
    entries, by_id = [], {cell.id: cell for cell in cells}
    for cell in cells:
        if "exercise" in cell.options:
            solution = by_id[f"{cell.id}-solution"].text
            function = [node.name for node in ast.parse(solution).body if isinstance(node, ast.FunctionDef)][-1]
            starter = by_id.get(f"{cell.id}-starter")
            entries.append(
                {
                    "id": cell.options["exercise"],
                    "lesson": name,
                    "cell": cell.id,
                    "title": title_of([cell]),
                    "minutes": cell.options["minutes"],
                    "function": function,
                    "starter": starter.text if starter else earlier[function],
                    "hints": _items(by_id[f"{cell.id}-hints"]),
                }
            )
            earlier[function] = solution
    return entries


def exercise_cells(cells: list[Cell], entries: list[Json], *, solved: bool) -> list[Cell]:
    result, by_cell = [], {entry["cell"]: entry for entry in entries}
    for cell in cells:
        owner, _, part = cell.id.rpartition("-")
        if entry := by_cell.get(cell.id):
            heading = f"## {entry['id']} {entry['title']} ({entry['minutes']} {tr('min')})"
            result.append(replace(cell, text=heading + "\n" + cell.text.partition("\n")[2]))
        elif not (entry := by_cell.get(owner)) or part not in ("starter", "solution", "try", "hints"):
            result.append(cell)
        elif part == "try":
            result.append(replace(cell, text=f"%%try_it\n{cell.text}"))
        elif part == "solution":
            result.append(Cell(f"{owner}-answer", "code", cell.text if solved else entry["starter"], {}))
        elif part == "hints":
            result.append(Cell(f"{owner}-check", "code", f'check("{entry["id"]}", {entry["function"]})', {}))
    return result


def finished(cell: Cell) -> Cell:
    if cell.kind != "markdown":
        return cell
    return replace(cell, text=re.sub(r"\]\((lesson|exercise):(\w+)(?:#([\w-]+))?\)", _link, cell.text))


def _link(found: re.Match[str]) -> str:
    anchor = f"#cell-id={found[3]}" if found[3] else ""
    return f"](../../{found[1]}s/{current_language()}/{found[2]}.ipynb{anchor})"
