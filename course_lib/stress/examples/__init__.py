"""Agents to try `course stress` on. Each module is a command, and its `my_agent` also fits `stress()`."""
