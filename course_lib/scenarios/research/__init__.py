from .world import Papers

__all__ = ["Papers"]
