from .world import Journal, Post, Power, PowerCut

__all__ = ["Journal", "Post", "Power", "PowerCut"]
