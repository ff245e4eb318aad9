"""What lessons 07 to 10 plug into an agent: layers that choose what goes into a call, and a history in a file."""

from .context_editing import Clear, Compact, Trim
from .conversation import Conversation, ConversationError
from .long_term import Memory
from .scratchpad import Scratchpad
from .skills import Skills

__all__ = ["Clear", "Compact", "Conversation", "ConversationError", "Memory", "Scratchpad", "Skills", "Trim"]
