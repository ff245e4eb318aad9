"""Pictures, widgets and pages for the notebooks. Whatever a model or a tool wrote stays text in all of them."""

from .approval import with_approval
from .layers import plot_facts
from .pages import show_contents, show_cost, show_glossary
from .plots import plot_bars, plot_shares
from .stepper import step_through
from .trace import flip_through, replay, show

__all__ = [
    "flip_through", "plot_bars", "plot_facts", "plot_shares", "replay", "show",
    "show_contents", "show_cost", "show_glossary", "step_through",
    "with_approval",
]  # fmt: skip
