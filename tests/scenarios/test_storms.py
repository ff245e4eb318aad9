"""The worlds and the widget of lessons 11 and 12."""

import pytest

from course_lib import Agent, connect, set_language
from course_lib.scenarios.circles import Export, Till
from course_lib.scenarios.outage import Outage
from course_lib.views import retry_storms


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_storm_ends_when_the_server_is_back(language):
    set_language(language)
    world = Outage()
    agent = Agent(connect("sim"), tools=[world.shell, world.load_skill], system=world.system)
    stopped = agent.run(world.task)
    assert stopped.status == "circuit_open" and "timed out" in stopped.reason
    world.down = False
    resumed = agent.resume(stopped)
    assert resumed.status == "done" and len(resumed.rounds[-1][0].text) > 10_000  # the draft


@pytest.mark.parametrize("task", ["The tests of prices fail. Sort it out.", "Разберись с округлением."])
@pytest.mark.parametrize(("alarm", "rules"), [(True, True), (True, False), (False, True)])
def test_the_circle_is_left_only_with_an_alarm_and_the_rules(task, alarm, rules):
    till = Till()
    tools = [till.run_tests, till.set_rounding, *[till.read_rules] * rules]
    run = Agent(connect("sim"), tools=tools, guards=None if alarm else [], max_steps=14).run(task)
    assert (run.status == "done") == (till.run_tests() == "2 passed") == (alarm and rules)


def test_a_queued_export_repeats_itself_and_then_moves():
    export = Export(queued=2)
    assert [export.export_status() for _ in range(4)] == ["In the queue.", "In the queue.", "8%", "16%"]


def test_the_switchboard_replays_one_run_of_the_chosen_world_to_the_ticked_walls():
    started = []

    def early(run):
        return "early_stop" if len(run["calls"]) >= 2 else None

    def work(steps, walls):
        started.append(steps)
        run = {"status": "<open>", "calls": []}
        for step in range(1, steps + 1):
            run.update(steps=step, dollars=step)
            run["calls"].append(step)
            assert not any(wall(run) for wall in walls)
        return run

    outcome = retry_storms._remembering(work, {"short": lambda: 10, "long": lambda: 70})
    world, box, page = retry_storms._board(outcome, ["short", "long"], [early]).children
    assert "early_stop" not in page.value and "$10.00" in page.value and "<open>" not in page.value
    world.value, box.value = "long", True
    assert all(part in page.value for part in ("early_stop", "$70.00", "$2.00"))
    assert started == [10, 70]
