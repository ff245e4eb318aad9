"""HTML for the views. Colours are translucent and every kind of block has a label, so any theme will do."""

from html import escape

from ..language import tr
from ..transcript import Line

COLOURS = {"call": "230,159,0", "result": "0,158,115", "error": "213,94,0", "text": "0,114,178"}
GREY = "128,128,128"
_FOLD_AT = 400
_TIGHT = 'style="line-height:1.2"'  # a widget would space the lines as it does its controls


def pre(text: str, style: str = "") -> str:
    """Inside <pre>, Jupyter does not take dollar signs for mathematics."""
    base = "margin:0;padding:0;background:none;font-size:12px;line-height:1.4;"
    base += "white-space:pre-wrap;word-break:normal;overflow-wrap:anywhere"
    return f'<pre style="{base};{style}">{escape(text)}</pre>'


def history(lines: list[Line], new_from: int | None = None) -> str:
    """One row for each block. Messages from the index `new_from` on are marked as new."""
    rows = []
    for i, line in enumerate(lines):
        first = i == 0 or lines[i - 1].index != line.index
        colour = COLOURS.get(line.kind, GREY)
        body = pre(line.text, "font-style:italic" if line.kind == "thinking" else "")
        if len(line.text) > _FOLD_AT:
            start = pre(line.short(_FOLD_AT // 2), "display:inline")
            body = f"<details><summary {_TIGHT}>{start}</summary>{body}</details>"
        is_new = new_from is not None and line.index >= new_from
        who = f"{line.index} {line.role}" + tr(" (new)") * is_new if first else ""
        rows.append(
            f'<div style="display:flex;margin-top:{4 if first else 0}px;padding:2px 6px;'
            f'border-left:4px solid rgb({colour});background-color:rgba({colour},0.12)">'
            f'<div style="min-width:{112 if new_from is None else 160}px">{pre(who, "font-weight:bold")}</div>'
            f'<div style="min-width:78px">{pre(line.label)}</div><div>{body}</div></div>'
        )
    return "".join(rows)


def latest(body: str, height: int) -> str:
    """No higher than this many pixels, and scrolled to its end, where the news is."""
    style = f"max-height:{height}px;overflow:auto;display:flex;flex-direction:column-reverse"
    return f'<div style="{style}"><div>{body}</div></div>'


def pane(title: str, body: str) -> str:
    return f'<div style="flex:1 1 420px;min-width:0;padding:0 8px 8px 0">{pre(title, "font-weight:bold")}{body}</div>'
