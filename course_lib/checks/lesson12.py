"""Checks for lesson 12, alarms and recovery."""

import copy

from ..language import tr
from ..simulator.wire import Json
from .bench import Bench, Case, shown


def action_key(bench: Bench) -> None:
    a, b, c, other = bench.random.sample(["music", "film", "poetry", "design", "games", "theatre"], 4)
    page, query = bench.random.randrange(1, 9), f"{a} {b} {c}"

    def key(arguments: Json, name: str = "search") -> str:
        given = copy.deepcopy(arguments)
        if not isinstance(result := bench.call(name, given), str):
            bench.fail("wrong-shape", tr("A key must be a string: {result}.", result=shown(result)))
        if given != arguments:
            bench.fail(
                "arguments-changed",
                tr("You changed the call's arguments to {given}. Work on a copy.", given=shown(given)),
            )
        return result

    pairs: list[tuple[str, bool, Json, Json]] = [
        ("queries-merged", False, {"query": query}, {"query": f"{a} {b} {other}"}),
        ("pages-merged", False, {"query": query, "page": page}, {"query": query, "page": page + 1}),
        ("wording-matters", True, {"query": query}, {"query": f"{c.title()}: {a},  {b.upper()}?"}),
        ("repeat-matters", True, {"query": query}, {"query": f"{query} {a.title()}"}),
        ("reason-matters", True, {"query": query}, {"query": query, "reason": other}),
        ("order-matters", True, {"query": query, "page": page}, {"page": page, "query": query}),
        ("queries-merged", False, {"query": f"{a} 2024"}, {"query": f"{a} 2025"}),
        ("queries-merged", False, {"query": "нейросети кино"}, {"query": "нейросети театр"}),
        ("wording-matters", True, {"query": "нейросети кино"}, {"query": "«Кино» — нейросети"}),
        ("exact-value-merged", False, {"path": f"{a}/{b}"}, {"path": f"{b}/{a}"}),
        ("exact-value-merged", False, {"path": a}, {"path": a.title()}),
        ("exact-value-merged", False, {"filters": [a]}, {"filters": [a, b]}),
        ("exact-value-merged", False, {"source": a, "target": b}, {"source": b, "target": a}),
        ("exact-value-merged", False, {"source": a}, {"target": a}),
        ("queries-merged", False, {"query": "silent film"}, {"query": "listen film"}),
    ]
    for code, same, first, second in pairs:
        bench.given = f"{first}, {second}"
        keys = key(first), key(second)
        if same and keys[0] != keys[1]:
            got = shown(keys)
            bench.fail(code, tr("This is one action, but its keys differ: {got}.", got=got))
        if not same and keys[0] == keys[1]:
            bench.fail(
                code,
                tr(
                    "These are two actions, but both get the key {keys}. Honest work would look like a repeat.",
                    keys=shown(keys[0]),
                ),
            )
    bench.given = tr("The tools `read` and `delete`, with no arguments.")
    if key({}, "read") == key({}, "delete"):
        bench.fail("name-lost", tr("Two different tools get one key."))


def stuck_or_working(bench: Bench) -> None:
    n = bench.random.randrange(100, 900)
    a, b, c = (f"open(page={n + i}) -> see page {n + (i + 1) % 3}" for i in range(3))
    wait, new = "wait(seconds=5) -> ok", f"search(query='index') -> page {n + 7}"
    # The log, whether it is stuck, and the mistake of a function that misjudges it.
    logs: list[tuple[list[str], bool, str, str]] = [
        ([f"close(ticket={n + i}) -> ok" for i in range(9)], False, "flags-long-work",
            tr("Every call is new.")),
        ([f"status() -> copied -> {9 * i}%" for i in range(9)], False, "flags-polling",
            tr("The call repeats, but its result changes.")),
        ([a] * 8, True, "repeat-missed",
            tr("Apart from the time, the lines are equal.")),
        ([a, b, c] * 4, True, "cycle-missed",
            tr("A line may repeat any earlier one.")),
        ([a] * 4, False, "wrong-count",
            tr("The first line repeats nothing.")),
        ([c, a, b, a, b], False, "wrong-count",
            tr("Only two lines repeat an earlier one.")),
        ([a, b, c, a, b, c, a], True, "wrong-count",
            tr("The last four lines are repeats.")),
        ([a, b] * 4 + [new, a], False, "recovery-missed",
            tr("It has just learnt something new.")),
        ([a] + [wait] * 7, False, "flags-waiting",
            tr("`wait` is meant to be repeated.")),
        ([line for i in range(6) for line in (a, f"wait(seconds={i}) -> ok")], True, "waiting-hides-a-circle",
            tr("Without the waits, it is one line again and again.")),
        (["waiting_list() -> wait(5) first"] * 6, True, "name-matched-loosely",
            tr("`waiting_list` is not `wait`.")),
        ([], False, "wrong-count", tr("Nothing has been repeated yet.")),
    ]  # fmt: skip
    for events, stuck, code, why in logs:
        lines = [f"03:{10 + i}:{bench.random.randrange(60):02} {event}" for i, event in enumerate(events)]
        bench.given = "\n".join(["waiting=['wait']", *lines])
        result, wanted = bench.call(lines, ["wait"]), "stuck" if stuck else "working"
        if result not in ("stuck", "working"):
            bench.wrong_result(result, wanted, "wrong-shape")
        if result != wanted:
            bench.fail(code, tr("You said {result!r}. {why}", result=result, why=why))


def unwind(bench: Bench) -> None:
    a, b, c, d = (f"limit={n}" for n in bench.random.sample(range(10, 99), 4))
    # A file's texts through the run, its text at the wall, and the mistake of a function that gets it wrong.
    lives: list[tuple[list[str | None], str | None, str]] = [
        ([a, b], b, "not-restored"),
        ([None, a], a, "new-file-left"),
        ([a, None], None, "not-restored"),
        ([a, b, c, d], d, "forward-order"),
        ([None, a, b], b, "forward-order"),
        (["", a], a, "empty-file-lost"),
        ([a, b], d, "overwrote-a-person"),
        ([a, b, c], b, "overwrote-a-person"),
        ([a, b], None, "overwrote-a-person"),
    ]
    named = {f"{n}.ini": life for n, life in zip(bench.random.sample(range(100, 999), 9), lives, strict=True)}
    for chosen in [*({path: life} for path, life in named.items()), named]:
        journal = [
            {"path": path, "before": texts[i], "after": texts[i + 1]}
            for i in range(3)
            for path, (texts, _, _) in chosen.items()
            if i + 1 < len(texts)
        ]
        files = {"other.ini": c} | {path: now for path, (_, now, _) in chosen.items() if now is not None}
        theirs = sorted(path for path, (texts, now, _) in chosen.items() if now != texts[-1])
        ends = {path: now if path in theirs else texts[0] for path, (texts, now, _) in chosen.items()}
        wanted = {"other.ini": c} | {path: text for path, text in ends.items() if text is not None}
        bench.given = f"unwind({journal}, {files})"
        result = bench.call(journal, files)
        if files != wanted:
            bench.fail(
                next(iter(chosen.values()))[2] if len(chosen) == 1 else "not-restored",
                tr("The files are now {files}. They should be {wanted}.", files=files, wanted=wanted),
            )
        if result != theirs:
            bench.wrong_result(result, theirs)


CASES: dict[str, list[Case]] = {"12.1": [action_key], "12.2": [stuck_or_working], "12.3": [unwind]}
