"""Pictures, widgets and pages for the notebooks. Whatever a model or a tool wrote stays text in all of them."""

from .approval import with_approval
from .bill import bill_widget
from .cache import cache_widget, plot_cache
from .expandable_trace import open_trace
from .growth import plot_context, plot_cost
from .layers import plot_facts
from .pages import show_contents, show_cost, show_glossary
from .plots import plot_bars, plot_shares
from .questions import show_question, show_quiz
from .refund_desk import open_ticket, plot_scorecard
from .retry_storms import plot_steps, wall_widget
from .routes import routes_widget
from .spans import plot_spans
from .stepper import step_through
from .trace import flip_through, replay, show
from .tree import plot_timeline, plot_tree
from .trials import plot_trials

__all__ = [
    "bill_widget", "cache_widget", "flip_through", "open_ticket", "open_trace", "plot_bars", "plot_cache",
    "plot_context", "plot_cost", "plot_facts", "plot_scorecard", "plot_shares", "plot_spans", "plot_steps",
    "plot_timeline", "plot_tree", "plot_trials", "replay", "routes_widget", "show", "show_contents", "show_cost",
    "show_glossary", "show_question", "show_quiz", "step_through", "wall_widget", "with_approval",
]  # fmt: skip
