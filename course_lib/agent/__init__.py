"""What the lessons build. It knows an `anthropic` client and the table of models, and nothing else of the course."""

from .loop import Agent
from .run import Run
from .tools import Tool, ToolError, tool

__all__ = ["Agent", "Run", "Tool", "ToolError", "tool"]
