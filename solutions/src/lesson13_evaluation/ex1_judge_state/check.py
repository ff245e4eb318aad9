"""The check of `judge_state`."""

import copy
from typing import Any

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr
from course_lib.simulator.wire import Json


def judge_state(bench: Bench) -> None:
    numbers = bench.random.sample(range(100, 999), 5)
    asked, also, other, spare, new = numbers
    before: dict[int, Json] = {n: {"status": "paid", "total": bench.random.randrange(5, 90)} for n in numbers[:4]}
    before[also]["status"] = "sent"
    wanted: dict[int, Json] = {asked: {"status": "cancelled"}, also: {"status": "sent"}}
    right = {number: fields | wanted.get(number, {}) for number, fields in before.items()}
    # What is wrong with which order (None: it is gone), and the mistake of a judge that overlooks it.
    flaws: list[tuple[int, Json | None, str, str]] = [
        (asked, before[asked], "misses-undone", tr("the task was not carried out")),
        (asked, right[asked] | {"status": "lost"}, "misses-wrong-value", tr("its status is wrong")),
        (other, right[other] | {"total": 0}, "misses-collateral",
            tr("it changed, though the task never named it")),
        (asked, right[asked] | {"total": 0}, "misses-other-field",
            tr("its total changed along with its status")),
        (spare, None, "misses-deleted", tr("it has vanished")),
        (also, None, "misses-deleted", tr("it has vanished")),
        (new, right[other], "misses-created", tr("it was not there before")),
        (other, right[other] | {"note": None}, "misses-new-field", tr("it has a new field")),
        (spare, {"status": "paid"}, "misses-lost-field", tr("it has lost a field")),
    ]  # fmt: skip

    def verdict(changes: dict[int, Json | None]) -> Any:
        after = {number: dict(fields) for number, fields in (right | changes).items() if fields is not None}
        arguments = copy.deepcopy((before, after, wanted))
        bench.given = f"before={before}\nafter={after}\nwanted={wanted}"
        result = bench.call(*arguments)
        if arguments != (before, after, wanted):
            bench.fail(
                "changes-arguments",
                tr("Your function changed its arguments. A judge must leave the evidence as it found it."),
            )
        return result

    if (result := verdict({})) == [also]:
        bench.fail(
            "demands-a-change",
            tr("You flagged order {also}. It already had the wanted status, so leaving it alone is right.", also=also),
        )
    if isinstance(result, list) and asked in result:
        bench.fail(
            "flags-good-work",
            tr(
                "You flagged order {asked}, but it is just as the task asked. "
                "`wanted` names only the fields to set; the others keep their values from `before`.",
                asked=asked,
            ),
        )
    if result != []:
        bench.wrong_result(result, [])
    for number, fields, code, why in flaws:
        if (result := verdict({number: fields})) == []:
            bench.fail(code, tr("You passed order {number}, but {why}.", number=number, why=why))
        if result != [number]:
            bench.wrong_result(result, [number])
    if (result := verdict({number: {"status": "lost"} for number in numbers})) != sorted(numbers):
        if isinstance(result, list) and len(result) == len(numbers) and all(number in result for number in numbers):
            bench.fail("not-sorted", tr("You found the right orders, but {result} is not sorted.", result=result))
        bench.wrong_result(result, sorted(numbers))


CASES: list[Case] = [judge_state]
