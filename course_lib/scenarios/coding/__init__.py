from .world import write_bookshop

__all__ = ["write_bookshop"]
