"""The model half of the simulator: finds the world that takes a request."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ..simulator.context import Context, Reply
from .history import recall, summary
from .policies import among
from .project.policy import answer as answer_from_memory

_FOUND = (
    import_module(f".{path.parent.name}.policy", __package__) for path in Path(__file__).parent.glob("*/policy.py")
)
POLICIES = {module.__name__.split(".")[-2]: module for module in _FOUND if hasattr(module, "respond")}


def in_a_world(context: Context, policies: Mapping[str, ModuleType] = POLICIES) -> Reply | None:
    """Every world is asked. If several take the request and none overrides the rest, none has understood it."""
    replies: dict[str, Reply] = {name: reply for name, policy in policies.items() if (reply := policy.respond(context))}
    left = replies.keys() - {other for name in replies for other in getattr(policies[name], "OVERRIDES", ())}
    return replies[left.pop()] if len(left) == 1 else None


respond = among(summary.respond, in_a_world, answer_from_memory, recall.respond)
