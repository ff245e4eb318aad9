"""A stand-in for a model in the Claude Agent SDK: told to ask a named subagent, it hands over the job and reports."""

import re

from ..simulator.context import Call, Context, Reply

_ORDER = re.compile(r"^(?:ask|tell|поручи|попроси) (?:the |агент[ау] )?([\w-]+)(?: agent)?(?::| to) (.+)", re.I | re.M)


def respond(context: Context) -> Reply | None:
    fields = context.tools.get("Agent", {}).get("input_schema", {}).get("properties") or {}
    if "subagent_type" not in fields or not (order := _ORDER.search(context.task)):
        return None
    name, brief = order.groups()
    arguments = {"subagent_type": name, "description": brief[:40], "prompt": brief}
    call = Call("Agent", arguments | ({"run_in_background": False} if "run_in_background" in fields else {}))
    made = context.calls_like(call)
    return Reply(made[-1].result) if made else Reply(calls=[call])
