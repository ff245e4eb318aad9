from .world import Archive

__all__ = ["Archive"]
