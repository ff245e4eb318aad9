"""What the lessons build: the loop, its tools, guards and hooks, and a hub. Start reading at `Agent._loop`.

Of the course it knows only `tools`, the table of models and `tr`. It writes to the model in English.
"""

from ..tools.tool import ToolError, tool
from .guards import DEFAULT_GUARDS, CircuitBreaker, Growth, Repetition, Tries
from .hooks import Allow, Ask, Deny, PostToolUse, PreToolUse, ToolCall
from .hub import AgentDefinition, task_tool
from .layers import Layer, NoRoom, fit_all
from .loop import Agent
from .run import Outcome, Run, Wall

__all__ = [
    "Agent", "Outcome", "Run", "ToolError", "tool",
    "Layer", "NoRoom", "fit_all",
    "DEFAULT_GUARDS", "CircuitBreaker", "Growth", "Repetition", "Tries", "Wall",
    "Allow", "Ask", "Deny", "PostToolUse", "PreToolUse", "ToolCall",
    "AgentDefinition", "task_tool",
]  # fmt: skip
