from .world import Export, Till

__all__ = ["Export", "Till"]
