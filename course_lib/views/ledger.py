"""Views of any recorded run: its context, its cost and its trace; and a bill for a run not yet made."""

from .bill import bill_widget
from .growth import plot_context, plot_cost
from .unfold import open_trace

__all__ = ["bill_widget", "open_trace", "plot_context", "plot_cost"]
