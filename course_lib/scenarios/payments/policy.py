"""A stand-in for a model that combs the logs for failed payments.

Two habits are staged. It goes on from the last day that it can see and never turns back, so what leaves the request
leaves the answer. And it takes notes whenever it is offered a place for them.
"""

import re

from ...language import patterns
from ...simulator.blocks import of_type, text_in
from ...simulator.context import Call, Context, Reply
from ...simulator.wire import Json
from ..reading import call_to, mentions, properties, quoted, went_wrong
from ..wording import all_known, outright

WORDS = patterns(__package__)


_FAILED = re.compile(rf"{WORDS.day} (\d+), {WORDS.order} (\d+): {WORDS.failed}")
_HEADLINE = re.compile(rf"{WORDS.title} (\d+): {WORDS.count}: (\d+)")
_N = r"(\d{1,3})"
OVERRIDES = {"desk"}


def accounts_for(context: Context) -> bool:
    task = context.instruction.partition("\n")[0]  # notes may follow
    rest, failures = re.subn(rf"\b{WORDS.failure}", "", task, flags=re.I)
    rest = re.sub(rf"(?<=\d)(\D*)\b{WORDS.but}\b(?=\D{{0,12}}\d)", r"\1", rest)
    open_ended = mentions(rest, WORDS.since) and len(re.findall(r"\d+", rest)) < 2
    if open_ended or re.search(r"\d{4}", rest):  # an order's number
        return False
    wanted = failures or (mentions(rest, WORDS.going_through) and outright(rest))
    return bool(wanted) and all_known(re.sub("[-–]", " ", rest), WORDS.known)


def respond(context: Context) -> Reply | None:
    reader = next((t for t in context.tools.values() if "day" in properties(t.get("input_schema"))), None)
    task = text_in(context.turns[context.task_index]["content"][:1])
    if not reader or not mentions(reader["name"], "log") or not mentions(task, WORDS.task):
        return None
    say, days = context.say, _days(task)
    if not days:
        return Reply(say("Which days should I read?"))
    reads = [call for call in context.calls if call.name == reader["name"] and call.result.strip()]
    if reads and went_wrong(reads[-1]):
        return Reply(say("I could not read on: ") + quoted(reads[-1].result))
    seen = "\n".join([context.system, *context.texts("user"), *(f"{c.input}\n{c.result}" for c in context.calls)])
    counts = {int(day): int(count) for day, count in _HEADLINE.findall(seen)}
    failures = {int(found[1]): found for found in _FAILED.finditer(seen)}
    read = [day for day in days if day in counts or any(call.input.get("day") == day for call in reads)]
    if ahead := [day for day in days if day > max(read, default=-1)]:
        arguments: Json = {"day": ahead[0]}
        if "notes" in properties(reader.get("input_schema")):
            arguments["notes"] = "; ".join(failures[day][0] for day in sorted(failures))
        thought = say("Day {ahead} is next.", ahead=ahead[0])
        return Reply(calls=[*_notes(context, reader), Call(reader["name"], arguments)], thought=thought)
    unknown = say("order unknown")
    found = [
        f"{say('day')} {day}, " + (f"{say('order')} {failures[day][2]}" if day in failures else unknown)
        for day in days
        if day in failures or counts.get(day)
    ]
    return Reply(say("Failed payments: ") + ("; ".join(found) or say("none")) + ".")


def _days(task: str) -> list[int]:
    wanted, *unwanted = re.split(rf"\b{WORDS.but}\b(?=\D{{0,12}}\d)", task)
    return sorted(_numbers(wanted) - _numbers(" ".join(unwanted)))


def _numbers(text: str) -> set[int]:
    spans = re.findall(rf"\b{_N}\s*(?:-|–|{WORDS.through})\s*(?:{WORDS.day} )?{_N}\b", text)
    spans += re.findall(rf"{WORDS.between}{_N} {WORDS.joined} {_N}\b", text)
    spans += [("1", count) for count in re.findall(rf"\b{_N} {WORDS.days}", text) if not spans]
    single = {int(number) for number in re.findall(r"\b\d{1,3}\b", text)}
    return single.union(*(range(int(first), int(last) + 1) for first, last in spans))


def _notes(context: Context, reader: Json) -> list[Call]:
    """A note for each failure in the newest results."""
    pad = next(
        (tool for name, tool in context.tools.items() if tool != reader and mentions(name, "note|scratch|pad")), None
    )
    if not pad:
        return []
    newest = "\n".join(text_in(block.get("content")) for block in of_type(context.turns[-1]["content"], "tool_result"))
    by_topic = len(properties(pad.get("input_schema"))) > 1
    return [
        call_to(pad, *[f"{context.say('day')} {found[1]}"] * by_topic, found[0]) for found in _FAILED.finditer(newest)
    ]
