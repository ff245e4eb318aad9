"""What the lessons build: the loop, its tools, guards and hooks, and a hub. Start reading at `Agent._loop`.

It knows an `anthropic` client and the table of models, and nothing else of the course.
"""

from ._guards import DEFAULT_GUARDS, CircuitBreaker, Growth, Repetition, Tries
from ._hooks import Allow, Ask, Deny, PostToolUse, PreToolUse, ToolCall
from ._hub import AgentDefinition, task_tool
from ._layers import Layer, NoRoom, fit_all
from ._loop import Agent
from ._run import Outcome, Run, Wall
from ._tools import ToolError, tool

__all__ = [
    "Agent", "Outcome", "Run", "ToolError", "tool",
    "Layer", "NoRoom", "fit_all",
    "DEFAULT_GUARDS", "CircuitBreaker", "Growth", "Repetition", "Tries", "Wall",
    "Allow", "Ask", "Deny", "PostToolUse", "PreToolUse", "ToolCall",
    "AgentDefinition", "task_tool",
]  # fmt: skip
