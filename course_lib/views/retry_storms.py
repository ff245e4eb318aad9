"""Views of runs that go wrong: a switchboard of walls with the bill, and curves by step."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cache
from itertools import cycle
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..language import tr
from . import amounts
from .markup import pre
from .pager import live_page, show_widget
from .plots import plot_bars
from .png import Picture

Result = Mapping[str, Any]  # has the keys status, steps and dollars
Work = Callable[[Any, list[Any]], Result]
_BAR = 40  # characters


def wall_widget(work: Work, worlds: Mapping[str, Callable[[], Any]], walls: Sequence[Callable[..., Any]]) -> None:
    """Where the ticked walls would stop `work(world, walls)` in each world. The still shows each wall alone."""
    outcome = _remembering(work, worlds)
    first = next(iter(worlds))
    alone = {tr("no limits"): outcome(first, ())} | {each.__name__: outcome(first, (each,)) for each in walls}
    steps, dollars = tr("Steps"), tr("Dollars")
    picture = plot_bars(
        {
            f"{first}. {steps}": {name: run["steps"] for name, run in alone.items()},
            dollars: {name: round(run["dollars"], 2) for name, run in alone.items()},
        }
    )
    show_widget(_board(outcome, list(worlds), walls), picture)


def _remembering(work: Work, worlds: Mapping[str, Callable[[], Any]]) -> Callable[[str, tuple[Any, ...]], Result]:
    """A wall can only cut a run short, so each world is run once, and the walls are shown its steps afterwards."""

    @cache
    def unwalled(world: str) -> tuple[list[Result], Result]:
        steps: list[Result] = []
        return steps, work(worlds[world](), [lambda run: steps.append(deepcopy(run))])

    def outcome(world: str, walls: tuple[Any, ...]) -> Result:
        steps, end = unwalled(world)
        return next(({**run, "status": status} for run in steps for wall in walls if (status := wall(run))), end)

    return outcome


def _board(
    outcome: Callable[[str, tuple[Any, ...]], Result], worlds: list[str], walls: Sequence[Callable[..., Any]]
) -> widgets.VBox:
    world = widgets.Dropdown(options=worlds, description=tr("World"))
    boxes = [widgets.Checkbox(False, description=each.__name__, indent=False) for each in walls]

    def draw() -> str:
        ticked = tuple(each for each, box in zip(walls, boxes, strict=True) if box.value)
        runs = {tr("no limits"): outcome(world.value, ()), tr("your limits"): outcome(world.value, ticked)}
        most = max(run["dollars"] for run in runs.values()) or 1
        lines = [f"{'':<12}{tr('status'):<16}{tr('steps', 'a count'):>6}{tr('bill'):>9}"]
        for name, run in runs.items():
            bill, bar = amounts.dollars(run["dollars"]), "█" * round(_BAR * run["dollars"] / most)
            lines.append(f"{name:<12}{run['status']:<16}{run['steps']:>6}{bill:>9} {bar}")
        return pre("\n".join(lines), "font-size:13px")

    return widgets.VBox([world, *boxes, live_page([world, *boxes], draw)])


def plot_steps(title: str, curves: Mapping[str, Sequence[float]]) -> Picture:
    """A line for each label, with a value for each step. Lines differ in their markers as well as in colour."""
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    axes = figure.subplots()
    for (label, values), marker in zip(curves.items(), cycle("ox^s")):
        axes.plot(range(1, len(values) + 1), values, marker=marker, markersize=6, fillstyle="none", label=label)
    axes.set(title=title, xlabel=tr("Step"), ylim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    return Picture.of(figure, "\n".join([title, *(f"{label}: {list(values)}" for label, values in curves.items())]))
