"""How a run's context and bill grow. Patterns and line styles carry the meaning, so colour is optional."""

import textwrap
from collections import Counter
from itertools import accumulate

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..backends.recording import Recording
from ..language import tr
from ..ledger import RESULT, Ledger
from . import amounts
from .png import Picture

_FILLS = {
    "tools": ("#9a9a9a", ""),
    "system": ("#e4e4e4", ""),
    "user": ("#0072b2", "++"),
    "model": ("#a8d4f0", ".."),
    "errors": ("#401000", ""),
}
_RESULT_FILLS = [("#8fd9bf", "//"), ("#f5cf7a", "\\\\"), ("#e6b3d0", "xx"), ("#f7f2a0", "--"), ("#ffffff", "oo")]
_MOST_LISTED = 20  # steps in a picture's text form


def plot_context(recording: Recording) -> Picture:
    """The size of each request, stacked by what filled it."""
    ledger = Ledger(recording)
    figure, axes = frame(tr("Tokens in the request"))
    if not ledger.steps:
        return _nothing(figure, axes)
    edges = [number + 0.5 for number in range(len(ledger.steps) + 1)]
    floor, spare = [0] * len(ledger.steps), iter(_RESULT_FILLS)
    lines = [tr("Tokens in each request: ") + _listed([s.prompt for s in ledger.steps])]
    for source, sizes in _bands(ledger).items():
        colour, hatch = _FILLS.get(source) or next(spare)
        top = [low + size for low, size in zip(floor, sizes, strict=True)]
        name = textwrap.fill(_name(source), 30, max_lines=2, placeholder="…")
        share = sum(sizes) / ledger.sent
        label = name.replace("$", r"\$") + (f": {share:.0%}" if share >= 0.01 else ": <1%")
        axes.stairs(top, edges, baseline=floor, fill=True, label=label, fc=colour, hatch=hatch, ec="#555555", lw=0.4)
        lines.append(f"{_name(source)}: {sum(sizes)}")
        floor = top
    if len(floor) <= 40:
        axes.vlines(edges[1:-1], 0, [min(pair) for pair in zip(floor, floor[1:], strict=False)], "white", linewidth=1)
    sent, largest = amounts.tokens(ledger.sent), amounts.tokens(max(floor))
    axes.set_title(tr("Sent in all: {sent}. Largest request: {largest}", sent=sent, largest=largest), size=11)
    axes.set(xlim=(edges[0], edges[-1]), ylim=(0, max(*floor, 1) * 1.05))
    axes.yaxis.set_major_formatter(lambda value, position: amounts.tokens(value))
    figure.legend(
        loc="outside right center",
        reverse=True,
        frameon=False,
        fontsize=9,
        handleheight=1.8,
        handlelength=2.6,
        title=tr("Share of all tokens sent"),
    )
    return Picture.of(figure, "\n".join(lines))


def plot_cost(recording: Recording) -> Picture:
    """The bill so far after each step, without the prompt cache and with it."""
    ledger = Ledger(recording)
    figure, axes = frame(tr("Dollars so far"))
    if not ledger.steps:
        return _nothing(figure, axes)
    ran, estimate = tr("as run"), tr("estimate")
    plain, cached = (estimate, ran) if ledger.used_cache else (ran, estimate)
    curves = {
        f"{tr('without the cache')} ({plain})": [step.without_cache for step in ledger.steps],
        f"{tr('with the cache')} ({cached})": [step.with_cache for step in ledger.steps],
    }
    paid = all(step.exchange.backend == "claude" for step in ledger.steps)
    title = tr("The bill") if paid else tr("What these tokens would cost on Claude")
    axes.set_title(title, size=11)
    return Picture.of(figure, "\n".join([title, *draw_bills(axes, curves)]))


def frame(quantity: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=tr("Step (request)"), ylabel=quantity)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def draw_bills(axes: Axes, curves: dict[str, list[float]]) -> list[str]:
    """Running totals of two lists of costs. Returns the legend's lines."""
    labels = []
    for (name, costs), style, colour in zip(curves.items(), ("-", "--"), ("black", "#0072b2"), strict=True):
        labels.append(f"{name}: {amounts.dollars(sum(costs))}")
        axes.plot([0, *accumulate(costs)], style, color=colour, linewidth=2, label=labels[-1].replace("$", r"\$"))
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.legend(loc="upper left", frameon=False)
    return labels


def _bands(ledger: Ledger) -> dict[str, list[int]]:
    """Each source's size at each step, from the bottom up. The smallest tools share one band."""
    totals = Counter(ledger.parts)
    results = [source for source, _ in totals.most_common() if source.startswith(RESULT)]
    named = results if len(results) <= len(_RESULT_FILLS) else results[: len(_RESULT_FILLS) - 1]
    groups = {source: [source] for source in ("tools", "system", "user", "model", *named)}
    groups |= {RESULT: results[len(named) :], "errors": ["errors"]}
    return {
        band: [sum(step.parts.get(source, 0) for source in sources) for step in ledger.steps]
        for band, sources in groups.items()
        if any(totals[source] for source in sources)
    }


def _name(source: str) -> str:
    tool = source.removeprefix(RESULT)
    return {
        "tools": tr("tool definitions"),
        "system": tr("system prompt"),
        "user": tr("user's messages"),
        "model": tr("model's own turns"),
        "errors": tr("errors"),
        RESULT: tr("other results"),
    }.get(source) or tr("results of {tool}", tool=tool)


def _listed(sizes: list[int]) -> str:
    half = _MOST_LISTED // 2
    return ", ".join(map(str, sizes if len(sizes) <= _MOST_LISTED else [*sizes[:half], "…", *sizes[-half:]]))


def _nothing(figure: Figure, axes: Axes) -> Picture:
    text = tr("No answered request was recorded.")
    figure.set_figheight(0.5)
    axes.set_axis_off()
    axes.text(0, 0.5, text, va="center")
    return Picture.of(figure, text)
