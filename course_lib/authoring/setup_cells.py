"""What lets a student enter a notebook anywhere: at an exercise, with their own agent, or with no course installed."""

import ast
import json
from dataclasses import replace

from ..language import current_language, tr
from ..simulator.wire import Json
from ..student.definitions import defined_in
from .source import Cell


def with_own_setup(cells: list[Cell], sources: list[Cell], entries: list[Json], *, solved: bool) -> list[Cell]:
    """A cell after each statement that sets the exercise up. A stage with no starter loads the student's agent."""
    texts, result = {cell.id: cell.text for cell in sources}, list(cells)
    for entry in entries:
        number, name = entry["id"], entry["cell"]
        code = f"{texts[f'{name}-solution']}\n{texts.get(f'{name}-try', '')}"
        named = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)} - defined_in(code)
        uses = [each["id"] for each in entries if each["function"] in named]
        call = f'prepare("{number}", "{current_language()}"{f", uses={json.dumps(uses)}" if uses else ""})'
        about = tr("# sets this exercise up, if you start here")
        place = [cell.id for cell in result].index(f"{name}-answer")
        if not solved and entry["function"] == "my_agent" and f"{name}-starter" not in texts:
            carry = tr("# run this cell, and it turns into your own agent")
            result[place] = replace(result[place], text=f'my_agent = load_agent("{number}")  {carry}')
        result.insert(place, Cell(f"{name}-setup", "code", f"from course_lib import prepare\n{call}  {about}", {}))
    return result


def with_install_advice(cells: list[Cell]) -> list[Cell]:
    """The first code cell says what to do where the course is missing."""
    first = next((cell for cell in cells if cell.kind == "code" and "course_lib" in cell.text), None)
    advice = tr("To install the course, download its repository and there run: python run.py start")
    guard = tr("# Run this cell first.")
    guard += f'\ntry:\n    import course_lib\nexcept ImportError:\n    raise SystemExit("{advice}") from None\n\n'
    return [replace(cell, text=guard + cell.text) if cell is first else cell for cell in cells]
