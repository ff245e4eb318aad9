"""Pictures, widgets and pages for the notebooks. Whatever a model or a tool wrote stays text in all of them."""

from ._approval import with_approval
from ._bill import bill_widget
from ._cache import cache_widget, plot_cache
from ._growth import plot_context, plot_cost
from ._layers import plot_facts
from ._pages import show_contents, show_cost, show_glossary
from ._plots import plot_bars, plot_shares
from ._refund_desk import open_ticket, plot_scorecard
from ._routes import routes_widget
from ._stepper import step_through
from ._storms import plot_steps, wall_widget
from ._trace import flip_through, replay, show
from ._tree import plot_timeline, plot_tree
from ._trials import plot_trials
from ._unfold import open_trace

__all__ = [
    "bill_widget", "cache_widget", "flip_through", "open_ticket", "open_trace", "plot_bars", "plot_cache",
    "plot_context", "plot_cost", "plot_facts", "plot_scorecard", "plot_shares", "plot_steps", "plot_timeline",
    "plot_tree", "plot_trials", "replay", "routes_widget", "show", "show_contents", "show_cost", "show_glossary",
    "step_through", "wall_widget", "with_approval",
]  # fmt: skip
