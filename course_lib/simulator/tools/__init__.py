"""The two built-in tools that the simulated model uses: a web search over a few pages of its own, and memory."""

from ..built_in import BuiltInContext
from ..context import Context, Policy, Reply
from . import memory, web_search


def with_built_in_tools(policy: Policy) -> Policy:
    def respond(context: Context) -> Reply:
        if not isinstance(context, BuiltInContext):
            return policy(context)
        return memory.respond(context, lambda rest: web_search.respond(rest, policy))

    return respond
