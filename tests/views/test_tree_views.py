from course_lib import Run
from course_lib.views.tree import plot_timeline, plot_tree


def run(name, started, ended, *spokes, status="done"):
    return Run(
        status,
        steps=2,
        contexts=[900, 400],
        tokens=1500 + sum(each.tokens for each in spokes),
        dollars=0.01 + sum(each.dollars for each in spokes),
        spokes=list(spokes),
        name=name,
        model="claude-small",
        started=started,
        ended=ended,
    )


TREE = run("", 0, 9, run("a", 1.1, 4, run("$deep^$", 2, 3, status="deadline")), run("b", 1, 3), run("c", 5, 8))


def test_the_tree_counts_each_agent_once():
    rows = [" ".join(line.split()) for line in repr(plot_tree(TREE)).splitlines()]
    assert rows[1] == "coordinator small done 2 900 1,500 $0.0100"
    assert rows[3] == "│ └ $deep^$ small deadline 2 900 1,500 $0.0100"
    assert rows[-1] == "in all 10 7,500 $0.0500"


def test_a_run_that_made_no_request_can_be_drawn():
    assert "money_limit" in repr(plot_tree(Run("money_limit")))


def test_the_timeline_tells_at_once_from_in_turn_and_gives_no_seconds():
    assert repr(plot_timeline("seconds", {"team": [TREE]})) == "seconds\nteam: coordinator [a [$deep^$] + b → c]"
