from .world import FlakyTest

__all__ = ["FlakyTest"]
