"""A widget that turns steps, result size, model and cache into a bill."""

import ipywidgets as widgets

from ..language import tr
from ..ledger import forecast, prices_of
from ..models import model_id, prompt_tokens, table
from . import amounts
from .growth import draw_bills, frame
from .markup import pre
from .pager import live_page, show_widget
from .png import Picture

_STEPS, _RESULT, _ROLE = 100, 5000, "balanced"
_BAR = 40  # characters


def bill_widget(*, rent: int = 20_000, output: int = 200) -> None:
    """`rent` is the size of the first request, and `output` the size of each reply, in tokens."""
    picture = _still(rent, output)
    show_widget(build(rent, output), picture)


def build(rent: int, output: int) -> widgets.VBox:
    wide = {"style": {"description_width": "170px"}, "layout": {"width": "560px"}}
    controls = [
        widgets.IntSlider(_STEPS, min=5, max=200, step=5, description=tr("Steps"), **wide),
        widgets.IntSlider(_RESULT, min=0, max=20_000, step=100, description=tr("Tokens in a result"), **wide),
        widgets.Dropdown(options=list(table().roles), value=_ROLE, description=tr("Model"), **wide),
        widgets.Checkbox(False, description=tr("Prompt cache"), **wide),
    ]

    def draw() -> str:
        steps, result, role, cache = (control.value for control in controls)
        return pre(_statement(steps, result, role, cache, rent, output), "font-size:13px")

    return widgets.VBox([*controls, live_page(controls, draw)])


def _statement(steps: int, result: int, role: str, cache: bool, rent: int, output: int) -> str:
    model = prices_of(model_id(role))
    usages = forecast(steps, result, rent=rent, output=output, role=role, cache=cache)
    usages = [usage for usage in usages if prompt_tokens(usage) <= model.window]
    sizes, costs = [prompt_tokens(usage) for usage in usages], [model.cost(usage) for usage in usages]
    totals = {
        tr("First request, tokens"): amounts.tokens(rent),
        tr("Last request, tokens"): amounts.tokens(max(sizes, default=0)),
        tr("Sent in all, tokens"): amounts.tokens(sum(sizes)),
        tr("The bill"): amounts.dollars(sum(costs)),
    }
    lines = [f"{name:<26}{value:>12}" for name, value in totals.items()] + [""]
    stride = -(-len(costs) // 5) or 1
    for start in range(0, len(costs), stride):
        part = costs[start : start + stride]
        span = f"{tr('steps')} {start + 1}–{start + len(part)}"
        lines.append(f"{span:<26}{amounts.dollars(sum(part)):>12} {'█' * round(_BAR * sum(part) / (sum(costs) or 1))}")
    if (stop := len(usages) + 1) <= steps:
        window = amounts.tokens(model.window)
        lines.append(
            tr(
                "\nRequest {stop} does not fit the window of {window} tokens: the run and the bill stop there.",
                stop=stop,
                window=window,
            )
        )
    return "\n".join(lines)


def _still(rent: int, output: int) -> Picture:
    model = prices_of(model_id(_ROLE))
    figure, axes = frame(tr("Dollars so far"))
    curves = {
        name: [
            model.cost(each) for each in forecast(_STEPS, _RESULT, rent=rent, output=output, role=_ROLE, cache=cache)
        ]
        for name, cache in ((tr("without the cache"), False), (tr("with the cache"), True))
    }
    first, result = amounts.tokens(rent), amounts.tokens(_RESULT)
    title = tr(
        "Tokens in the first request: {first}, in each result: {result}. Model: {role}",
        first=first,
        result=result,
        role=_ROLE,
    )
    axes.set_title(title, size=11)
    lines = [title, *draw_bills(axes, curves), _statement(_STEPS, _RESULT, _ROLE, False, rent, output)]
    return Picture.of(figure, "\n".join(lines))
