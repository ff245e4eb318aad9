"""The web server of lesson 06: a blog whose draft lies behind a secret store, SSH, Docker and SQLite."""

from ._loop import attempt
from ._names import Names
from ._world import Blog, CommandFailed

__all__ = ["Blog", "CommandFailed", "Names", "attempt"]
