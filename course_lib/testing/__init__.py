"""Models for tests: real SDK clients that follow a script or play a recording."""

from .client import ScriptError
from .replay import replayed
from .script import call, error, reply, scripted

__all__ = ["ScriptError", "call", "error", "replayed", "reply", "scripted"]
