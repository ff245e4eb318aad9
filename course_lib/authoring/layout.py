"""From a source's cells to a notebook's: quizzes, glossaries, starters, checks and links. See docs/authoring.md."""

import ast
import re
from dataclasses import replace
from html import escape
from string import ascii_lowercase

from ..errors import CourseError
from ..language import current_language, tr
from ..simulator.wire import Json
from .source import Cell

STAND_INS = ("number", "sorting", "matching")  # questions in place of a widget or a prediction, where no code runs
_OPTION = re.compile(r"^- \[([ x])\] (.+?) :: (.+)$", re.M)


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


def quiz_key(cells: list[Cell]) -> list[str]:
    """The letter of the right option of each of a lesson's questions."""
    return [_right_letter(cell) for cell in cells if cell.options.get("role") == "quiz"]


def with_answer_sheet(cells: list[Cell], lesson: Json, *, solved: bool) -> list[Cell]:
    """An exercise notebook with a cell for the lesson's quiz answers, which `course grade` reads."""
    if not lesson["quiz"]:
        return cells
    link = f"lesson:{lesson['name']}#quiz-1"
    about = tr(
        "## Quiz answers\n\nOnly if you hand this notebook in: for each question of [the lesson's quiz]({link}), put "
        "the letter that you chose first between the quotes. The letters don't count toward your score. "
        "They show your instructor what to explain again.",
        link=link,
    )
    letters = ", ".join(f'{number}: "{letter * solved}"' for number, letter in enumerate(lesson["quiz"], 1))
    sheet = [
        Cell("answer-sheet-intro", "markdown", about, {}),
        Cell("answer-sheet", "code", f"quiz_{lesson['number']} = {{{letters}}}", {}),
    ]
    end = len(cells) - (cells[-1].id == "next")
    return [*cells[:end], *sheet, *cells[end:]]


def finished(cell: Cell) -> Cell:
    if cell.kind != "markdown":
        return cell
    text = _quiz(cell) if cell.options.get("role") == "quiz" else cell.text
    return replace(cell, text=re.sub(r"\]\((lesson|exercise):(\w+)(?:#([\w-]+))?\)", _link, text))


def _link(found: re.Match[str]) -> str:
    anchor = f"#cell-id={found[3]}" if found[3] else ""
    return f"](../../{found[1]}s/{current_language()}/{found[2]}.ipynb{anchor})"


def _right_letter(cell: Cell) -> str:
    marks = [found[1] for found in _OPTION.finditer(cell.text)]
    if marks.count("x") != 1:
        raise CourseError(f"{cell.id}: a quiz question needs exactly one right option")
    return ascii_lowercase[marks.index("x")]


def _quiz(cell: Cell) -> str:
    right, letters = _right_letter(cell), iter(ascii_lowercase)

    def inline(text: str) -> str:
        return re.sub(r"`(.+?)`", r"<code>\1</code>", escape(text, quote=False))

    def folded(found: re.Match[str]) -> str:
        letter = next(letters)
        verdict = tr("✓ Right.") if letter == right else tr("✗ No.")
        reason = f"<blockquote><b>{verdict}</b> {inline(found[3])}</blockquote>"
        return f"<details><summary>{letter}) {inline(found[2])}</summary>{reason}</details>"

    return _OPTION.sub(folded, cell.text)
