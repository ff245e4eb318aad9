"""The model half of the simulator: the world that takes a request answers it, and the general policy the rest."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ..simulator import general
from ..simulator.context import Context, Reply
from ..simulator.schema import fits
from .history import recall, summary
from .policies import among
from .project import policy as memory

_FOLDERS = [path.parent.name for path in Path(__file__).parent.glob("*/policy.py")]
_MODULES = {name: import_module(f".{name}.policy", __package__) for name in _FOLDERS}
POLICIES = {name: module for name, module in _MODULES.items() if hasattr(module, "respond")}


def in_a_world(context: Context, policies: Mapping[str, ModuleType] = POLICIES) -> Reply | None:
    """Every world is asked. If several answer and none overrides the rest, none has understood the request."""
    replies: dict[str, Reply] = {name: reply for name, policy in policies.items() if (reply := policy.respond(context))}
    taken = {name for name in replies if policies[name].accounts_for(context)}
    left = taken - {other for name in taken for other in getattr(policies[name], "OVERRIDES", ())}
    return _in_shape(replies[left.pop()], context) if len(left) == 1 else None


def _from_what_is_known(context: Context) -> Reply | None:
    """From memory or the history, unless another tool is there for the job."""
    reply = _in_shape(memory.answer(context) or recall.respond(context), context)
    others = [tool for tool in context.tools.values() if not (memory.is_memory(tool) or recall.is_pager(tool))]
    if reply and others:
        tried = general.respond(replace(context, request=context.request | {"tools": others, "tool_choice": None}))
        ignorant = reply == recall.unknown(context)
        if ignorant or "COURSE_BACKEND" not in tried.text or " → " in tried.text:  # every decline names the setting
            return None
    return reply


def _in_shape(reply: Reply | None, context: Context) -> Reply | None:
    """Prose is no answer to a request for a typed one."""
    if reply is None or context.schema is None or reply.calls:
        return reply
    return reply if reply.data and fits(reply.data, context.schema) else None


respond = among(summary.respond, in_a_world, _from_what_is_known, general.respond)
