"""What happens in a notebook's kernel: an exercise sets itself up, and saved code comes back into a cell.

Outside a kernel, as in grading, none of it runs any code: a notebook is marked on what its own cells hold.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from ..checks.folders import COURSE
from ..errors import CourseError
from ..language import current_language, tr
from . import catalog, files, passed, progress
from .definitions import bound_in, needed
from .submission import as_python, statements

_ran: list[tuple[int, str]] = []  # code that we ran, and how many cells had run by then


def current_shell() -> Any:
    """IPython's, or None where it is not running."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def load_ipython_extension(shell: Any) -> None:
    """`course start` loads this in every kernel."""
    from . import cell_order

    def before_first_cell(info: Any) -> None:
        shell.events.unregister("pre_run_cell", before_first_cell)
        cells = files.code_cells(Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name))
        if info.cell_id not in ("checks", "setup") and any(cell.startswith("check(") for cell in cells.values()):
            _run(cells.get("checks", ""))
            _run(cells.get("setup", ""))

    shell.events.register("pre_run_cell", before_first_cell)
    cell_order.watch(shell)


def _run(code: str, after: int = 0) -> None:
    shell, code = current_shell(), as_python(code)
    _ran.append((after, code))
    exec(compile(code, shell.compile.cache(code), "exec"), shell.user_ns)


def session() -> tuple[list[str], dict[str, Any]]:
    """The code that has run, in order, and the names that it has made."""
    if not (shell := current_shell()):
        return [], {}
    typed = enumerate(map(as_python, shell.history_manager.input_hist_raw))
    return [code for _, code in sorted([*typed, *_ran], key=lambda each: each[0])], shell.user_ns


def _shipped(number: str, part: str = "exercises", language: str = "") -> dict[str, str]:
    name = f"{catalog.exercise(number)['lesson']}.ipynb"
    return files.code_cells(COURSE / part / (language or current_language()) / name)


def prepare(exercise: str, language: str, uses: tuple[str, ...] | list[str] = ()) -> None:
    """Run the notebook's first cell if it has not run, and define your passed answers to the exercises in `uses`."""
    if not (shell := current_shell()):
        return
    if "check" not in shell.user_ns:
        own = files.code_cells(Path(f"{catalog.exercise(exercise)['lesson']}.ipynb"))
        _run(own.get("setup") or _shipped(exercise, language=language)["setup"])
    for number in uses:
        if (name := catalog.exercise(number)["function"]) in shell.user_ns:
            continue
        if code := passed.load(progress.own_folder(), number):
            _run(_without_setup(code, number), len(shell.history_manager.input_hist_raw) - 1)
            print(tr("{name} is defined, from your answer to {number}.", name=name, number=number))
        else:
            text = tr(
                'To use {name} here, run your answer to {number} first. For ours, run restore("{number}", ours=True).'
            )
            print(text.format(name=name, number=number))


def restore(exercise: str, ours: bool = False) -> None:
    """Put your last passing answer to an exercise into this cell, or else the course's solution."""
    entry = catalog.exercise(exercise)
    if not current_shell():
        return
    if ours:
        code = _shipped(entry["id"], "solutions").get(f"{entry['cell']}-answer", "")
    else:
        code = _without_setup(passed.load(progress.own_folder(), entry["id"]), entry["id"])
    if not code:
        print(tr("No answer to {number} is kept here. One is kept when its check passes.", number=entry["id"]))
        return
    _put(code)


def load_agent(exercise: str, ours: bool = False) -> Callable[..., Any]:
    """Turn this cell into your own `my_agent` as it last passed, or else into ours as the stage before left it."""
    entry = catalog.exercise(exercise)
    if not (shell := current_shell()):
        return no_agent
    number = entry["id"]
    origin, code = ("", entry["starter"]) if ours else passed.agent_for(progress.own_folder(), number)
    if not code:
        print(tr("You have no agent that has passed yet. Write one in exercise 01.2, or start from ours:"))
        print(f'my_agent = load_agent("{number}", ours=True)')
        return no_agent
    if not ours:
        if statements(code) is None or passed.AGENT not in bound_in(code):
            raise CourseError(tr("Python finds no my_agent in {origin}. Mend that file, or rename it.", origin=origin))
        code = _without_setup(code, number)
        print(tr("This is your agent from {origin}.", origin=origin))
        if skipped := [stage for stage in passed.stages() if origin < stage < number]:
            print(tr("The check also asks for what these stages add: {stages}.", stages=", ".join(skipped)))
        print(tr('To start from ours instead, run load_agent("{number}", ours=True) in a new cell.', number=number))
    _put(code)
    agent: Callable[..., Any] = shell.user_ns[passed.AGENT]
    return agent


def no_agent(*args: Any, **options: Any) -> NoReturn:
    """Stands for `my_agent` until there is one."""
    raise CourseError(tr("There is no agent yet: see the cell with load_agent."))


def _without_setup(code: str, number: str) -> str:
    """Kept code runs by itself. In a notebook, it leaves to the first cell what that gives, such as MODEL."""
    here = _shipped(number).get("setup", "")
    setups = [here, *(_shipped(stage)["setup"] for stage in passed.stages())]
    given = {name for name in bound_in(here) if needed([code], [name]) in (needed([each], [name]) for each in setups)}
    return needed([code], bound_in(code), given)


def _put(code: str) -> None:
    """The code takes the place of a cell that holds only the call. Any other cell is left, and gets a new one below."""
    history = current_shell().history_manager.input_hist_raw
    current_shell().set_next_input(code, replace="\n" not in history[-1].strip())
    _run(code, len(history) - 1)
