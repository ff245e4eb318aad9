"""The bookshop's payment logs, and a stand-in for a model that combs them for failed payments.

Two habits are staged. It goes on from the last day that it can see and never turns back, so what leaves the request
leaves the answer. And it takes notes whenever it is offered a place for them.
"""

import random
import re

from ..simulator.blocks import of_type, text_in
from ..simulator.context import Call, Context, Reply
from ..simulator.wire import Json
from ._pairs import either
from ._reading import call_to, mentions, properties, quoted, went_wrong

__all__ = ["PaymentLogs"]

_FAILED = re.compile(r"(?:day|день) (\d+), (?:order|заказ) (\d+): (?:FAILED|ОТКАЗ)")
_HEADLINE = re.compile(r"(?:Day|День) (\d+): (?:failed payments|отказов): (\d+)")
_PAYMENTS = 16


class PaymentLogs:
    def __init__(self, failed: dict[int, int] | None = None, days: int = 12) -> None:
        """`failed` maps a day to the order whose payment failed on it."""
        self.failed = {2: 4817, 6: 5290, 12: 7342} if failed is None else failed
        self.days = days

    def read_log(self, day: int) -> str:
        """Read the payment log of one day. Returns a headline, and then a line for each payment."""
        if not 1 <= day <= self.days:
            raise LookupError(
                either(f"There are logs for days 1 to {self.days}.", f"Есть журналы за дни 1–{self.days}.")
            )
        seeded = random.Random(day)
        orders = [(number, either("paid", "оплачен")) for number in seeded.sample(range(1000, 4000), _PAYMENTS)]
        if day in self.failed:
            orders[seeded.randrange(_PAYMENTS)] = (self.failed[day], either("FAILED", "ОТКАЗ"))
        lines = [
            f"{either('day', 'день')} {day}, {either('order', 'заказ')} {number}: {state}" for number, state in orders
        ]
        return "\n".join([self.headline(day), *lines])

    def headline(self, day: int) -> str:
        count = int(day in self.failed)
        return either(f"Day {day}: failed payments: {count}", f"День {day}: отказов: {count}")

    def schemas(self) -> list[Json]:
        arguments = {"type": "object", "properties": {"day": {"type": "integer"}}, "required": ["day"]}
        description = either("Read the payment log of one day.", "Читает журнал платежей за один день.")
        return [{"name": "read_log", "description": description, "input_schema": arguments}]


def respond(context: Context) -> Reply | None:
    reader = next((t for t in context.tools.values() if "day" in properties(t.get("input_schema"))), None)
    task = text_in(context.turns[context.task_index]["content"][:1])
    if not reader or not mentions(reader["name"], "log") or not mentions(task, "pay|log|fail|плат|оплат|журнал|отказ"):
        return None
    say, days = context.say, _days(task)
    if not days:
        return Reply(say("Which days should I read?", "За какие дни читать журналы?"))
    reads = [call for call in context.calls if call.name == reader["name"] and call.result.strip()]
    if reads and went_wrong(reads[-1]):
        return Reply(say("I could not read on: ", "Дальше прочитать не удалось: ") + quoted(reads[-1].result))
    seen = "\n".join([context.system, *context.texts("user"), *(f"{c.input}\n{c.result}" for c in context.calls)])
    counts = {int(day): int(count) for day, count in _HEADLINE.findall(seen)}
    failures = {int(found[1]): found for found in _FAILED.finditer(seen)}
    read = [day for day in days if day in counts or any(call.input.get("day") == day for call in reads)]
    if ahead := [day for day in days if day > max(read, default=-1)]:
        arguments: Json = {"day": ahead[0]}
        if "notes" in properties(reader.get("input_schema")):
            arguments["notes"] = "; ".join(failures[day][0] for day in sorted(failures))
        thought = say(f"Day {ahead[0]} is next.", f"Теперь день {ahead[0]}.")
        return Reply(calls=[*_notes(context, reader), Call(reader["name"], arguments)], thought=thought)
    unknown = say("order unknown", "заказ неизвестен")
    found = [
        f"{say('day', 'день')} {day}, "
        + (f"{say('order', 'заказ')} {failures[day][2]}" if day in failures else unknown)
        for day in days
        if day in failures or counts.get(day)
    ]
    return Reply(say("Failed payments: ", "Не прошли платежи: ") + ("; ".join(found) or say("none", "таких нет")) + ".")


def _days(task: str) -> list[int]:
    wanted, *unwanted = re.split(r"\b(?:except|but not|not|skip|кроме|без|но не|пропусти)\b(?=\D{0,12}\d)", task)
    return sorted(_numbers(wanted) - _numbers(" ".join(unwanted)))


def _numbers(text: str) -> set[int]:
    spans = re.findall(r"\b(\d{1,3})\s*(?:-|–|to|through|по|до)\s*(?:day )?(\d{1,3})\b", text)
    spans += re.findall(r"between (?:days? )?(\d{1,3}) and (\d{1,3})\b", text)
    spans += [("1", count) for count in re.findall(r"\b(\d{1,3}) (?:days|дней|дня)", text) if not spans]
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
        call_to(pad, *[f"{context.say('day', 'день')} {found[1]}"] * by_topic, found[0])
        for found in _FAILED.finditer(newest)
    ]
