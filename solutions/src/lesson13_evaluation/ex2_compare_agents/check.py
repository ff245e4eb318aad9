"""The check of `compare_agents`."""

import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


@dataclass(repr=False)
class World:
    seed: int
    visitors: list[str] = field(default_factory=list)
    lock: Any = field(default_factory=threading.Lock)  # like a database connection, it can't be deep-copied


class BrokenJudge(Exception):
    pass


def _compare(bench: Bench, plan: dict[int, tuple[str, str]], code: str, note: str = "") -> None:
    """The plan says, for each seed, whether each agent is to "pass", "fail" or "crash" after doing the job."""
    ran: Counter[tuple[int, int]] = Counter()

    def agent(index: int) -> Callable[[World], None]:
        def work(world: World) -> None:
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

    def make_world(seed: int) -> World:
        if seed not in plan:
            bench.fail(
                "not-paired",
                tr(
                    "You built a world from seed {seed}. Both agents must meet the worlds of the given seeds.",
                    seed=shown(seed),
                ),
            )
        return World(seed)

    def judge(world: World) -> list[str]:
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
    def judge(world: World) -> list[str]:
        raise BrokenJudge

    def explain(error: BaseException) -> None:
        if isinstance(error, BrokenJudge):
            raise error

    bench.given = tr("The judge raises an exception.")
    try:
        bench.call(lambda world: None, lambda world: None, World, judge, [1], explain=explain)
    except BrokenJudge:
        return
    bench.fail(
        "hides-judge-error",
        tr("You swallowed the judge's exception, so a bug in the judge would be blamed on the agents."),
    )


CASES: list[Case] = [compare_agents, compare_with_a_broken_judge]
