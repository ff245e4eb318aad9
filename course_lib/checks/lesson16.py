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

    lasting = tr("Another try would meet the same error.", "Новая попытка упрётся в ту же ошибку.")
    unknown = tr("Try again only after errors that you know.", "Повторяйте только после знакомых ошибок.")
    empty = tr("The spoke looked, and nothing is the answer.", "Подагент поискал, и «ничего» — это ответ.")
    three = tr("A job gets three attempts.", "На работу даётся три попытки.")
    big = tr("The same job would be too big again.", "Та же работа снова окажется слишком большой.")
    late = tr("A success counts at any attempt.", "Успех засчитывается с любой попытки.")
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
                f"You chose {move!r}, and the move here is {wanted!r}. {why}".strip(),
                f"Вы выбрали {move!r}, а здесь нужно {wanted!r}. {why}".strip(),
            )


def _finish(bench: Bench, count: int, pace: int, *, lost: int = 0, boasts: bool = False) -> None:
    """A spoke answers `pace` orders a time. It can never answer `lost` of them, and if it `boasts`, won't say so."""
    orders = [f"A-{number}" for number in bench.random.sample(range(100, 999), count)]
    gaps = orders[1 : 1 + lost]
    truth = {order: None if i % 3 == 2 else f"P{order[2:]}" for i, order in enumerate(orders) if order not in gaps}
    given: Json = {}
    fruitless: list[bool] = []
    bench.given = tr(
        f"Orders: {orders}. A spoke answers at most {pace}.", f"Заказы: {orders}. Подагент успевает не больше {pace}."
    )

    def delegate(asked: Any) -> Json:
        asked = list(asked)
        if not asked:
            bench.fail("empty-brief", "You delegated an empty list.", "Вы поручили пустой список.")
        if again := [order for order in asked if order in given]:
            if all(given[order] is None for order in again):
                bench.fail(
                    "none-is-an-answer",
                    f"You delegated {again[0]} again. Its answer was `None`: the spoke looked, and there is no parcel.",
                    f"Вы снова поручили {again[0]}. Ответ уже был, `None`: подагент поискал, и посылки нет.",
                )
            bench.fail(
                "work-redone",
                f"You delegated {shown(again)} again, though a spoke had already brought the answers.",
                f"Вы снова поручили {shown(again)}, хотя ответы по ним подагент уже принёс.",
            )
        if any(fruitless):
            bench.fail(
                "no-progress",
                "The last spoke brought nothing new, and you sent another. That could go on for ever.",
                "Прошлый подагент не принёс ничего нового, а вы отправили ещё одного. Так можно продолжать вечно.",
            )
        if sorted(asked) != sorted(left := [order for order in orders if order not in given]):
            bench.fail(
                "wrong-remainder",
                f"You delegated {shown(asked)}. The orders with no answer were {shown(left)}.",
                f"Вы поручили {shown(asked)}, а без ответа оставались {shown(left)}.",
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
        bench.fail("input-changed", "You changed the list `orders`.", "Вы изменили список `orders`.")
    if orders and not fruitless:
        bench.fail("not-delegated", "You never called `delegate`.", "Вы ни разу не вызвали `delegate`.")
    if dropped := [order for order in given if order not in result["results"]]:
        bench.fail(
            "results-dropped",
            f"A spoke brought answers for {shown(dropped)}, and they are not in your results.",
            f"Подагент принёс ответы по {shown(dropped)}, а в ваших результатах их нет.",
        )
    if len(given) < len(orders) and not any(fruitless):
        if pace == 1 and [order for order in given if given[order] is None] == [last := list(given)[-1]]:
            bench.fail(
                "none-is-an-answer",
                f"You stopped when a spoke brought `None` for {last}. That is a new answer: there is no parcel.",
                f"Вы остановились, когда подагент принёс `None` по {last}. А это новый ответ: посылки нет.",
            )
        bench.fail(
            "stopped-early",
            "You stopped with orders left, though the last spoke had made progress.",
            "Заказы ещё оставались, и прошлый подагент продвинулся, а вы остановились.",
        )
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
                f"You started {shown(list(limits))}. Waves start whole and in order, and none is skipped.",
                f"Вы запустили {shown(list(limits))}. Волны запускаются целиком, по порядку и без пропусков.",
            )
        left, promised = budget - sum(bills), sum(limits.values())
        said = tr(
            f"With {left} cents left and {reserve} in reserve, you gave the limits {limits}.",
            f"При остатке {left} и резерве {reserve} вы выдали лимиты {limits}.",
        )
        if any(limit != int(limit) for limit in limits.values()):
            bench.fail("not-whole", f"{said} Limits are whole cents.", f"{said} Лимиты задаются в целых центах.")
        if promised > left - reserve:
            bench.fail(
                "promised-twice" if promised > left else "reserve-spent",
                f"{said} Together they may spend {promised}, and only {left - reserve} is free.",
                f"{said} Вместе можно потратить {promised}, а свободно только {left - reserve}.",
            )
        if (share := (left - reserve) // len(wave)) < 1:
            bench.fail(
                "started-penniless",
                f"{said} There is not a cent for each, so this wave must not start.",
                f"{said} По центу на каждого не набирается, и запускать эту волну нельзя.",
            )
        if set(limits.values()) != {share}:
            bench.fail(
                "wrong-share",
                f"{said} Each should get {share}: an equal share of all that is free by now.",
                f"{said} Каждому положено {share}: равная доля всего, что сейчас свободно.",
            )
        spent = {name: min(need, share) for name, need in zip(wave, needs[len(bills)], strict=True)}
        bills.append(sum(spent.values()))
        return spent

    result = bench.call(copy.deepcopy(waves), budget, reserve, run_wave)
    left = budget - sum(bills)
    if len(bills) < len(waves) and left - reserve >= len(waves[len(bills)]):
        bench.fail(
            "wave-not-run",
            f"There was money for the wave {waves[len(bills)]}, and it never started.",
            f"На волну {waves[len(bills)]} денег хватало, а она не запущена.",
        )
    if result == left - reserve:
        bench.fail(
            "reserve-left-out",
            f"You returned {result}, and {left} cents are left. The reserve is not spent yet, so it counts too.",
            f"Вы вернули {result}, а остаток равен {left}. Резерв ещё не потрачен и тоже входит в остаток.",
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
        bench.fail("input-changed", "You changed the tree.", "Вы изменили дерево.")
    if len(result["gaps"]) < len(gaps):
        bench.fail(
            "failure-hidden",
            f"These agents failed: {shown(gaps)}. You named {shown(result['gaps'])}, and said {result['verdict']!r}.",
            f"Сбой был у агентов {shown(gaps)}. Вы назвали {shown(result['gaps'])} и ответили {result['verdict']!r}.",
        )
    if lost := [each for each in findings if each not in result["findings"]]:
        bench.fail(
            "findings-lost",
            f"You lost {shown(lost)}. Findings count at any depth, and also if their agent failed later.",
            f"Потеряно: {shown(lost)}. Находки учитываются на любой глубине, даже если агент потом дал сбой.",
        )
    cents = sum(agent["cents"] for agent in agents.values())
    for key, wanted in {"findings": findings, "cents": cents, "gaps": gaps, "verdict": verdict}.items():
        if result[key] != wanted:
            bench.fail(
                f"wrong-{key}",
                f"Your `{key}` is {shown(result[key])}. Expected: {shown(wanted)}.",
                f"У вас в `{key}` стоит {shown(result[key])}, а нужно {shown(wanted)}.",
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
