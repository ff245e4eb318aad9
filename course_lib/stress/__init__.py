"""Anyone's agent, run through the faults that real agent loops have. Importing this needs only the standard library."""

from .contract import run_as_command
from .function import stress
from .scorecard import Score, Scorecard

__all__ = ["Score", "Scorecard", "run_as_command", "stress"]
