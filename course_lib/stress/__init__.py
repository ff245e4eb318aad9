"""Anyone's agent, run through the faults that real agent loops have. Importing this needs only the standard library."""

from .contract import run_as_command
from .in_process import stress

__all__ = ["run_as_command", "stress"]
