from .world import notes, system_prompt, tool_definitions

__all__ = ["notes", "system_prompt", "tool_definitions"]
