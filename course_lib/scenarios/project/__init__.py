from .world import Project

__all__ = ["Project"]
