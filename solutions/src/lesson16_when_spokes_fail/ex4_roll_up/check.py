"""The check of `roll_up`."""

import copy
from collections.abc import Iterator

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json


def _agents(agent: Json, above: str = "") -> Iterator[tuple[str, Json]]:
    yield above + agent["name"], agent
    for spoke in agent["spokes"]:
        yield from _agents(spoke, f"{above}{agent['name']}/")


def _roll_up(bench: Bench, tree: Json) -> None:
    agents = dict(_agents(tree))
    bench.given = "; ".join(f"{path}: {a['status']}, {a['findings']}, {a['cents']}" for path, a in agents.items())
    findings = list(dict.fromkeys(each for agent in agents.values() for each in agent["findings"]))
    gaps = [path for path, agent in agents.items() if agent["status"] != "done"]
    verdict = [["nothing_found", "complete"], ["could_not_look", "partial"]][bool(gaps)][bool(findings)]
    result = bench.call(passed := copy.deepcopy(tree))
    bench.require_keys(result, "findings", "cents", "gaps", "verdict")
    if passed != tree:
        bench.fail("input-changed", tr("You changed the tree."))
    if len(result["gaps"]) < len(gaps):
        bench.fail(
            "failure-hidden",
            tr(
                "These agents failed: {gaps}. You named {named}, and said {verdict!r}.",
                gaps=shown(gaps),
                named=shown(result["gaps"]),
                verdict=result["verdict"],
            ),
        )
    if lost := [each for each in findings if each not in result["findings"]]:
        bench.fail(
            "findings-lost",
            tr("You lost {lost}. Findings count at any depth, and also if their agent failed later.", lost=shown(lost)),
        )
    cents = sum(agent["cents"] for agent in agents.values())
    for key, wanted in {"findings": findings, "cents": cents, "gaps": gaps, "verdict": verdict}.items():
        if result[key] != wanted:
            bench.fail(
                f"wrong-{key}",
                tr(
                    "Your `{key}` is {result}. Expected: {wanted}.",
                    key=key,
                    result=shown(result[key]),
                    wanted=shown(wanted),
                ),
            )


def roll_up(bench: Bench) -> None:
    def agent(name: str, status: str, findings: list[str], *spokes: Json) -> Json:
        cents = bench.random.randrange(1, 30)
        return {"name": name, "status": status, "findings": findings, "cents": cents, "spokes": list(spokes)}

    c, a, b = (f"A-{number}" for number in sorted(bench.random.sample(range(100, 999), 3)))
    broken = agent("asia", "circuit_open", [b], agent("cards", "done", [c, a]), agent("cash", "new_status", []))
    for tree in (
        agent("hub", "done", [], agent("europe", "done", [])),
        agent("hub", "done", [], agent("europe", "done", [], agent("cards", "deadline", []))),
        agent("hub", "done", [a], agent("europe", "done", [], agent("cards", "done", [b]))),
        agent("hub", "done", [], agent("europe", "done", [a]), broken),
        agent("hub", "money_limit", []),
        agent("hub", "done", [], agent("world", "done", [], agent("east", "done", [], broken))),
    ):
        _roll_up(bench, tree)


CASES: list[Case] = [roll_up]
