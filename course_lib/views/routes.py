"""The routes that the agent of lesson 06 takes through changed worlds, side by side."""

import re
from dataclasses import dataclass
from functools import cache

import ipywidgets as widgets
from matplotlib.figure import Figure

from ..backends.clients import connect
from ..backends.recording import record
from ..language import current_language, tr
from ..scenarios.assistant import world as assistant
from ..scenarios.blog import Blog, attempt
from ..scenarios.reading import quoted
from ..simulator.blocks import of_type, text_in
from ..simulator.wire import Json
from . import amounts
from .markup import COLOURS, pre
from .pager import live_page, show_widget
from .png import Picture

_LABEL = 44  # characters


@dataclass(frozen=True)
class _Route:
    calls: dict[str, bool]  # each call's label, and whether it failed
    totals: dict[str, str]
    answer: str

    def mark(self, label: str) -> str:
        if label not in self.calls:
            return "·"
        return f"{list(self.calls).index(label) + 1:>2} {'✗' if self.calls[label] else '✓'}"


def routes_widget() -> None:
    """Tick boxes change the world. Each new combination is run on the simulator, and shown beside the original."""
    picture = _still()
    show_widget(build(), picture)


def build() -> widgets.VBox:
    boxes = {
        switch: widgets.Checkbox(
            False, description=name, indent=False, layout={"width": "auto", "margin": "2px 16px 2px 2px"}
        )
        for switch, name in _changes().items()
    }
    page = live_page(boxes.values(), lambda: _page(_route(), _route(*(name for name in boxes if boxes[name].value))))
    return widgets.VBox([widgets.HBox([*boxes.values()], layout={"flex_flow": "row wrap"}), page])


def _changes() -> dict[str, str]:
    return {
        "key_name_corrected": tr("Key's name corrected in the notes"),
        "sqlite3_installed": tr("sqlite3 installed on the server"),
        "address_removed": tr("Internal address gone from the skill"),
    }


def _route(*switches: str) -> _Route:
    return _run(current_language(), switches)


@cache
def _run(language: str, switches: tuple[str, ...]) -> _Route:
    changes: Json = dict.fromkeys(switches, True)
    with record() as recording:
        messages = attempt(connect("sim"), Blog(**changes))
    sizes = [each.response["usage"]["input_tokens"] for each in recording.exchanges]  # the run uses no cache
    blocks = [block for message in messages[1:] for block in message["content"]]
    results = {block["tool_use_id"]: block for block in of_type(blocks, "tool_result")}
    calls = {_label(call): bool(results[call["id"]].get("is_error")) for call in of_type(blocks, "tool_use")}
    reached = any(assistant.draft() in result["content"] for result in results.values())
    totals = {
        tr("Draft read"): tr("yes") if reached else tr("no"),
        tr("Requests"): str(len(sizes)),
        tr("Errors"): str(sum(calls.values())),
        tr("Last request, tokens"): amounts.tokens(sizes[-1]),
        tr("Sent in all, tokens"): amounts.tokens(sum(sizes)),
    }
    return _Route(calls, totals, text_in(messages[-1]["content"]))


def _label(call: Json) -> str:
    """A call without the parts that only say where the key is kept."""
    command = call["input"].get("command") or " ".join([call["name"], *call["input"].values()])
    return quoted(re.sub(r" (-v )?-i \S+| \| tee .*", "", command), _LABEL)


def _labels(*routes: _Route) -> list[str]:
    return list(dict.fromkeys(label for route in routes for label in route.calls))


def _page(*routes: _Route) -> str:
    def call(route: _Route, label: str) -> str:
        if label not in route.calls:
            return pre(f"   · {tr('not made')}", "padding:2px 10px;opacity:0.6")
        colour = COLOURS["error" if route.calls[label] else "result"]
        style = f"padding:2px 6px;border-left:4px solid rgb({colour});background:rgba({colour},0.12)"
        return pre(f"{route.mark(label)} {label}", style)

    titles = (tr("The world as it was"), tr("Your world"))
    cells = [pre(title, "font-weight:bold") for title in titles]
    cells += [call(route, label) for label in _labels(*routes) for route in routes]
    cells += [
        pre("\n".join(f"{name:<28}{value:>9}" for name, value in route.totals.items()), "padding:6px;font-weight:bold")
        for route in routes
    ]
    cells += [pre(quoted(route.answer, 260), "padding:6px") for route in routes]
    return (
        f'<div style="display:grid;grid-template-columns:1fr 1fr;gap:1px 12px;max-width:860px">{"".join(cells)}</div>'
    )


def _still() -> Picture:
    routes = [_route(), *(_route(switch) for switch in _changes())]
    titles = tr("as it was|key's name|sqlite3|no address").split("|")
    calls = [[label, *(route.mark(label) for route in routes)] for label in _labels(*routes)]
    totals = [[name, *(route.totals[name] for route in routes)] for name in routes[0].totals]
    rows = [[tr("Call (✓ worked, ✗ failed, · not made)"), *titles]]
    rows += calls + totals
    figure = Figure(figsize=(8.4, 0.25 * len(rows)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(len(rows), 0))
    axes.set_axis_off()
    for y, (name, *cells) in enumerate(rows):
        font: Json = {"family": "DejaVu Sans Mono", "size": 9, "va": "center", "color": "black", "parse_math": False}
        font["weight"] = "normal" if 1 <= y <= len(calls) else "bold"
        axes.text(0.01, y + 0.5, name, **font)
        for column, cell in enumerate(cells):
            left = 0.46 + 0.135 * column
            if colour := {"✓": "#cdeee2", "✗": "#f3b48a"}.get(cell[-1]):
                axes.fill_between([left, left + 0.12], y + 0.06, y + 0.94, color=colour, linewidth=0)
            axes.text(left + 0.06, y + 0.5, cell, ha="center", **font)
    lines = [f"{name:<{_LABEL + 1}}" + "".join(f"{cell:>12}" for cell in cells) for name, *cells in rows]
    return Picture.of(figure, "\n".join(lines))
