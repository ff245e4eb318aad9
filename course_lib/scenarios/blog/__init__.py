from .loop import attempt
from .names import Names
from .world import Blog, CommandFailed

__all__ = ["Blog", "CommandFailed", "Names", "attempt"]
