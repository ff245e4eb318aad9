"""The check of `lost_facts`."""

import copy
from typing import Any

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr
from course_lib.simulator.blocks import call_block, result_block
from course_lib.simulator.wire import Json


def _exchange(arguments: Json, content: Any, call_id: str = "toolu_a") -> list[Json]:
    return [
        {"role": "assistant", "content": [call_block(call_id, "look", arguments)]},
        {"role": "user", "content": [result_block(call_id, content)]},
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


CASES: list[Case] = [lost_facts]
