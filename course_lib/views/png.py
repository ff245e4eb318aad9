"""Small PNG pictures, on white so that they read in a dark theme too."""

import io
import textwrap
from dataclasses import dataclass

from matplotlib.figure import Figure
from PIL import Image

_COLUMNS = 108


@dataclass(frozen=True, repr=False)
class Picture:
    png: bytes
    description: str  # holds the plotted data: nbval compares it, and never the pixels

    @classmethod
    def of(cls, figure: Figure, description: str) -> "Picture":
        full, small = io.BytesIO(), io.BytesIO()
        figure.savefig(full, format="png", dpi=100, facecolor="white")
        Image.open(full).convert("RGB").quantize(32, Image.Quantize.MAXCOVERAGE).save(small, "png", optimize=True)
        return cls(small.getvalue(), description)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return self.description


def still(panes: dict[str, str], description: str) -> Picture:
    """Titled blocks of text, one under another. A line that begins with ▶ is highlighted."""
    rows = []
    for title, text in panes.items():
        rows.append((title, "bold", "#dddddd"))
        for line in text.splitlines():
            parts = textwrap.wrap(line, _COLUMNS, subsequent_indent=" " * 23, max_lines=3, placeholder=" …") or [""]
            rows += [(part, "normal", "#ffe9a8" if line.startswith("▶") else "") for part in parts]
        rows.append(("", "normal", ""))
    figure = Figure(figsize=(8.4, 0.19 * len(rows)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(len(rows), 0))
    axes.set_axis_off()
    for y, (text, weight, background) in enumerate(rows):
        if background:
            axes.axhspan(y, y + 1, color=background, linewidth=0)
        axes.text(
            0.01, y + 0.75, text, family="DejaVu Sans Mono", size=8.5, weight=weight, color="black", parse_math=False
        )
    return Picture.of(figure, description)
