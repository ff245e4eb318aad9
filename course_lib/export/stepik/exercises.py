"""A lesson's exercises as one Stepik lesson: a code step each, or a step that says what is lacking."""

import ast

from ...authoring.source import Cell
from ...language import tr
from ...simulator.wire import Json
from ..bundle import Unavailable, checks_of
from ..outputs import starter_trace
from .code import code_source
from .lessons import add_outputs
from .markup import folded, html, listing
from .prelude import prelude
from .steps import Step


def exercise_steps(cells: list[Cell], entries: list[Json]) -> list[Step]:
    by_id = {cell.id: cell for cell in cells}
    steps: list[Step] = []
    earlier: dict[str, str] = {}
    for entry in entries:
        cell, solution = by_id[entry["cell"]], by_id[f"{entry['cell']}-solution"].text
        heading = f"## {entry['id']} {entry['title']} ({entry['minutes']} {tr('min')})\n"
        statement = html(heading + cell.text.partition("\n")[2])
        try:
            if "needs" in cell.options:
                raise Unavailable(cell.options["needs"])
            setup, borrowed, modules = prelude(by_id["setup"].text, earlier, [entry["starter"], solution])
            starter = entry["starter"] if f"{cell.id}-starter" in by_id else _own_version(entry)
            given = "\n".join([setup, *(code for code, _ in borrowed.values())])
            source = code_source(entry | {"starter": starter}, given, modules)
        except Unavailable as lack:
            note = tr(
                "> This exercise can't be checked here: it needs `{needs}`. Install the course, and solve it there.",
                needs=lack,
            )
            steps.append(Step([cell.id], "text", html(note) + statement))
        else:
            steps.append(step := Step([cell.id], "code", statement + "\n", source))
            if trial := by_id.get(f"{cell.id}-try"):
                _add_trial(step, trial, starter_trace(cells, cell.id))
            step.text += _aids(entry, setup, {name: number for name, (_, number) in borrowed.items()})
        earlier[entry["id"]] = solution
    return steps


def _own_version(entry: Json) -> str:
    """In place of the previous stage's solution, which would give that step away."""
    previous = max(stage for stage in checks_of(entry["id"]) if stage < entry["id"])
    function = [each for each in ast.parse(entry["starter"]).body if isinstance(each, ast.FunctionDef)][-1]
    advice = tr(
        "# Paste your {function} from exercise {exercise} here, and build on it.",
        function=function.name,
        exercise=previous,
    )
    return f"{advice}\ndef {function.name}({ast.unparse(function.args)}):\n    ..."


def _add_trial(step: Step, trial: Cell, trace: list[Json]) -> None:
    about = tr("This code shows the function at work. Here it is only to be read.")
    step.text += f"<p><em>{about}</em></p>\n{listing(trial.text, 'python')}\n"
    if trace:
        step.text += f"<p><em>{tr('What it prints before the function is mended')}:</em></p>\n"
        add_outputs(step, trial.id, trace)


def _aids(entry: Json, setup: str, borrowed: dict[str, str]) -> str:
    """What is defined, and the hints. Of the earlier exercises' solutions, only the names are shown."""
    given = listing(setup, "python") if setup else ""
    for name, exercise in borrowed.items():
        given += html(tr("A working `{function}`, from exercise {exercise}.", function=name, exercise=exercise))
    parts = [folded(tr("Already defined for you"), given)] if given else []
    for number, hint in enumerate(entry["hints"], 1):
        parts.append(folded(tr("Hint {number}", number=number), html(hint)))
    return "\n".join(parts)
