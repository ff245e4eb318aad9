from .world import Shop

__all__ = ["Shop"]
