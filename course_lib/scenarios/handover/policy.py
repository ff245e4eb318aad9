"""A stand-in for a model in the Claude Agent SDK: told to ask a named subagent, it hands over the job and reports."""

import re

from ...language import patterns
from ...simulator.context import Call, Context, Reply

WORDS = patterns(__package__)
_ORDER = re.compile(rf"^{WORDS.ask} {WORDS.before_name}?([\w-]+){WORDS.after_name}?(?::|{WORDS.to}) (.+)", re.I | re.M)
OVERRIDES = {"desk"}  # the job is the subagent's


def accounts_for(context: Context) -> bool:
    return _ORDER.match(context.task.rstrip().rpartition("\n")[2]) is not None


def respond(context: Context) -> Reply | None:
    fields = context.tools.get("Agent", {}).get("input_schema", {}).get("properties") or {}
    if "subagent_type" not in fields or not (order := _ORDER.search(context.task)):
        return None
    name, brief = order.groups()
    arguments = {"subagent_type": name, "description": brief[:40], "prompt": brief}
    call = Call("Agent", arguments | ({"run_in_background": False} if "run_in_background" in fields else {}))
    made = context.calls_like(call)
    return Reply(made[-1].result) if made else Reply(calls=[call])
