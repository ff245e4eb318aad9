"""A lesson's exercises as one Stepik lesson: a code step each, or a step that points to the notebook."""

from ...authoring.source import Cell
from ...language import current_language, languages, tr
from ...simulator.wire import Json
from ...student import catalog
from .bundle import Unavailable
from .code import code_source
from .markup import folded, html, listing
from .prelude import prelude
from .steps import Step


def exercise_steps(cells: list[Cell], entries: list[Json]) -> list[Step]:
    by_id = {cell.id: cell for cell in cells}
    steps: list[Step] = []
    earlier: list[str] = []
    for entry in entries:
        cell, solution = by_id[entry["cell"]], by_id[f"{entry['cell']}-solution"].text
        heading = f"## {entry['id']} {entry['title']} ({entry['minutes']} {tr('min')})\n"
        statement = html(heading + cell.text.partition("\n")[2])
        try:
            if "needs" in cell.options:
                raise Unavailable(cell.options["needs"])
            given, modules = prelude(by_id["setup"].text, earlier, [entry["starter"], solution])
            source = code_source(entry, _starters(entry), given, modules)
        except Unavailable as lack:
            steps.append(Step([cell.id], "text", _elsewhere(entry, str(lack)) + statement))
        else:
            steps.append(Step([cell.id], "code", statement + _aids(entry, by_id.get(f"{cell.id}-try"), given), source))
        earlier.append(solution)
    return steps


def _starters(entry: Json) -> list[str]:
    known = [catalog.exercises(language).get(entry["id"], entry)["starter"] for language in languages()]
    return list(dict.fromkeys([entry["starter"], *known]))


def _aids(entry: Json, trial: Cell | None, given: str) -> str:
    """What a notebook has around the answer: the cell that tries it, the setup and the hints."""
    parts = []
    if trial:
        about = tr(
            "In the notebook, this cell shows the function at work. "
            "Here it is only to be read: submit your code, even unchanged, and the check will say how it does."
        )
        parts += [f"<p><em>{about}</em></p>", listing(trial.text, "python")]
    if given:
        parts.append(folded(tr("Already defined for you"), listing(given, "python")))
    for number, hint in enumerate(entry["hints"], 1):
        parts.append(folded(tr("Hint {number}", number=number), html(hint)))
    return "".join(f"\n{part}" for part in parts)


def _elsewhere(entry: Json, lack: str) -> str:
    notebook = f"exercises/{current_language()}/{entry['lesson']}.ipynb"
    return html(
        tr(
            "> This exercise can't be checked here: it needs `{lack}`, which Stepik does not have. "
            "Solve it in the course's notebook `{notebook}`.",
            lack=lack,
            notebook=notebook,
        )
    )
