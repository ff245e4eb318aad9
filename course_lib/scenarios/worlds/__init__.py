from .world import DeskWorld, RepoWorld

__all__ = ["DeskWorld", "RepoWorld"]
