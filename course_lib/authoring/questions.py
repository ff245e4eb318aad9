"""A lesson's quiz and predictions: from a source's cells to the catalogue's entries and a notebook's cells."""

import re
from random import Random
from string import ascii_lowercase

import mistune

from ..errors import CourseError
from ..language import tr
from ..simulator.wire import Json
from .source import Cell

_ITEMS = {
    "quiz": r"\[([ x])\] (.+?) :: (.+)",
    "number": r"(-?\d+(?:\.\d+)?)(?: ?± ?(\d+(?:\.\d+)?))?",
    "sorting": r"()(.+)",
    "matching": r"(.+?) :: (.+)",
}
ROLES = tuple(_ITEMS)


def read_question(cell: Cell) -> tuple[str, list[tuple[str, ...]]]:
    """The question without the quiz's heading and its number, and the parts of each line of the list below it."""
    role = cell.options["role"]
    text, _, lines = cell.text.rpartition("\n\n")
    found = [re.fullmatch(f"- {_ITEMS[role]}", line) for line in lines.splitlines()]
    items = [each.groups("0") for each in found if each]
    if role == "quiz":
        sound = [item[0] for item in items].count("x") == 1
    else:
        sound = len(items) == 1 if role == "number" else 1 < len(items) == len({item[1] for item in items})
    if not (text and sound and all(found)):
        raise CourseError(
            f"{cell.id}: this is not in the form of a {role} question. See docs/contributors/authoring.md."
        )
    return re.split(r"^\*\*\d+\.\*\* ", text, maxsplit=1, flags=re.M)[-1], items


def _inline(markdown: str) -> str:
    return re.sub(r"^<p>x |</p>\n$", "", mistune.create_markdown()(f"x {markdown}"))  # type: ignore[arg-type]


def _entry(cell: Cell) -> Json:
    """Its texts are HTML. The `key` is a number, or the letters of the options in their right order."""
    text, items = read_question(cell)
    entry = {"role": cell.options["role"], "text": mistune.create_markdown()(text)}
    if entry["role"] == "number":
        return entry | {"key": items[0][0], "tolerance": items[0][1]}
    if entry["role"] == "quiz":
        marks, options, reasons = ([_inline(part) for part in column] for column in zip(*items, strict=True))
        return entry | {"key": ascii_lowercase[marks.index("x")], "options": options, "reasons": reasons}
    random, order = Random(cell.id), list(range(len(items)))
    while sum(place == item for place, item in enumerate(order)) > 1:  # or the order shown would give it away
        order.sort(key=lambda place: random.random())  # unlike `shuffle`, the same in every version of Python
    return entry | {
        "key": "".join(ascii_lowercase[order.index(place)] for place in range(len(items))),
        "prompts": [_inline(left) if left else f"{place}." for place, (left, _) in enumerate(items, 1)],
        "options": [_inline(items[place][1]) for place in order],
    }


def questions_in(cells: list[Cell]) -> Json:
    """A lesson's `questions` by their cells, and the right letters of its `quiz`."""
    questions = {cell.id: _entry(cell) for cell in cells if cell.options.get("role") in ROLES}
    return {"quiz": [each["key"] for each in questions.values() if each["role"] == "quiz"], "questions": questions}


def with_widgets(cells: list[Cell], lesson: str) -> list[Cell]:
    """Each prediction as a call that shows it, and one call for the whole quiz, under its heading."""
    result = []
    for cell in cells:
        if cell.options.get("role") not in ROLES:
            result.append(cell)
        elif cell.options["role"] != "quiz":
            result.append(Cell(cell.id, "code", f'show_question("{lesson}", "{cell.id}")', {}))
        elif cell.id == "quiz-1":
            result.append(Cell(cell.id, "markdown", cell.text.partition("**1.**")[0].strip(), {}))
            result.append(Cell("quiz", "code", f'show_quiz("{lesson}")', {}))
    return result


def with_answer_sheet(cells: list[Cell], lesson: Json, *, solved: bool) -> list[Cell]:
    """An exercise notebook with a cell for the lesson's quiz answers, which `course grade` reads."""
    if not lesson["quiz"]:
        return cells
    about = tr(
        "## Quiz answers\n\nOnly if you hand this notebook in: take [the lesson's quiz]({link}), and then save this "
        "notebook once more. Your first answers to the quiz and the predictions are saved with it. They don't count "
        "toward your score. They show your instructor what to explain again.\n\nIf you did not open the course with "
        "`course start` or `run.py start`, put the letters that you chose first between the quotes below.",
        link=f"lesson:{lesson['name']}#quiz-1",
    )
    letters = ", ".join(f'{number}: "{letter * solved}"' for number, letter in enumerate(lesson["quiz"], 1))
    sheet = [
        Cell("answer-sheet-intro", "markdown", about, {}),
        Cell("answer-sheet", "code", f"quiz_{lesson['number']} = {{{letters}}}", {}),
    ]
    end = len(cells) - (cells[-1].id == "next")
    return [*cells[:end], *sheet, *cells[end:]]
