"""A question of a quiz, or a prediction, as a Stepik step."""

from ...authoring.questions import read_question
from ...authoring.source import Cell
from ...language import tr
from ...simulator.wire import Json
from .markup import html, inline, plain
from .steps import Step


def question(cell: Cell) -> Step:
    role, (text, items) = cell.options["role"], read_question(cell)
    if role == "number" and abs(float(items[0][0])) >= 1000:  # Stepik may read a comma as the decimal point
        text += "\n\n" + tr("Write the number with no separator of thousands.")
    return Step([cell.id], "choice" if role == "quiz" else role, html(text), _source(role, items))


def _source(role: str, items: list[tuple[str, ...]]) -> Json:
    if role == "number":
        return {"options": [{"answer": answer, "max_error": tolerance} for answer, tolerance in items]}
    if role == "sorting":
        return {"options": [{"text": inline(text)} for _, text in items], "is_html_enabled": True}
    if role == "matching":
        pairs = [{"first": inline(first), "second": inline(second)} for first, second in items]
        return {"pairs": pairs, "preserve_firsts_order": True, "is_html_enabled": True}
    return {
        "options": [
            {"text": inline(text), "is_correct": mark == "x", "feedback": plain(why)} for mark, text, why in items
        ],
        "is_multiple_choice": False,
        "is_always_correct": False,
        "sample_size": len(items),
        "preserve_order": False,
        "is_html_enabled": True,
        "is_options_feedback": True,
    }
