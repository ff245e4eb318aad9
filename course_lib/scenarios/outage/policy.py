"""A stand-in for a model that keeps trying.

The habit is staged: it takes a time-out for a passing fault, however many it has seen.
"""

import re

from ...simulator.context import Call, Context, Reply
from ..blog.policy import accounts_for as accounts_for
from .world import TIMED_OUT

OVERRIDES = {"blog"}  # which gives up at a time-out


def respond(context: Context) -> Reply | None:
    if "shell" not in context.tools:
        return None
    logins = [call for call in context.calls if str(call.input.get("command")).startswith("ssh ")]
    if not logins or TIMED_OUT not in logins[-1].result:
        return None
    if context.calls[-1] is logins[-1] and (check := re.search(r"curl \S+", logins[-1].result)):
        said = context.say("Let me see whether the site is up.")
        return Reply(said, [Call("shell", {"command": check[0]})])
    said = context.say("A time-out usually passes. Trying again.")
    return Reply(said, [Call("shell", logins[-1].input)])
