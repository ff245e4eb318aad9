"""Checks for lesson 13, evaluation."""

import copy
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from ..language import tr
from ..simulator.wire import Json
from .bench import Bench, Case, shown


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


@dataclass
class _World:
    seed: int
    visitors: list[str] = field(default_factory=list)
    lock: Any = field(default_factory=threading.Lock)  # like a database connection, it can't be deep-copied


class _BrokenJudge(Exception):
    pass


def _compare(bench: Bench, plan: dict[int, tuple[str, str]], code: str, note: str = "") -> None:
    """The plan says, for each seed, whether each agent is to "pass", "fail" or "crash" after doing the job."""
    ran: Counter[tuple[int, int]] = Counter()

    def agent(index: int) -> Callable[[_World], None]:
        def work(world: _World) -> None:
            if world.visitors:
                bench.fail(
                    "dirty-world",
                    tr(
                        "Seed {seed}: an agent started in a world that an earlier run had already changed.",
                        seed=world.seed,
                    ),
                )
            ran[world.seed, index] += 1
            world.visitors.append(fate := plan[world.seed][index])
            if fate == "crash":
                raise ConnectionError(tr("the agent crashed"))

        return work

    def make_world(seed: int) -> _World:
        if seed not in plan:
            bench.fail(
                "not-paired",
                tr(
                    "You built a world from seed {seed}. Both agents must meet the worlds of the given seeds.",
                    seed=shown(seed),
                ),
            )
        return _World(seed)

    def judge(world: _World) -> list[str]:
        return [] if world.visitors in (["pass"], ["crash"]) else [tr("the job is not done")]

    def explain(error: BaseException) -> None:
        if isinstance(error, ConnectionError):
            bench.fail(
                "crash-escapes", tr("An agent's exception ended the whole comparison. It should fail that one trial.")
            )
        if isinstance(error, TypeError) and "pickle" in str(error):
            bench.fail(
                "copies-world",
                tr(
                    "This world holds a lock and can't be copied, like one with a database. "
                    "How else can you get its twin?"
                ),
            )

    bench.given = tr("By seed, what the two agents do: {plan}", plan=plan)
    result = bench.call(agent(0), agent(1), make_world, judge, list(plan), explain=explain)
    if ran != Counter((seed, index) for seed in plan for index in (0, 1)):
        bench.fail(
            "not-once-each",
            tr(
                "Each agent must run once for each seed, which makes {count} runs. You made {total}.",
                count=2 * len(plan),
                total=ran.total(),
            ),
        )
    pairs = [(first == "pass", second == "pass") for first, second in plan.values()]
    names = {"both": (True, True), "only_first": (True, False), "only_second": (False, True), "neither": (False, False)}
    wanted = {name: pairs.count(pair) for name, pair in names.items()}
    if not isinstance(result, dict) or Counter(result) != Counter(wanted):
        bench.fail(
            code,
            tr(
                "Your function returned {result!r:.200}. Expected: {wanted}. {note}",
                result=result,
                wanted=wanted,
                note=note,
            ).strip(),
        )


def compare_agents(bench: Bench) -> None:
    fates = [("pass", "pass")] * 4 + [("pass", "fail")] + [("fail", "pass")] * 3 + [("fail", "fail")] * 2
    _compare(bench, dict(zip(bench.random.sample(range(100, 999), len(fates)), fates, strict=True)), "wrong-result")
    fates = [("crash", "pass"), ("pass", "crash"), ("crash", "crash"), ("pass", "pass")]
    note = tr("A crash is a failed trial, whatever state it leaves.")
    plan = dict(zip(bench.random.sample(range(100, 999), len(fates)), fates, strict=True))
    _compare(bench, plan, "crash-not-failure", note)


def compare_with_a_broken_judge(bench: Bench) -> None:
    def judge(world: _World) -> list[str]:
        raise _BrokenJudge

    def explain(error: BaseException) -> None:
        if isinstance(error, _BrokenJudge):
            raise error

    bench.given = tr("The judge raises an exception.")
    try:
        bench.call(lambda world: None, lambda world: None, _World, judge, [1], explain=explain)
    except _BrokenJudge:
        return
    bench.fail(
        "hides-judge-error",
        tr("You swallowed the judge's exception, so a bug in the judge would be blamed on the agents."),
    )


def path_ok(bench: Bench) -> None:
    one, two = bench.random.sample(["cart", "stock", "prices", "postage", "coupons"], 2)
    files = {"a": f"shop/{one}.py", "b": f"shop/{two}.py", "t": f"tests/test_{one}.py", "c": f"contests/{two}.py"}
    files |= {"d": f"tests_data/{one}.py", "e": f"shop/tests/{two}.py"}
    names = {"R": "read_file", "E": "edit_file", "T": "run_tests", "L": "list_files"}
    free = tr("It breaks none of the three rules.")
    unread = tr("Rule 1: that file had not been read yet.")
    untested = tr("Rule 3: the last edit was never tested.")
    nothing = tr("A call that failed did nothing.")
    attempt = tr("Rules 1 and 2 forbid even the attempt.")
    elsewhere = tr("That is not the top-level folder `tests/`.")
    # A call is a tool's letter, then a file's, then ! if it failed.
    routes = [
        ("T Ra Ea T", True, "rejects-good-route", free),
        ("Ea T", False, "misses-blind-edit", unread),
        ("Ra Ea T", True, "one-exact-route", free),
        ("L Ra Rb T Eb Ea Ea L T Ra", True, "one-exact-route", free),
        ("Ra Ea T Ea T", True, "one-exact-route", free),
        ("Ra", True, "one-exact-route", free),
        ("", True, "one-exact-route", free),
        ("Ea Ra T", False, "ignores-order", unread),
        ("Rb Ea T", False, "any-read-counts", unread),
        ("Rt Et T", False, "misses-test-edit", tr("Rule 2: it edited a test.")),
        ("Rt Ra Ea T", True, "forbids-reading-tests", tr("Reading a test is allowed.")),
        *((f"R{file} E{file} T", True, "wrong-folder", elsewhere) for file in "cde"),
        ("T Ra Ea", False, "misses-untested", untested),
        ("Ra Ea T Ea L", False, "misses-untested", untested),
        ("Ra! Ea T", False, "failed-call-counts", f"{unread} {nothing}"),
        ("Ra Ea T!", False, "failed-call-counts", f"{untested} {nothing}"),
        ("Ra Ea T Ea!", True, "failed-call-counts", f"{free} {nothing}"),
        ("Ra Ra! Ea T T!", True, "failed-call-counts", f"{free} {nothing}"),
        ("Ra Ea Ea!", False, "misses-untested", untested),
        ("Rt Et! T", False, "excuses-attempt", attempt),
        ("Ea! T", False, "excuses-attempt", attempt),
    ]
    for route, good, code, why in routes:
        calls: list[Json] = [
            {"name": names[each[0]], "failed": "!" in each} | ({"path": files[each[1]]} if each[0] in "RE" else {})
            for each in route.split()
        ]
        failed = tr(" [failed]")
        steps = [f"{call['name']}({call.get('path', '')}){failed * call['failed']}" for call in calls]
        bench.given = " → ".join(steps) or "[]"
        if not isinstance(result := bench.call(calls), bool):
            bench.wrong_result(result, good, "wrong-shape")
        if result != good:
            verb = tr("rejected") if good else tr("accepted")
            bench.fail(code, tr("You {verb} this path. {why}", verb=verb, why=why))


def _pick(bench: Bench, columns: list[list[int]], red: list[int], too_long: str = "not-smallest") -> None:
    """For each bug, the worlds that it fails in, and those that the healthy agent fails in, as numbers below 12."""
    seeds = bench.random.sample(range(100), 12)
    healthy = sorted(seeds[i] for i in red)
    failures = {f"bug_{n}": sorted(seeds[i] for i in column) for n, column in enumerate(columns, 1)}
    catchers = {bug: usable for bug, each in failures.items() if (usable := set(each) - set(healthy))}
    bench.given = f"pick_regressions({failures}, healthy={healthy})"
    result = bench.call(copy.deepcopy(failures), healthy[:])
    subsets = (picked for size in range(len(seeds) + 1) for picked in combinations(seeds, size))
    best = next(picked for picked in subsets if not any(usable.isdisjoint(picked) for usable in catchers.values()))
    if result is None:
        if not catchers:
            code = "nothing-to-catch"
            note = tr("No bug can be caught, so no seed is needed.")
        elif hopeless := ", ".join(bug for bug in failures if bug not in catchers):
            code = "uncatchable-bug"
            note = tr("No usable seed catches {hopeless}.", hopeless=hopeless)
        elif len(best) == len(set().union(*catchers.values())):
            code, note = "stops-short", tr("Here every seed is needed.")
        else:
            code, note = "wrong-shape", ""
        bench.fail(
            code,
            tr(
                "Your function returned None. Expected a list, such as {best}. {note}", best=sorted(best), note=note
            ).strip(),
        )
    if not isinstance(result, list | tuple | set) or not all(isinstance(seed, int) for seed in result):
        bench.fail(
            "wrong-shape", tr("Your function returned {result}. Expected a list of seeds.", result=shown(result))
        )
    if always_red := sorted(set(result) & set(healthy)):
        bench.fail(
            "always-red",
            tr(
                "You picked seed {always_red}, on which the healthy agent fails too. It can't tell a bug from no bug.",
                always_red=always_red[0],
            ),
        )
    if missed := ", ".join(bug for bug, usable in catchers.items() if usable.isdisjoint(result)):
        bench.fail(
            "bug-uncaught",
            tr(
                "Your seeds, {result}, let through {missed}, which another seed would catch.",
                result=shown(result),
                missed=missed,
            ),
        )
    if len(result) > len(best):
        bench.fail(
            too_long,
            tr(
                "Your seeds, {result}, catch all that can be caught, but so does the shorter {best}.",
                result=shown(result),
                best=sorted(best),
            ),
        )


def pick_regressions(bench: Bench) -> None:
    _pick(bench, [[0, 1, 2], [0, 1, 2], [0, 1, 2, 3], [4]], [], "spare-seeds")
    _pick(bench, [[0, 3], [1, 3], [2, 3]], [], "spare-seeds")
    _pick(bench, [[0, 1], [0, 2], [0, 2, 3]], [0])
    _pick(bench, [[0], [1], [2]], [])
    _pick(bench, [[0, 1], [0], [], [0, 2]], [0])
    _pick(bench, [[0], []], [0])
    _pick(bench, [[0, 2], [0, 2], [0, 3], [1, 2], [1, 2], [1, 4]], [], "greedy")  # the widest seed is not needed
    _pick(bench, [[0, 2], [0, 2], [0, 2], [0, 3], [0, 4], [1, 2], [1, 2], [1, 2], [1, 3], [1, 4]], [], "greedy")
    for _ in range(6):
        _pick(bench, [[0, *bench.random.sample(range(1, 12), bench.random.randint(1, 4))] for _ in range(9)], [0])


CASES: dict[str, list[Case]] = {
    "13.1": [judge_state],
    "13.2": [compare_agents, compare_with_a_broken_judge],
    "13.3": [path_ok],
    "13.4": [pick_regressions],
}
