"""What the prompt cache did in a run, and a widget that tries one change to a request against it."""

from itertools import accumulate

import ipywidgets as widgets
from matplotlib.figure import Figure

from ..backends.recording import Recording
from ..language import tr
from ..ledger import prices_of
from ..models import model_id, prompt_tokens
from ..scenarios import assistant
from ..scenarios.archive import Archive
from ..simulator.api import Simulator
from ..simulator.context import Reply
from ..simulator.usage import CLOSING, Meter
from ..simulator.wire import MESSAGES, Json
from ..tokens import count_tokens
from . import amounts
from .growth import frame
from .markup import pre
from .pager import live_page, show_widget
from .png import Picture

_FIELDS = ("cache_read_input_tokens", "cache_creation_input_tokens", "input_tokens")
_FILLS = (("#e4e4e4", ""), ("#f5cf7a", "////"), ("#00456e", ""))
_SHADES = "░▒█"
_TOKENS_IN_A_CHARACTER = 500


def _fates() -> list[str]:
    return [tr("read"), tr("written"), tr("uncached")]


def plot_cache(recording: Recording) -> Picture:
    """Each request, stacked by what was read from the cache, written to it, and neither."""
    usages = [each.response["usage"] for each in recording.exchanges if each.response.get("usage")]
    figure, axes = frame(tr("Tokens in the request"))
    sent, floor, lines = sum(map(prompt_tokens, usages)), [0] * len(usages), []
    for field, fate, (colour, hatch) in zip(_FIELDS, _fates(), _FILLS, strict=True):
        sizes = [usage.get(field) or 0 for usage in usages]
        lines.append(f"{fate}: {amounts.tokens(sum(sizes))} ({sum(sizes) / (sent or 1):.0%})")
        steps = range(1, len(usages) + 1)
        axes.bar(steps, sizes, bottom=floor, label=lines[-1], fc=colour, hatch=hatch, ec="#555555", lw=0.4)
        floor = [low + size for low, size in zip(floor, sizes, strict=True)]
    axes.set(xlim=(0.4, len(usages) + 0.6), ylim=(0, max([*floor, 1]) * 1.05))
    axes.yaxis.set_major_formatter(lambda value, position: amounts.tokens(value))
    figure.legend(loc="outside upper center", ncols=3, frameon=False, handleheight=1.5)
    return Picture.of(figure, "; ".join(lines))


def cache_widget() -> None:
    """Two steps of a simulated conversation. The reader sets what differs in the second, and the breakpoints."""
    picture = _still()
    show_widget(build(), picture)


def build() -> widgets.VBox:
    change = widgets.Dropdown(
        options=[(label, name) for name, label in _changes().items()],
        description=tr("In the second request"),
        style={"description_width": "170px"},
        layout={"width": "560px"},
    )
    places = {
        "tools": tr("Breakpoint after the tools"),
        "system": tr("Breakpoint after the system prompt"),
        "end": tr("Breakpoint at the end"),
    }
    boxes = {place: widgets.Checkbox(place == "end", description=text, indent=False) for place, text in places.items()}
    controls = [change, *boxes.values()]

    def draw() -> str:
        return pre(_statement(change.value, {place for place in boxes if boxes[place].value}), "font-size:13px")

    return widgets.VBox([*controls, live_page(controls, draw)])


def _changes() -> dict[str, str]:
    return {
        "nothing": tr("only new messages"),
        "message": tr("an old message is edited"),
        "system": tr("the system prompt is edited"),
        "tools": tr("two tools swap places"),
        "model": tr("another model"),
    }


def _request(change: str, marked: set[str], turns: int) -> Json:
    tools = assistant.tool_definitions()
    system: Json = {"type": "text", "text": assistant.system_prompt() + "!" * (change == "system")}
    if change == "tools":
        tools[-2:] = tools[-1], tools[-2]
    old, new = (Archive(1, log_lines=lines).read_ticket(501) for lines in (200, 60))
    texts = [old + "!" * (change == "message"), "OK", new][:turns]
    request: Json = {
        "model": model_id("strongest" if change == "model" else "balanced"),
        "max_tokens": 9,
        "tools": tools,
        "system": [system],
        "messages": [{"role": ("user", "assistant")[i % 2], "content": text} for i, text in enumerate(texts)],
    }
    for place in marked:
        {"tools": tools[-1], "system": system, "end": request}[place]["cache_control"] = {"type": "ephemeral"}
    return request


def _second_step(change: str, marked: set[str]) -> tuple[Json, Json]:
    """The second request, and the input side of its usage."""
    api, request = Simulator(lambda context: Reply("OK"), count_tokens), _request(change, marked, 3)
    api.answer(MESSAGES, _request("nothing", marked, 1), {})
    return request, api.answer(MESSAGES, request, {}).body["usage"] | {"output_tokens": 0}


def _price(request: Json, usage: Json) -> str:
    """As a share of the price without the cache."""
    model = prices_of(request["model"])
    return f"{model.cost(usage) / model.cost({'input_tokens': prompt_tokens(usage)}):.0%}"


def _statement(change: str, marked: set[str]) -> str:
    request, usage = _second_step(change, marked)
    prefixes = {
        tr("tools"): {"system": [], "messages": []},
        tr("system prompt"): {"messages": []},
        tr("old messages"): {"messages": request["messages"][:1]},
        tr("new messages"): {},
    }
    meter, start, lines = Meter(count_tokens, prices_of(request["model"])), 0, []
    borders = list(accumulate(usage[field] for field in _FIELDS))
    for name, cut in prefixes.items():
        end = meter.prompt(request | cut) - CLOSING
        fate = sum(end > border for border in borders)
        bar = _SHADES[fate] * round((end - start) / _TOKENS_IN_A_CHARACTER)
        lines.append(f"{name:<17}{amounts.tokens(end - start):>7}  {_fates()[fate]:<10} {bar}")
        start = end
    price = _price(request, usage)
    total = tr("Sending it costs {price} of the price without the cache.", price=price)
    return "\n".join([*lines, "", total])


def _still() -> Picture:
    figure = Figure(figsize=(8.4, 3.2), layout="constrained")
    panels = {tr("One breakpoint, at the end"): {"end"}, tr("Also after tools and system"): {"tools", "system", "end"}}
    lines = []
    for axes, (title, marked) in zip(figure.subplots(1, 2, sharey=True), panels.items(), strict=True):
        steps = [_second_step(change, marked) for change in _changes()]
        read, written = ([usage[field] for _, usage in steps] for field in _FIELDS[:2])
        labels, prices = list(_changes().values()), [_price(*step) for step in steps]
        for sizes, left, fate, (colour, hatch) in zip((read, written), (0, read), _fates(), _FILLS, strict=False):
            bars = axes.barh(labels, sizes, left=left, fc=colour, hatch=hatch, ec="#555555", label=fate)
        axes.bar_label(bars, prices, padding=3)
        axes.set(xticks=[], xlim=(0, prompt_tokens(steps[0][1]) * 1.25), ylim=(len(labels) - 0.4, -0.6))
        axes.set_title(title, size=10)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
        lines += [
            " ".join(title.split()),
            *(f"  {label}: {price}" for label, price in zip(labels, prices, strict=True)),
        ]
    note = tr("The second request. Without the cache it costs 100%")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False, title=note)
    return Picture.of(figure, "\n".join([note, *lines]))
