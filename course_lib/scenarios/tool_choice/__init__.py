from .world import DESCRIPTIONS, pick

__all__ = ["DESCRIPTIONS", "pick"]
