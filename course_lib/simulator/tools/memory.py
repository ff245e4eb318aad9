"""How the simulated model uses the memory tool: it reads its files before a task, and saves what it is told to."""

import re
from dataclasses import replace

from ...language import patterns
from ..blocks import as_blocks, merged, of_type
from ..built_in import offered
from ..context import Call, Context, Policy, Reply, Turns
from ..wire import Json, digest

_FOLDER = "/memories"
_FILE = re.compile(r"/memories/[^\t\n]*[^/\s]$", re.M)
_NUMBERED_LINE = re.compile(r"^ *\d+\t(.*)", re.M)


def respond(context: Context, policy: Policy) -> Reply:
    """Any task but a thing to remember goes to the policy, with the files' text added to the system prompt."""
    if not offered(context, "memory"):
        return policy(context)
    made = [call for call in Turns(context.turns[context.task_index :]).calls if call.name == "memory"]

    def outcome(call: Call) -> Call | None:
        return next((each for each in made if each.input == call.input), None)

    if not (listing := outcome(_view(_FOLDER))):
        return Reply(calls=[_view(_FOLDER)], thought=context.say("First I will look at my memory."))
    told = re.fullmatch(rf"{patterns(__package__).remember} +([^?]+)", context.task.strip(), re.I)
    if told and not re.search(r"[.!]\s+\S", fact := told.groups()[-1]):
        note = Call(
            "memory", {"command": "create", "path": f"{_FOLDER}/{digest(fact)[:8]}.md", "file_text": fact + "\n"}
        )
        if note.input["path"] not in listing.result:
            if not (saved := outcome(note)):
                return Reply(calls=[note])
            if saved.failed:
                return Reply(context.say("I could not save that: {error}", error=saved.result))
        return Reply(context.say("That is saved in {path}.", path=note.input["path"]))
    views = [] if listing.failed else [*map(_view, _FILE.findall(listing.result))]
    if unread := [view for view in views if not outcome(view)]:
        return Reply(calls=unread)
    texts = [read.result for read in map(outcome, views) if read and not read.failed]
    notes = ["\n".join(_NUMBERED_LINE.findall(text)) or text for text in texts]
    system = [*as_blocks(context.request.get("system")), *({"type": "text", "text": note} for note in notes)]
    return policy(replace(context, request=context.request | {"system": system}, turns=_without_memory(context.turns)))


def _view(path: str) -> Call:
    return Call("memory", {"command": "view", "path": path})


def _without_memory(turns: list[Json]) -> list[Json]:
    ours = {call["id"] for turn in turns for call in of_type(turn["content"], "tool_use") if call["name"] == "memory"}
    kept = [
        turn
        | {"content": [block for block in turn["content"] if block.get("id", block.get("tool_use_id")) not in ours]}
        for turn in turns
    ]
    return merged([turn for turn in kept if any(block["type"] != "thinking" for block in turn["content"])])
