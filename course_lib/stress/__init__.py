"""Anyone's agent, run through the faults that real agent loops have. Importing this needs only the standard library."""

from ._contract import run_as_command
from ._function import stress

__all__ = ["run_as_command", "stress"]
