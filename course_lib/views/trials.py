"""An evaluation at a glance: a column for each task, a row for each repeat."""

from collections.abc import Mapping

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..language import tr
from .png import Picture


def plot_trials(outcomes: Mapping[int, list[bool]]) -> Picture:
    """Draw a report's `by_seed`. A pass is a dot and a failure a cross, so colour is not needed."""
    seeds, repeats = list(outcomes), max(map(len, outcomes.values()))
    figure = Figure(figsize=(8, min(1.3 + 0.3 * repeats, 8)), layout="constrained")
    axes = figure.subplots()
    for wanted, marker, colour in ((True, "o", "#7fb8dc"), (False, "X", "#a33c00")):
        spots = [(x, y) for x, row in enumerate(outcomes.values()) for y, passed in enumerate(row) if passed == wanted]
        label = tr("passed") if wanted else tr("failed")
        axes.scatter([x for x, _ in spots], [y for _, y in spots], s=110, marker=marker, color=colour, label=label)
    stride = -(-len(seeds) // 20)
    axes.set_xticks(range(0, len(seeds), stride), map(str, seeds[::stride]), size=9)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel=tr("Task (seed)"), ylabel=tr("Repeat"), ylim=(repeats - 0.5, -0.5))
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    rows = (f"{seed} " + "".join("●" if passed else "✗" for passed in row) for seed, row in outcomes.items())
    return Picture.of(figure, "; ".join(rows))
