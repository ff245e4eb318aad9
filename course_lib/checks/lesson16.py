"""Checks for lesson 16, when spokes fail."""

import copy
from collections.abc import Iterator
from typing import Any

from ..language import tr
from ..simulator.wire import Json
from .bench import Bench, Case, shown


def next_move(bench: Bench) -> None:
    def failure(kind: str) -> Json:
        return {"success": False, "error_type": kind, "partial_results": [f"A-{bench.random.randrange(99)}"]}

    lasting = tr("Another try would meet the same error.")
    unknown = tr("Try again only after errors that you know.")
    empty = tr("The spoke looked, and nothing is the answer.")
    three = tr("A job gets three attempts.")
    big = tr("The same job would be too big again.")
    late = tr("A success counts at any attempt.")
    rows = [
        ({"success": True, "result": ["A-1"]}, 1, "accept", "wrong-result", ""),
        *((failure(kind), 1, "retry", "wrong-result", "") for kind in ("rate_limit", "overloaded")),
        *((failure(kind), 1, "narrow", "not-narrowed", big) for kind in ("deadline", "step_limit", "no_room")),
        (failure("permission_denied"), 1, "escalate", "retries-lasting-error", lasting),
        (failure(f"error_{bench.random.randrange(999)}"), 1, "escalate", "retries-unknown-error", unknown),
        ({"success": False}, 1, "escalate", "retries-unknown-error", unknown),
        ({"success": True, "result": []}, 1, "accept", "empty-is-failure", empty),
        ({"success": True, "result": ["A-2"]}, 3, "accept", "success-escalated", late),
        (failure("overloaded"), 2, "retry", "gives-up-early", three),
        (failure("deadline"), 2, "narrow", "gives-up-early", three),
        *((failure(kind), n, "escalate", "no-limit", three) for kind in ("rate_limit", "no_room") for n in (3, 4)),
    ]
    for report, attempts, wanted, code, why in rows:
        bench.given = f"next_move({report}, {attempts})"
        if (move := bench.call(report, attempts)) not in ("accept", "retry", "narrow", "escalate"):
            bench.wrong_result(move, wanted)
        if move != wanted:
            bench.fail(
                code,
                tr(
                    "You chose {move!r}, and the move here is {wanted!r}. {why}", move=move, wanted=wanted, why=why
                ).strip(),
            )


def _finish(bench: Bench, count: int, pace: int, *, lost: int = 0, boasts: bool = False) -> None:
    """A spoke answers `pace` orders a time. It can never answer `lost` of them, and if it `boasts`, won't say so."""
    orders = [f"A-{number}" for number in bench.random.sample(range(100, 999), count)]
    gaps = orders[1 : 1 + lost]
    truth = {order: None if i % 3 == 2 else f"P{order[2:]}" for i, order in enumerate(orders) if order not in gaps}
    given: Json = {}
    fruitless: list[bool] = []
    bench.given = tr("Orders: {orders}. A spoke answers at most {pace}.", orders=orders, pace=pace)

    def delegate(asked: Any) -> Json:
        asked = list(asked)
        if not asked:
            bench.fail("empty-brief", tr("You delegated an empty list."))
        if again := [order for order in asked if order in given]:
            if all(given[order] is None for order in again):
                bench.fail(
                    "none-is-an-answer",
                    tr(
                        "You delegated {again} again. Its answer was `None`: the spoke looked, and there is no parcel.",
                        again=again[0],
                    ),
                )
            bench.fail(
                "work-redone",
                tr("You delegated {again} again, though a spoke had already brought the answers.", again=shown(again)),
            )
        if any(fruitless):
            bench.fail(
                "no-progress",
                tr("The last spoke brought nothing new, and you sent another. That could go on for ever."),
            )
        if sorted(asked) != sorted(left := [order for order in orders if order not in given]):
            bench.fail(
                "wrong-remainder",
                tr(
                    "You delegated {asked}. The orders with no answer were {left}.",
                    asked=shown(asked),
                    left=shown(left),
                ),
            )
        able = [order for order in asked if order in truth]
        found = {order: truth[order] for order in bench.random.sample(able, min(pace, len(able)))}
        given.update(found)
        fruitless.append(not found)
        if boasts or len(found) == len(asked):
            return {"success": True, "result": found}
        return {"success": False, "error_type": "deadline", "partial_results": found}

    result = bench.call(passed := orders[:], delegate)
    bench.require_keys(result, "results", "gaps")
    if passed != orders:
        bench.fail("input-changed", tr("You changed the list `orders`."))
    if orders and not fruitless:
        bench.fail("not-delegated", tr("You never called `delegate`."))
    if dropped := [order for order in given if order not in result["results"]]:
        bench.fail(
            "results-dropped",
            tr("A spoke brought answers for {dropped}, and they are not in your results.", dropped=shown(dropped)),
        )
    if len(given) < len(orders) and not any(fruitless):
        if pace == 1 and [order for order in given if given[order] is None] == [last := list(given)[-1]]:
            bench.fail(
                "none-is-an-answer",
                tr(
                    "You stopped when a spoke brought `None` for {last}. That is a new answer: there is no parcel.",
                    last=last,
                ),
            )
        bench.fail("stopped-early", tr("You stopped with orders left, though the last spoke had made progress."))
    if (result["results"], result["gaps"]) != (truth, gaps):
        bench.wrong_result(result, {"results": truth, "gaps": gaps})


def finish_remaining(bench: Bench) -> None:
    _finish(bench, 2, 5)
    _finish(bench, 2, 1)
    _finish(bench, 13, 1)
    _finish(bench, 12, 3, lost=7)  # too many gaps for a set to put them in order by luck
    _finish(bench, 5, 3, lost=1, boasts=True)
    _finish(bench, 0, 1)


def _team(bench: Bench, needs: list[list[int]], budget: int, reserve: int) -> None:
    waves = [[f"{'abcd'[i]}{j + 1}" for j in range(len(wave))] for i, wave in enumerate(needs)]
    bench.given = f"run_team({waves}, {budget}, {reserve}, run_wave)"
    bills: list[int] = []

    def run_wave(limits: dict[str, Any]) -> dict[str, Any]:
        if len(bills) == len(waves) or set(limits) != set(wave := waves[len(bills)]):
            bench.fail(
                "wrong-wave",
                tr(
                    "You started {limits}. Waves start whole and in order, and none is skipped.",
                    limits=shown(list(limits)),
                ),
            )
        left, promised = budget - sum(bills), sum(limits.values())
        said = tr(
            "With {left} cents left and {reserve} in reserve, you gave the limits {limits}.",
            left=left,
            reserve=reserve,
            limits=limits,
        )
        if any(limit != int(limit) for limit in limits.values()):
            bench.fail("not-whole", tr("{said} Limits are whole cents.", said=said))
        if promised > left - reserve:
            bench.fail(
                "promised-twice" if promised > left else "reserve-spent",
                tr(
                    "{said} Together they may spend {promised}, and only {left} is free.",
                    said=said,
                    promised=promised,
                    left=left - reserve,
                ),
            )
        if (share := (left - reserve) // len(wave)) < 1:
            bench.fail(
                "started-penniless", tr("{said} There is not a cent for each, so this wave must not start.", said=said)
            )
        if set(limits.values()) != {share}:
            bench.fail(
                "wrong-share",
                tr(
                    "{said} Each should get {share}: an equal share of all that is free by now.", said=said, share=share
                ),
            )
        spent = {name: min(need, share) for name, need in zip(wave, needs[len(bills)], strict=True)}
        bills.append(sum(spent.values()))
        return spent

    result = bench.call(copy.deepcopy(waves), budget, reserve, run_wave)
    left = budget - sum(bills)
    if len(bills) < len(waves) and left - reserve >= len(waves[len(bills)]):
        bench.fail(
            "wave-not-run", tr("There was money for the wave {waves}, and it never started.", waves=waves[len(bills)])
        )
    if result == left - reserve:
        bench.fail(
            "reserve-left-out",
            tr(
                "You returned {result}, and {left} cents are left. The reserve is not spent yet, so it counts too.",
                result=result,
                left=left,
            ),
        )
    if result != left:
        bench.wrong_result(result, left)


def run_team(bench: Bench) -> None:
    roll = bench.random.randrange
    _team(bench, [[roll(3, 9)], [90, roll(3, 9), 90], [roll(3, 9), 90]], roll(100, 130), roll(10, 20))
    _team(bench, [[90, 90, 90], [5, 5, 5], [1]], 3 * roll(10, 20) + 12, 10)  # two cents are free after the first
    _team(bench, [[4], [5, 5, 5]], 17, 10)
    _team(bench, [[5]], 10, 10)
    _team(bench, [[5]], 8, 10)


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
                "These agents failed: {gaps}. You named {gaps2}, and said {verdict!r}.",
                gaps=shown(gaps),
                gaps2=shown(result["gaps"]),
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


CASES: dict[str, list[Case]] = {"16.1": [next_move], "16.2": [finish_remaining], "16.3": [run_team], "16.4": [roll_up]}
