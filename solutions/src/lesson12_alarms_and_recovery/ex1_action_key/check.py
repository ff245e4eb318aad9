"""The check of `action_key`."""

import copy

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr, word_lists
from course_lib.simulator.wire import Json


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
        *(
            (code, code == "wording-matters", {"query": words["query"]}, {"query": words[key]})
            for words in word_lists(__name__).values()
            for code, key in (("queries-merged", "another"), ("wording-matters", "reworded"))
        ),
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


CASES: list[Case] = [action_key]
