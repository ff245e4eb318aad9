"""The check of `rent_report`."""

import copy
from collections import Counter
from itertools import accumulate
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.blocks import call_block, result_block
from course_lib.simulator.wire import Json


def _history(*replies: list[str]) -> list[Json]:
    messages: list[Json] = [{"role": "user", "content": tr("Do the weekly job.")}]
    for i, names in enumerate(replies):
        calls = [call_block(f"c{i}_{j}", name, {}) for j, name in enumerate(names)]
        results = [result_block(call["id"], "ok") for call in calls]
        messages += [{"role": "assistant", "content": calls}, {"role": "user", "content": results}]
    return [*messages, {"role": "assistant", "content": [{"type": "text", "text": tr("Done.")}]}]


def rent_report(bench: Bench) -> None:
    # In hundreds of tokens: what every task needs, the tools in use, and the parts of each tool that is not.
    for common, used, idle in (
        (10, (30, 4, 3), ([25], [22], [20], [3], [2])),
        (6, (3, 30, 2), ([4, 16, 15], [20], [18], [17], [5, 2], [6])),
        (5, (2, 3, 30), ([28], [24], [9], [2])),
        (60, (9, 9, 9), ([12], [7, 3], [2])),
        (10, (4, 3, 3), ([22], [2])),  # dropping one tool leaves exactly half
    ):
        names = bench.random.sample(["mail", "shell", "search", "calendar", "sql", "maps", "pay", "ocr", "git"], 9)
        unit = bench.random.randrange(80, 120)
        sizes = dict(zip(names, [*([size] for size in used), *idle], strict=False))
        parts: list[Json] = [{"tool": name, "tokens": size * unit} for name in sizes for size in sizes[name]]
        parts += [{"tool": None, "tokens": size * unit} for size in (common - 2, 2)]
        bench.random.shuffle(parts)
        first, second, third = names[:3]
        runs = [_history([first], [first, second, first]), _history([third]), _history()]
        bench.given = f"parts = {parts}\n" + tr(
            "Three runs. The first calls {first}, then {first}, {second} and {first} in one reply; the second calls "
            "{third}; the third calls nothing.",
            first=first,
            second=second,
            third=third,
        )
        _judge_report(bench, bench.call(copy.deepcopy(parts), runs), parts, names[:3])


def _judge_report(bench: Bench, report: Any, parts: list[Json], needed: list[str]) -> None:
    if not (isinstance(report, dict) and "rent" in report and isinstance(report.get("drop"), list | tuple | set)):
        bench.fail(
            "wrong-shape",
            tr(
                'You returned {report}. Return a dict with a list under "drop" and a number under "rent".',
                report=shown(report),
            ),
        )
    sizes: Counter[Any] = Counter()
    for part in parts:
        sizes[part["tool"]] += part["tokens"]
    drop, whole = list(report["drop"]), sizes.total()
    for name in drop:
        if name is None:
            bench.fail(
                "drops-common-part", tr("You dropped None. Those parts belong to no tool: every task needs them.")
            )
        if name in needed:
            bench.fail(
                "drops-needed-tool",
                tr("You dropped {name}, which one of the runs calls. Without it that run can't be done.", name=name),
            )
        if not isinstance(name, str) or name not in sizes or drop.count(name) > 1:
            bench.fail(
                "not-tool-names", tr('"drop" is {drop}. It must hold names of tools, each once.', drop=shown(drop))
            )
    idle = [name for name, _ in sizes.most_common() if name and name not in needed]
    left = whole - sum(sizes[name] for name in drop)
    fewest = sum(2 * saved < whole for saved in accumulate((sizes[name] for name in idle[:-1]), initial=0))
    if 2 * left > whole and (kept := ", ".join(name for name in idle if name not in drop)):
        bench.fail(
            "not-halved",
            tr(
                "Your list leaves {left} tokens of {whole}, which is over half, and keeps tools that no run calls: "
                "{kept}.",
                left=left,
                whole=whole,
                kept=kept,
            ),
        )
    if len(drop) > fewest and 2 * sum(sizes[name] for name in idle[:fewest]) == whole:
        bench.fail(
            "past-exactly-half",
            tr(
                "Dropping {idle} leaves exactly half of {whole} tokens, which is enough. You dropped {count} tools.",
                idle=", ".join(idle[:fewest]),
                whole=whole,
                count=len(drop),
            ),
        )
    if len(drop) > fewest:
        bench.fail(
            "drops-too-many",
            tr(
                "You dropped {count} tools, and {fewest} would do to leave at most half of {whole} tokens. "
                "A tool weighs as much as all its parts together.",
                count=len(drop),
                fewest=fewest,
                whole=whole,
            ),
        )
    if report["rent"] != left:
        bench.fail(
            "wrong-rent",
            tr(
                '"rent" is {rent}, but the parts that remain without {drop} add up to {left}.',
                rent=shown(report["rent"]),
                drop=drop,
                left=left,
            ),
        )


CASES: list[Case] = [rent_report]
