"""A lesson's cells, with the outputs of its built notebook, as Stepik lessons of at most 16 steps."""

import base64
import math
import re
from dataclasses import replace
from html import escape
from pathlib import Path
from textwrap import shorten

import nbformat

from ...authoring import layout
from ...authoring.questions import ROLES
from ...authoring.source import Cell
from ...errors import CourseError
from ...language import tr
from ...simulator.wire import Json
from .markup import folded, html, listing
from .questions import question
from .steps import MOST_STEPS, Lesson, Step, short_title

_LONG_ENOUGH = 2500  # characters of HTML, after which a heading starts a new step


def lessons(name: str, cells: list[Cell], notebook: Path) -> list[Lesson]:
    title, parts = layout.title_of(cells), _divided(_steps(cells, notebook))
    made = []
    for number, steps in enumerate(parts, 1):
        ending = f" ({number}/{len(parts)})" * (len(parts) > 1)
        made.append(Lesson(f"{name}/part-{number}", f"lesson:{name}", short_title(title, ending), steps))
    return made


def _steps(cells: list[Cell], notebook: Path) -> list[Step]:
    built = {cell.id: cell for cell in nbformat.read(notebook, 4).cells} if notebook.exists() else {}
    steps: list[Step] = []
    for cell, after in zip(cells, [*cells[1:], cells[0]], strict=True):
        if cell.options.get("role") in ROLES:
            steps.append(question(cell))
        elif cell.kind == "markdown":
            _add_prose(steps, cell)
        elif cell.id in built and built[cell.id].source == cell.text:
            widget = after.options.get("role") in ROLES and after.options["role"] != "quiz"
            _add_code(_open_step(steps, cell), cell, built[cell.id].outputs, widget=widget)
        else:
            raise CourseError(f"{notebook} is missing or older than its source. Run `course build` first.")
    return steps


def _open_step(steps: list[Step], cell: Cell) -> Step:
    if not steps or steps[-1].kind != "text":
        steps.append(Step([], "text", ""))
    steps[-1].cells.append(cell.id)
    return steps[-1]


def _add_prose(steps: list[Step], cell: Cell) -> None:
    """What stands before a cell's first heading ends the last topic. A link to the cell leads to that heading."""
    before, heading, rest = html(cell.text).partition("<h2>")
    if before:
        _open_step(steps, replace(cell, id=f"{cell.id}-start") if heading else cell).text += before + "\n"
    if heading:
        if steps and len(steps[-1].text) > _LONG_ENOUGH:
            steps.append(Step([], "text", ""))
        _open_step(steps, cell).text += heading + rest + "\n"


def _add_code(step: Step, cell: Cell, outputs: list[Json], *, widget: bool) -> None:
    parts = [listing(cell.text, "python")]
    for output in outputs:
        data = output.get("data", {})
        text = re.sub(r"\x1b\[[0-9;]*m", "", output.get("text") or data.get("text/plain", ""))
        if "image/png" in data:
            name = f"{cell.id}-{len(step.pictures) + 1}.png"
            step.pictures[name] = base64.b64decode(data["image/png"])
            if widget:
                note = tr("In the notebook this has controls. Here it is a still.")
                parts.append(f"<p><em>{note}</em></p>")
            parts.append(f'<p><img src="picture:{name}" alt="{escape(shorten(text, 200, placeholder="…"))}"></p>')
            parts.append(folded(tr("As text"), listing(text)))
        elif "text/markdown" in data:
            parts.append(html(data["text/markdown"]))
        elif text.strip():
            parts.append(f"<blockquote>{listing(text)}</blockquote>")
    step.text += "\n".join(parts) + "\n"


def _divided(steps: list[Step]) -> list[list[Step]]:
    """Parts of about one length. Each begins with text, at a heading if one is near."""
    if len(steps) <= MOST_STEPS:
        return [steps]
    even = len(steps) / math.ceil(len(steps) / MOST_STEPS)

    def badness(cut: int) -> float:
        return abs(cut - even) + 3 * (not steps[cut].text.startswith("<h2>")) + 9 * (steps[cut].kind != "text")

    cut = min(range(1, MOST_STEPS + 1), key=badness)
    return [steps[:cut], *_divided(steps[cut:])]
