"""Walls and alarms: what they stop, and the honest work that they must let through."""

import itertools

import pytest
from scripted import calls, played, says

from course_lib import Agent, connect, record, tool
from course_lib.agent.guards import Growth, Wall
from course_lib.ledger import Ledger
from course_lib.memory.context_editing import Compact
from course_lib.scenarios.desk import Desk


def working(steps, **options):
    """Each step is what a call asks for and what it gets: a value, or an exception."""
    answers = (answer for _, answer in steps)

    def do(query: str):
        if isinstance(answer := next(answers), Exception):
            raise answer
        return answer

    marked = tool(do, repeatable=options.pop("repeatable", False))
    return played([*(calls(("do", {"query": what})) for what, _ in steps), says()], [marked], **options)


def each(make, count=20):
    return [step for n in range(count) for step in make(n)]


DOWN = OSError("down")
STORMS = {
    "the same error": (each(lambda n: [("get", DOWN)]), "circuit_open", 3),
    "new arguments": (each(lambda n: [(f"get{n}", DOWN)]), "circuit_open", 3),
    "a timestamp": (each(lambda n: [("get", OSError(f"2026-01-02T10:00:{n:02} down after {n}ms"))]), "circuit_open", 3),
    "a new error each time": (each(lambda n: [("get", OSError(f"node {n}"))]), "too_many_tries", 5),
    "reworded tries": (each(lambda n: [(["find it", "It, find!"][n % 2], OSError(n))]), "too_many_tries", 5),
    "counting upwards": (each(lambda n: [(str(n), KeyError(n))]), "circuit_open", 8),
    "successes between": (each(lambda n: [("get", DOWN), (f"wait{n}", "ok")]), "too_many_tries", 9),
    "an error as a result": (each(lambda n: [("get", "Error: down")]), "stuck", 5),
    "a cycle of two": (each(lambda n: [("sugar", "sweet"), ("lemon", "sour")]), "stuck", 7),
    "a cycle of four": (each(lambda n: [(what, "ok") for what in "abcd"]), "stuck", 11),
}
HONEST = {
    "polling": each(lambda n: [("poll", f"{n * 8}%")], 12),
    "polling with flat stretches": each(lambda n: [("poll", f"{n // 4}%")]),
    "polling with sleep": each(lambda n: [("poll", f"{n}%"), ("sleep", "ok")], 12),
    "distinct steps": each(lambda n: [(f"write{n}", "ok")], 60),
    "checking after each edit": each(lambda n: [(f"edit{n}", "ok"), ("status", "clean")], 10),
    "mending tests": each(lambda n: [("test", AssertionError(f"{9 - n} failed")), (f"edit{n}", "ok")], 9),
    "a flaky tool": each(lambda n: [("next", DOWN), ("next", DOWN), ("next", f"page {n}")], 6),
    "other operators": [(f"x = a {sign} b", "ok") for sign in ["+", "-", "*", "/", "//", "%", "**", "<", ">"]],
    "other capitals": [("".join(word), "ok") for word in itertools.product("aA", "bB", "cC")],
    "errors that name the asked time": [(f"book 1{n}:00:00", OSError(f"1{n}:00:00 is taken")) for n in range(5)],
    "errors that differ in the middle": [(f"t{n}", OSError(f"{'.' * 2000}{n}{'.' * 2000}")) for n in range(5)],
    "reading it all again": each(lambda n: [(f"read{n % 8}", f"file {n % 8}")], 16),
}


@pytest.mark.parametrize("name", STORMS)
def test_a_storm_meets_its_wall(name):
    steps, status, requests = STORMS[name]
    run, sent = working(steps)
    assert (run.status, len(sent), len(run.rounds)) == (status, requests, requests) and run.reason


@pytest.mark.parametrize("name", HONEST)
def test_honest_work_gets_through(name):
    assert working(HONEST[name])[0].status == "done"


def test_word_order_counts_outside_a_search_query():
    def play(notes: str):
        return "ok"

    script = [calls(("play", {"notes": " ".join(order)})) for order in itertools.permutations("CEG")]
    run, _ = played([*script, says()], [play])
    assert (run.status, run.alarms) == ("done", [])


def test_a_repeatable_tool_may_wait_but_not_fail_for_ever():
    run, _ = working(each(lambda n: [("poll", "pending")]), repeatable=True)
    assert (run.status, run.alarms) == ("done", [])
    assert working(each(lambda n: [("poll", DOWN)]), repeatable=True)[0].status == "circuit_open"


def test_failures_in_one_reply_count_once():
    run, _ = played([calls(*["nope"] * 6), says()])
    assert run.status == "done"


def test_an_alarm_reaches_the_model_and_the_owner_and_stops_nothing():
    heard = []
    run, sent = working([*[("get", "same")] * 3, ("other", "new")], on_alarm=heard.append)
    assert run.status == "done" and heard == run.alarms and len(heard) == 1
    assert heard[0] in sent[3]["messages"][-1]["content"][-1]["text"]


def test_growth_rings_once_as_it_begins():
    sizes = itertools.accumulate([100] * 4 + [5000] * 6)
    script = [calls(f"t{size}", usage={"input_tokens": 1, "cache_read_input_tokens": size}) for size in sizes]
    run, _ = played([*script, says()], guards=[Growth(usual=100, steps=2)])
    assert (run.status, len(run.alarms)) == ("done", 1)


def test_a_wall_that_is_returned_stops_the_run_too():
    assert working([("get", "ok")], guards=[lambda run: Wall("enough", "Plenty.")])[0].status == "enough"


def test_any_function_is_a_guard():
    def one_round(run):
        raise Wall("enough", "One round is plenty.")

    run, _ = working([("get", "ok")], guards=[one_round])
    assert (run.status, run.reason) == ("enough", "One round is plenty.")


def test_the_budget_is_never_passed():
    agent = Agent(connect("sim"), tools=[Desk().close_ticket], max_dollars=0.015, max_tokens=200)
    run = agent.run("Close tickets 201 to 212.")
    assert run.status == "money_limit" and 0.007 < run.dollars <= 0.015


def test_the_budget_counts_the_requests_of_memory_layers():
    with record() as recording:
        run = Agent(connect("sim"), tools=[Desk().close_ticket], memory=[Compact(1500)]).run(
            "Close tickets 201 to 212."
        )
    assert len(recording.exchanges) > run.steps and run.dollars == pytest.approx(Ledger(recording).dollars)


def test_the_deadline_holds_between_the_calls_of_one_reply():
    now = [0]

    def slow():
        now[0] += 60

    run, sent = played([calls("slow", "slow")], [slow], max_seconds=50, clock=lambda: now[0])
    assert (run.status, len(sent), now) == ("deadline", 1, [60])
