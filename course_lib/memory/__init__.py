"""What lessons 07 to 10 plug into an agent: layers that choose what goes into a call, and a history in a file."""

from ._context import Clear, Compact, Trim
from ._conversation import Conversation, ConversationError
from ._long_term import Memory
from ._scratchpad import Scratchpad
from ._skills import Skills

__all__ = ["Clear", "Compact", "Conversation", "ConversationError", "Memory", "Scratchpad", "Skills", "Trim"]
