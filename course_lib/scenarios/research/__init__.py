"""The world of lessons 15 and 16: invented papers on AI in the creative industries, and the agents that survey them."""

from ._world import Papers

__all__ = ["Papers"]
