from .world import Outage

__all__ = ["Outage"]
