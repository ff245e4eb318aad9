"""OpenTelemetry spans as a timeline."""

from collections.abc import Iterable, Iterator
from typing import Any

from matplotlib.figure import Figure

from ..language import tr
from .png import Picture

_COLOURS = {"chat": "#9ccbe8", "execute_tool": "#f5c26b"}  # by `gen_ai.operation.name`


def plot_spans(spans: Iterable[Any]) -> Picture:
    """A bar for each finished span, under its parent. The text form has no times, which differ from run to run."""
    ordered = sorted(spans, key=lambda span: span.start_time)
    if not ordered:
        raise ValueError(tr("There are no spans to draw. Give the client a tracer provider, and make a request."))
    known = {span.context.span_id for span in ordered}
    children: dict[int | None, list[Any]] = {}
    for span in ordered:
        parent = span.parent and span.parent.span_id
        children.setdefault(parent if parent in known else None, []).append(span)

    def rows(parent: int | None, indent: str) -> Iterator[tuple[str, Any]]:
        for span in children.get(parent, []):
            yield indent + span.name, span
            yield from rows(span.context.span_id, indent + "  ")

    names, listed = zip(*rows(None, ""), strict=True)
    figure = Figure(figsize=(8, 0.7 + 0.27 * len(listed)), layout="constrained")
    axes, places = figure.subplots(), range(len(listed))
    bars = axes.barh(
        places,
        [(span.end_time - span.start_time) / 1e6 for span in listed],
        left=[(span.start_time - ordered[0].start_time) / 1e6 for span in listed],
        color=[_COLOURS.get(span.attributes.get("gen_ai.operation.name"), "#dddddd") for span in listed],
        edgecolor="black",
        linewidth=0.6,
    )
    axes.bar_label(bars, fmt="{:.0f}", padding=3, size=9)
    labels = [name.ljust(max(map(len, names))) for name in names]
    axes.set_yticks(places, labels, family="DejaVu Sans Mono", size=9, parse_math=False)
    axes.set(xlabel=tr("milliseconds"), ylim=(len(listed) - 0.4, -0.6))
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    return Picture.of(figure, "\n".join(names))
