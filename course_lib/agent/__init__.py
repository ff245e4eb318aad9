"""What the lessons build: the loop, its tools, guards and hooks, and a hub. Start reading at `Agent._loop`.

It knows an `anthropic` client, `course_lib.tools` and the table of models, and nothing else of the course.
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
