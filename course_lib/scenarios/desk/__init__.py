from .world import Desk
from .world import Ticket as Ticket

__all__ = ["Desk"]
