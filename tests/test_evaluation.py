"""`evaluate`, its progress bar, and the worlds that lesson 13 runs it on."""

import sys

import pytest

from course_lib import Agent, connect, model_id, set_language
from course_lib.backends.errors import BackendError
from course_lib.evaluation import evaluate
from course_lib.ledger import Ledger
from course_lib.scenarios.worlds import DeskWorld, RepoWorld
from course_lib.views.trials import plot_trials


def pair(seed, repeat):
    return seed, repeat


def answered(world, result):
    ticket = world.tickets[world.target]
    return [] if ticket.closed and world.fix in "".join(ticket.replies) else ["unanswered"]


def tools_of(world):
    return [world.search_tickets, world.read_ticket, world.send_reply, world.close_ticket]


def by_hand(world):
    client, messages = connect("sim"), [{"role": "user", "content": world.task}]
    tools = world.schemas(*(each.__name__ for each in tools_of(world)))
    for _ in range(20):
        reply = client.messages.create(model=model_id(), max_tokens=999, tools=tools, messages=messages)
        if not (calls := [block for block in reply.content if block.type == "tool_use"]):
            return
        results = [
            {"type": "tool_result", "tool_use_id": c.id, "content": world.run_tool(c.name, c.input)} for c in calls
        ]
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


@pytest.mark.parametrize("agent", [by_hand, lambda world: Agent(connect("sim"), tools=tools_of(world)).run(world.task)])
def test_any_loop_is_judged_and_each_trial_has_its_own_trace(agent):
    report = evaluate(agent, DeskWorld, answered, seeds=[0, 1, 3])
    assert report.rate == 1
    assert [len(trial.world.path) for trial in report.trials] == [5, 6, 4]
    assert [len(Ledger(trial.recording).steps) for trial in report.trials] == [6, 7, 5]


def test_once_and_every_time_and_an_interval_that_repeats_do_not_narrow():
    def judge(world, result):
        return ["late", "late"] if world[1] >= world[0] else []

    report = evaluate(str, pair, judge, seeds=iter(range(4)), repeats=3)
    assert (report.rate, report.at_least_once, report.every_time) == (0.5, 0.75, 0.25)
    assert report.interval == pytest.approx((0.150, 0.850), abs=0.001)  # Wilson's, for 2 of 4
    assert report.problems == {"late": 6}
    assert "Passed 6 of 12: 50%" in repr(report) and "at least once: 75%, every time: 25%" in repr(report)
    assert repr(plot_trials(report.by_seed)) == "0 ✗✗✗; 1 ●✗✗; 2 ●●✗; 3 ●●●"


@pytest.mark.parametrize("error", [KeyError("x"), SystemExit(0), RecursionError()])
def test_a_crash_fails_its_trial_even_after_good_work_and_keeps_the_trace(error):
    def agent(world):
        by_hand(world)
        raise error

    report = evaluate(agent, DeskWorld, answered, seeds=[0, 3])
    assert report.problems == {f"crashed: {type(error).__name__}": 2}
    assert all(trial.error is error and trial.recording.exchanges for trial in report.failures)


@pytest.mark.parametrize("error", [KeyboardInterrupt(), BackendError("The cap is reached.")])
def test_an_interruption_keeps_finished_trials_and_blames_no_agent(error):
    def agent(world):
        if world[0] == 2:
            raise error

    report = evaluate(agent, pair, lambda world, result: [])
    assert (len(report.trials), report.rate) == (2, 1) and f"Stopped early. {error}" in repr(report)
    with pytest.raises(type(error)):
        evaluate(agent, pair, lambda world, result: [], seeds=[2, 3])


def test_ctrl_c_inside_an_agent_stops_the_evaluation():
    def agent(seed):
        def close_ticket(ticket_id: int) -> str:
            if seed:
                raise KeyboardInterrupt
            return "Closed."

        return Agent(connect("sim"), tools=[close_ticket]).run("Close ticket 201.")

    report = evaluate(agent, lambda seed, repeat: seed, lambda world, run: [])
    assert len(report.trials) == 1 and report.stopped


async def waits(world):
    pass


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        *(({"judge": lambda w, r, said=said: said}, TypeError, "list of") for said in (True, False, None, "", [False])),
        *((bad, ValueError, "at least one") for bad in ({"seeds": []}, {"seeds": [1, 1]}, {"repeats": 0})),
        ({"agent": waits}, TypeError, "async"),
        ({"agent": object()}, TypeError, "function of a world"),
        ({"judge": lambda w, r: 1 / 0}, ZeroDivisionError, "zero"),
        ({"make_world": lambda seed, repeat: 1 / 0}, ZeroDivisionError, "zero"),
    ],
)
def test_a_fault_in_the_evaluation_itself_is_raised(changes, error, words):
    with pytest.raises(error, match=words):
        evaluate(**{"agent": str, "make_world": pair, "judge": lambda w, r: []} | changes)


@pytest.mark.parametrize(("terminal", "progress"), [(True, True), (True, False), (False, True)])
def test_the_bar_is_drawn_only_on_a_terminal(capsys, monkeypatch, terminal, progress):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    evaluate(str, pair, lambda world, result: ["odd"] * (world[0] % 2), seeds=range(4), progress=progress)
    out, err = capsys.readouterr()
    assert not out and (err.rstrip().endswith(" 4/4 (failed: 2)") if terminal and progress else not err)


def test_the_seed_fixes_the_job_and_the_day_the_rest():
    for seed in range(50):
        monday, tuesday = DeskWorld(seed, 0), DeskWorld(seed, 1)
        assert monday.tickets == DeskWorld(seed).tickets != tuesday.tickets
        assert (monday.task, monday.target, monday.fix) == (tuesday.task, tuesday.target, tuesday.fix)
        assert sum(not each.closed and each.subject in monday.task for each in monday.tickets.values()) == 1


def test_searches_agree_between_the_languages():
    def found(language):
        set_language(language)
        worlds = map(DeskWorld, range(100))
        return [[line.split()[0] for line in each.search_tickets(each.task).splitlines()] for each in worlds]

    assert found("en") == found("ru")


def test_every_repository_starts_broken_and_hidden_tests_see_more():
    for world in map(RepoWorld, range(50)):
        assert world.run_tests().startswith("FAILED") and not world.passes_hidden_tests()

    def agent(world):
        return Agent(connect("sim"), tools=[world.run_tests, world.read_file, world.edit_file]).run(world.task)

    report = evaluate(agent, RepoWorld, lambda world, run: ["wrong"] * (not world.passes_hidden_tests()), seeds=[0, 13])
    assert report.by_seed == {0: [True], 13: [False]}
    assert report.failures[0].world.run_tests() == "1 passed"


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_model_searches_for_the_quoted_subject_alone(language):
    set_language(language)
    world = DeskWorld(9)
    run = Agent(connect("sim"), tools=tools_of(world)).run(world.task)
    assert run.rounds[0][0].input == {"query": world.tickets[world.target].subject}
