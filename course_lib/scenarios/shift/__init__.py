from .world import Shift

__all__ = ["Shift"]
