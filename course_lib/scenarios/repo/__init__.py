from .world import Repo

__all__ = ["Repo"]
