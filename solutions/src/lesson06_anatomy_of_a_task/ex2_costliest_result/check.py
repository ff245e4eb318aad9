"""The check of `costliest_result`."""

from collections import Counter
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.blocks import call_block, result_block
from course_lib.simulator.wire import Json


def _count(text: str) -> int:
    return len(text.split())


def _requests(ids: list[str], table: list[list[int]]) -> list[list[Json]]:
    """A row of the table gives each result's size in one request, with 0 for one that is absent."""
    requests = []
    for row in table:
        messages: list[Json] = [{"role": "user", "content": tr("Find the fault.")}]
        held = [(i, size) for i, size in enumerate(row) if size]
        for reply in filter(None, (held[:1], held[1:3], held[3:])):
            calls = [call_block(ids[i], "shell", {}) for i, _ in reply]
            results = [
                result_block(ids[i], "log " * size) | ({"is_error": True} if i == 2 else {}) for i, size in reply
            ]
            messages += [{"role": "assistant", "content": calls}, {"role": "user", "content": results}]
        requests.append(messages)
    return requests


def costliest_result(bench: Bench) -> None:
    runs: list[list[list[int]]] = [
        [[], [40], [40, 5, 9], [40, 5, 9, 90]],  # early beats large
        [[], [5], [5, 8, 30], [5, 8, 30, 40]],  # an error, second in its message
        [[], [50], [1, 35, 4], [1, 35, 4, 20]],  # cleared
        [[], [50], [0, 6, 4], [0, 6, 4, 20]],  # dropped, and still the costliest
        [[]],
    ]
    for rough in runs:
        unit, ids = bench.random.randrange(3, 10), [f"call_{n}" for n in bench.random.sample(range(10, 100), 4)]
        table = [[size * unit for size in row] for row in rough]
        sizes = [{id: size for id, size in zip(ids, row, strict=False) if size} for row in table]
        bench.given = "\n".join([
            tr("The tokens of each result in each request:"),
            *(f"{number}: {row}" for number, row in enumerate(sizes, 1)),
        ])  # fmt: skip
        _judge_costliest(bench, bench.call(_requests(ids, table), _count), sizes, error=ids[2])


def _judge_costliest(bench: Bench, got: Any, sizes: list[dict[str, int]], error: str) -> None:
    totals = sum(map(Counter, sizes), Counter[str]())
    if not totals:
        if got is not None:
            bench.wrong_result(got, None, "no-results")
        return
    if not (isinstance(got, tuple | list) and len(got) == 2):
        bench.fail(
            "wrong-shape", tr("You returned {got}. Return a pair: an id and a number of tokens.", got=shown(got))
        )
    (wanted,), (name, tokens) = totals.most_common(1), got
    if (name, tokens) == wanted:
        return
    held = [row[name] for row in sizes if isinstance(name, str) and name in row]
    if held and tokens == held[0] and name == max(sizes[-1], key=lambda id: sizes[-1][id]) != wanted[0] != error:
        code = "ignores-resends"
        why = tr("Yours is the largest, but a result is paid for in every request that holds it.")
    elif held and tokens != sum(held) and tokens == held[0] * sum(map(bool, sizes)):
        code = "assumes-kept"
        why = tr("You counted it at its first size to the end of the run, but later requests did not hold all of it.")
    elif held and tokens != sum(held):
        code = "wrong-total"
        why = tr("By `count`, the text of {name} took {str} tokens.", name=name, str=" + ".join(map(str, held)))
    else:
        code = "result-missed"
        why = tr(
            "Compare the results by their totals, over every block of every request: errors count, and so do results "
            "that were later dropped."
        )
    bench.fail(code, tr("You returned {got}. Expected: {wanted}. {why}", got=shown(got), wanted=wanted, why=why))


CASES: list[Case] = [costliest_result]
