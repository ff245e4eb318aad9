"""A run and the runs that it started: what each one cost, and when it was at work."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from ..language import tr
from .amounts import tokens
from .png import Picture

if TYPE_CHECKING:
    from ..agent import Run

_BLUE, _ORANGE, _GREY = "#9ccbe8", "#f5c26b", "#dddddd"


def _branches(run: "Run", twig: str = "", indent: str = "") -> Iterator[tuple[str, "Run"]]:
    yield twig + (run.name or (tr("subagent") if twig else tr("coordinator"))), run
    for spoke in run.spokes:
        last = spoke is run.spokes[-1]
        yield from _branches(spoke, indent + ("└ " if last else "├ "), indent + ("  " if last else "│ "))


def plot_tree(run: "Run") -> Picture:
    """A row for each agent, with its largest context as a bar. Its tokens and cost leave out those of its spokes."""
    agents = list(_branches(run))
    head = tr("agent model status steps context tokens cost")
    rows, sizes = [head.split()], [max(each.contexts, default=0) for _, each in agents]
    for (label, each), size in zip(agents, sizes, strict=True):
        used = each.tokens - sum(spoke.tokens for spoke in each.spokes)
        paid = each.dollars - sum(spoke.dollars for spoke in each.spokes)
        model = each.model.removeprefix("claude-")
        rows.append([label, model, each.status, str(each.steps), tokens(size), tokens(used), _dollars(paid)])
    steps = sum(each.steps for _, each in agents)
    rows.append([tr("in all"), "", "", str(steps), "", tokens(run.tokens), _dollars(run.dollars)])
    widths = [max(len(row[i]) for row in rows) + 2 for i in range(7)]
    widths[4] = 22
    lines = [
        "".join(
            f"{cell:{'>' if i > 2 else '<'}{width}}" for i, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]

    figure = Figure(figsize=(0.085 * (sum(widths) + 2), 0.26 * len(rows) + 0.1))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-1, sum(widths) + 1), ylim=(len(rows) - 0.4, -0.6))
    axes.set_axis_off()
    bars = [20 * size / max(*sizes, 1) for size in sizes]
    colours = [_BLUE if each.status == "done" else _ORANGE for _, each in agents]
    axes.barh(range(1, len(agents) + 1), [-bar for bar in bars], left=sum(widths[:5]) + 0.4, color=colours)
    axes.hlines([0.5, len(agents) + 0.5], 0, sum(widths), color="#888888", linewidth=0.8)
    for y, row in enumerate(rows):
        for i, cell in enumerate(row):
            bold = y in (0, len(rows) - 1) or (i == 2 and cell != "done")
            x, side = (sum(widths[: i + 1]), "right") if i > 2 else (sum(widths[:i]), "left")
            font = {"family": "DejaVu Sans Mono", "size": 9.5, "weight": "bold" if bold else "normal"}
            axes.text(x, y, cell, font, ha=side, va="center", color="black", parse_math=False)
    return Picture.of(figure, "\n".join(lines))


def _dollars(amount: float) -> str:
    """Threads add up costs in any order, so the float's last bits are dropped before it is rounded for the eye."""
    return f"${abs(round(amount, 10)):.4f}"


def plot_timeline(title: str, panels: Mapping[str, Sequence["Run"]]) -> Picture:
    """When each run and its spokes were at work, by their own clock. The panels share one scale.

    The text form has no seconds, which differ from run to run: only who worked at once (+), and who came after (→).
    """
    groups = [[branch for run in runs for branch in _branches(run)] for runs in panels.values()]
    figure = Figure(figsize=(8, 0.9 + 0.35 * len(groups) + 0.27 * sum(map(len, groups))), layout="constrained")
    grid = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=[len(each) for each in groups])
    for axes, label, agents in zip(grid[:, 0], panels, groups, strict=True):
        zero = min(each.started for _, each in agents)
        for y, (_, each) in enumerate(agents):
            colour = _GREY if each.spokes else _BLUE if each.status == "done" else _ORANGE
            axes.barh(y, each.ended - each.started, left=each.started - zero, color=colour, edgecolor="black", lw=0.6)
        names = [name if each.status == "done" else f"{name} ({each.status})" for name, each in agents]
        names = [name.ljust(max(map(len, names))) for name in names]
        axes.set_yticks(range(len(agents)), names, family="DejaVu Sans Mono", size=9, parse_math=False)
        axes.set_title(label, loc="left", size=10, parse_math=False)
        axes.set_ylim(len(agents) - 0.4, -0.6)
        axes.spines[["top", "right"]].set_visible(False)
    grid[-1, 0].set_xlabel(title, parse_math=False)
    return Picture.of(figure, "\n".join([title, *(f"{label}: {_order(runs)}" for label, runs in panels.items())]))


def _order(runs: Sequence["Run"]) -> str:
    waves: list[list[int]] = []
    for i in sorted(range(len(runs)), key=lambda i: runs[i].started):
        if waves and runs[i].started < min(runs[other].ended for other in waves[-1]):
            waves[-1].append(i)
        else:
            waves.append([i])
    names = [next(_branches(run))[0] + (f" [{_order(run.spokes)}]" if run.spokes else "") for run in runs]
    return " → ".join(" + ".join(names[i] for i in sorted(wave)) for wave in waves)
