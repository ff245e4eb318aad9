"""Small PNG pictures, on white so that they read in a dark theme too."""

import io
import textwrap
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

_COLUMNS = 108
_ROW = 19  # pixels


@dataclass(frozen=True, repr=False)
class Picture:
    png: bytes
    description: str  # holds the plotted data: nbval compares it, and never the pixels

    @classmethod
    def of(cls, figure: Figure, description: str) -> "Picture":
        full = io.BytesIO()
        figure.savefig(full, format="png", dpi=100, facecolor="white")
        return cls(_small(Image.open(full)), description)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return self.description


def still(panes: dict[str, str], description: str) -> Picture:
    """Titled blocks of text, one under another. A line that begins with ▶ is highlighted."""
    rows = []
    for title, text in panes.items():
        rows.append((" ".join(title.split()), "bold", "#dddddd"))
        for line in text.splitlines():
            parts = textwrap.wrap(line, _COLUMNS, subsequent_indent=" " * 23, max_lines=3, placeholder=" …") or [""]
            rows += [(part, "normal", "#ffe9a8" if line.startswith("▶") else "") for part in parts]
        rows.append(("", "normal", ""))
    fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    plain, bold = (ImageFont.truetype(fonts / f"DejaVuSansMono{weight}.ttf", 12) for weight in ("", "-Bold"))
    image = Image.new("RGB", (840, _ROW * len(rows)), "white")
    draw = ImageDraw.Draw(image)
    for y, (text, weight, background) in enumerate(rows):
        draw.rectangle((0, _ROW * y, image.width, _ROW * (y + 1)), background or "white")
        draw.text((8, _ROW * y + 2), text, "black", bold if weight == "bold" else plain)
    return Picture(_small(image), description)


def _small(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.convert("RGB").quantize(32, Image.Quantize.MAXCOVERAGE).save(file, "png", optimize=True)
    return file.getvalue()
