"""Checks for lesson 07, messages and scratchpad. The stage of `my_agent` is in clearing.py."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..language import tr
from ..models import model_id
from ..scenarios import _summary as summary
from ..scenarios import payments
from ..scenarios._choosing import among
from ..scenarios.payments import PaymentLogs
from ..simulator.api import Simulator
from ..simulator.blocks import merged, of_type, text_in
from ..simulator.wire import MESSAGES, Json
from ..transcript import plain
from .bench import Bench, Case, shown
from .session import Session


def _exchange(arguments: Json, content: Any, call_id: str = "toolu_a") -> list[Json]:
    return [
        {"role": "assistant", "content": [{"type": "tool_use", "id": call_id, "name": "look", "input": arguments}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call_id, "content": content}]},
    ]


def _places(fact: str) -> list[tuple[str, str, bool, list[Json]]]:
    """For each place: the mistake of misjudging it, its name, whether it counts, and messages with the fact there."""
    said = f"{tr('Order')} {fact}."
    text, other = {"type": "text", "text": said}, {"type": "text", "text": "OK."}
    thought = {"type": "thinking", "thinking": said, "signature": "s"}
    return [
        ("ignores-text", tr("a message that is a string"), True, [{"role": "user", "content": said}]),
        ("ignores-text", tr("a text block"), True, [{"role": "assistant", "content": [other, text]}]),
        ("ignores-results", tr("a tool result"), True, _exchange({}, said)),
        ("ignores-results", tr("a result made of blocks"), True, _exchange({}, [other, text])),
        ("ignores-calls", tr("a call's argument"), True, _exchange({"q": said}, "OK.")),
        ("ignores-calls", tr("a numeric argument"), True, _exchange({"n": int(fact)}, "OK.")),
        ("counts-too-much", tr("a call's id"), False, _exchange({}, "OK.", f"toolu_{fact}")),
        ("counts-too-much", tr("thinking"), False, [{"role": "assistant", "content": [thought, other]}]),
        ("counts-too-much", tr("a field's name"), False, _exchange({f"n{fact}": "OK."}, "OK.")),
    ]


def lost_facts(bench: Bench) -> None:
    task = {"role": "user", "content": tr("Check the orders.")}
    facts = [str(number) for number in bench.random.sample(range(4000, 9999), len(_places("0")))]

    def expect(facts: list[str], before: list[Json], after: list[Json], wanted: list[str], code: str, why: str) -> None:
        bench.given = f"facts={facts}. {why}"
        result = bench.call(list(facts), copy.deepcopy([task, *before]), copy.deepcopy([task, *after]))
        if result != wanted:
            bench.wrong_result(result, wanted, code if result in ([], facts) else "wrong-result")

    everything, lost = [], []
    for i, fact in enumerate(facts):
        code, place, counts, messages = _places(fact)[i]
        note = "" if counts else tr(", which does not count")
        why = tr("Before the trim the fact was only in {place}{note}.", place=place, note=note)
        expect([fact], messages, [], [fact] * counts, code, why)
        why = tr("After the trim the fact is only in {place}{note}.", place=place, note=note)
        expect([fact], _places(fact)[0][3] + messages, messages, [fact] * (not counts), code, why)
        everything += messages
        lost += [fact] * counts
        if not i:
            why = tr("The fact was never there, so it was not lost.")
            expect([fact], [], [], [], "never-there", why)
    why = tr("A result was made of blocks, and `text` is only the name of their field.")
    expect(["text"], _exchange({}, [{"type": "text", "text": "OK."}]), [], [], "counts-too-much", why)
    start, end = facts[0][:2], facts[0][2:]
    why = tr(
        "After the trim one message ends in {start} and the next begins with {end}. Neither holds the fact.",
        start=start,
        end=end,
    )
    halves = [{"role": "assistant", "content": start}, {"role": "user", "content": end}]
    expect(facts[:1], _places(facts[0])[0][3], halves, facts[:1], "texts-glued", why)
    why = tr("All but the task is gone. Keep the order of `facts`.")
    expect(facts[::-1], everything, [], lost[::-1], "wrong-result", why)


def _new_pad(bench: Bench) -> tuple[Callable[[str, str], Any], Callable[[], list[str]]]:
    pair = bench.call()
    if not isinstance(pair, tuple | list) or len(pair) != 2 or not all(map(callable, pair)):
        bench.fail(
            "wrong-shape",
            tr("You returned {pair}. Return the two functions themselves, without calling them.", pair=shown(pair)),
        )

    def call(function: Callable[..., Any], *arguments: str) -> Any:
        inner = replace(bench, function=function)
        try:
            return inner.call(*arguments)
        finally:
            bench.diagnosis, bench.where = inner.diagnosis, inner.where

    def lines() -> list[str]:
        if not isinstance(text := call(pair[1]), str):
            bench.fail("wrong-shape", tr("`reminder()` returned {text}, and must return a string.", text=shown(text)))
        return text.splitlines()

    return lambda hypothesis, outcome: call(pair[0], hypothesis, outcome), lines


def hypothesis_pad(bench: Bench) -> None:
    names = tr("DNS, disk, proxy, timer, fonts").split(", ")
    first, second, third = bench.random.sample(names, 3)
    no, maybe, yes = tr("ruled out"), tr("unclear"), tr("confirmed")
    write, read = _new_pad(bench)
    made: list[str] = []

    def expect(wanted: list[str], code: str, message: str) -> None:
        if (lines := read()) != wanted:
            got, right = shown("\n".join(lines)), shown("\n".join(wanted))
            if len(lines) == len(wanted) > 0 and code != "case-matters":
                code, message = ("wrong-lines", tr("Mind the lines' form and order."))
            bench.fail(
                code,
                tr("{message} `reminder()` returned {got}. Expected: {right}.", message=message, got=got, right=right),
            )

    def note(hypothesis: str, outcome: str) -> None:
        made.append(f"note({hypothesis!r}, {outcome!r})")
        bench.given = "; ".join(made)
        if not isinstance(answer := write(hypothesis, outcome), str) or not answer.strip():
            bench.fail(
                "no-confirmation",
                tr(
                    "`note` returned {answer}. It is a tool: the model needs a few words as its result.",
                    answer=shown(answer),
                ),
            )
        if hypothesis == third and first in answer and second in answer:
            bench.fail(
                "echoes-the-pad",
                tr(
                    "`note` returned the whole pad: {answer}. Each call would leave a copy in the history.",
                    answer=shown(answer),
                ),
            )

    fresh = tr("A new pad must be empty, whatever other pads hold.")
    expect([], "not-fresh", fresh)
    note(first, maybe)
    expect([f"{first}: {maybe}"], "wrong-lines", tr("One note makes one line."))
    note(second, no)
    note(third, no)
    rest = [f"{second}: {no}", f"{third}: {no}"]
    expect(
        [f"{first}: {maybe}", *rest],
        "overwrites",
        tr("Every note must stay, or the model will test the lost ones again."),
    )
    note(first, no)
    expect([f"{first}: {no}", *rest], "piles-up", tr("A hypothesis has one line."))
    note(f" {first.swapcase()} ", yes)
    expect(
        [f"{first}: {yes}", *rest], "case-matters", tr("It is the same hypothesis, and it keeps its first spelling.")
    )
    bench.given = tr("A second pad, made after the first was filled.")
    read_first, (write, read) = read, _new_pad(bench)
    expect([], "not-fresh", fresh)
    read = read_first
    expect([f"{first}: {yes}", *rest], "not-fresh", tr("The second pad wiped the first."))


class _LongJob:
    """The check's own agent, which reads the logs and hands its history to the student's function."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.day = bench, 0
        self.logs = PaymentLogs(
            {day: bench.random.randrange(4000, 9999) for day in bench.random.sample(range(1, 13), 4)}
        )
        self.task = tr("Find the failed payments of days 1 to 12.")
        self.messages: list[Json] = [{"role": "user", "content": [{"type": "text", "text": self.task}]}]

    def ask(self, messages: Any) -> Json:
        request = {"model": model_id(), "max_tokens": 1024, "tools": self.logs.schemas(), "messages": messages}
        answer = Simulator(among(payments.respond)).answer(MESSAGES, request, {})
        if answer.status != 200:
            said = answer.body["error"]["message"]
            self.bench.fail(
                "stale-thinking" if "`signature`" in said else "rejected",
                tr("The API rejects the history that you returned: {said}", said=said),
            )
        return answer.body

    def read(self, days: int) -> None:
        for _ in range(days):
            self.day += 1
            content = self.ask(self.messages)["content"]
            (call,) = of_type(content, "tool_use")
            result = {"type": "tool_result", "tool_use_id": call["id"], "content": self.logs.read_log(self.day)}
            self.messages += [{"role": "assistant", "content": content}, {"role": "user", "content": [result]}]

    def fold(self, outcome: str = "ok") -> Any:
        session = Session(self.bench, summary.write, lambda step, request: outcome)
        result = self.bench.call(session.client, self.logs.schemas(), copy.deepcopy(self.messages))
        session.require_request()
        return plain(result)


def fold_history(bench: Bench) -> None:
    job = _LongJob(bench)
    for number in (1, 2, 3):
        job.read(bench.random.randrange(3, 5))
        bench.given = tr("Compaction {number}, after day {day}.", number=number, day=job.day)
        folded = job.fold()
        job.ask(folded)
        turns = merged(folded)
        if job.task not in text_in(turns[0]["content"][:1]):
            bench.fail("task-lost", tr("The history does not begin with the task."))
        results = of_type([block for turn in turns for block in turn["content"]], "tool_result")
        if [text_in(result["content"]) for result in results] != [job.logs.read_log(job.day)]:
            bench.fail(
                "wrong-tail",
                tr(
                    "The history holds {count} result(s). It must keep the newest, whole, and no other.",
                    count=len(results),
                ),
            )
        text = "\n".join(text_in(turn["content"], "\n") for turn in turns)
        times = {day: text.count(job.logs.headline(day)) for day in range(1, job.day)}
        if lost := [day for day in times if not times[day]]:
            bench.fail(
                "summary-dropped" if number > 1 else "no-summary",
                tr("The history no longer says anything of days {lost}. Before this compaction it did.", lost=lost),
            )
        if doubled := [day for day in times if times[day] > 1]:
            bench.fail(
                "summary-doubled",
                tr(
                    "Days {doubled} are summarised more than once, so the history will swell with every compaction.",
                    doubled=doubled,
                ),
            )
        job.messages = folded


def fold_history_without_a_summary(bench: Bench) -> None:
    job = _LongJob(bench)
    job.read(4)
    for outcome, stop in (("cut", "max_tokens"), ("refusal", "refusal")):
        bench.given = tr("The summary ends with `{stop}`.", stop=stop)
        if job.fold(outcome) != job.messages:
            bench.fail("bad-summary-used", tr("An unfinished reply is no summary. Return the history as it was."))


CASES: dict[str, list[Case]] = {
    "07.1": [lost_facts],
    "07.2": [hypothesis_pad],
    "07.3": [fold_history, fold_history_without_a_summary],
}
