"""A stand-in for a model that tries the suspects one by one.

It tries the first suspect of which the request says nothing, so it repeats whatever it has forgotten.
"""

import re

from ...language import patterns
from ...simulator.blocks import text_in
from ...simulator.context import Context, Reply
from ..reading import call_to, mentions, quoted, went_wrong
from ..wording import all_known

WORDS = patterns(__package__)


def accounts_for(context: Context) -> bool:
    """A question about the cause or an order to find it, and then the list."""
    opening, rest = re.split(WORDS.suspects, context.task, maxsplit=1, flags=re.I)
    return all_known(opening, WORDS.known) and not re.match(r"[^.\n]*\. *\w", rest)


def respond(context: Context) -> Reply | None:
    task = text_in(context.turns[context.task_index]["content"][:1])
    listed = re.search(rf"{WORDS.suspects}[^:\n]*:([^.\n]+)", task, re.I)
    if "try_without" not in context.tools or not listed:
        return None
    trials = [call for call in context.calls if call.name == "try_without" and call.result.strip()]
    if trials and went_wrong(trials[-1]):
        return Reply(context.say("The trial failed: ") + quoted(trials[-1].result))
    outcomes = [(str(call.input.get("suspect")), call.result.splitlines()[0]) for call in trials]
    noted = [" ".join(map(str, call.input.values())) for call in context.calls if call.name != "try_without"]
    written = "\n".join([context.system, *context.texts("user")]).replace(task, "").splitlines()
    lines = [*written, *noted, *map(" ".join, outcomes)]
    pad = next((tool for name, tool in context.tools.items() if mentions(name, WORDS.notebook)), None)
    for suspect in filter(None, map(str.strip, re.split(rf",|\b{WORDS.joined}\b", listed[1]))):
        known = "\n".join(line for line in lines if mentions(line, re.escape(suspect)))
        if mentions(known, WORDS.confirmed):
            return Reply(context.say("The cause: {suspect}.", suspect=suspect))
        if not mentions(known, WORDS.ruled_out):
            notes = [call_to(pad, *outcome) for outcome in outcomes[-1:] if pad]
            return Reply(calls=[*notes, call_to(context.tools["try_without"], suspect)])
    return Reply(context.say("Every suspect is ruled out."))
