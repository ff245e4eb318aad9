"""The web server of lesson 06: a blog whose draft lies behind a secret store, SSH, Docker and SQLite."""

from .loop import attempt
from .names import Names
from .world import Blog, CommandFailed

__all__ = ["Blog", "CommandFailed", "Names", "attempt"]
