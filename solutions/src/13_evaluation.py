# %% [markdown] id="title"
# # Exercises for 13. Evaluation
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("13.1")` in a new cell, with that exercise's number: each run gives one more hint. Nothing here uses a model, so it is free.
#
# [Back to the lesson](lesson:13_evaluation)

# %% id="setup"
import copy
from itertools import combinations

from course_lib import check, hint, set_language

set_language(_("en"))

# %% [markdown] id="judge-state" exercise="13.1" minutes=8
# ## Judge the end state
#
# An agent works on the shop's orders. Write a judge that serves for any task there: `judge_state(before, after, wanted)`.
#
# `before` and `after` are snapshots: dicts from an order's number to a dict of its fields. `wanted` says what the task asked for: for some of the orders in `before`, the fields to set and their values. An order may have had that value already. Nothing else may change, and no order or field may appear or vanish.
#
# Return a sorted list of the numbers of the orders that are not as they should be. Don't change the arguments.
#
# [In the lesson](lesson:13_evaluation#judge-intro)

# %% id="judge-state-starter"
def judge_state(before, after, wanted):
    ...  # your code

# %% id="judge-state-solution"
def judge_state(before, after, wanted):
    expected = {number: fields | wanted.get(number, {}) for number, fields in before.items()}
    numbers = expected.keys() | after.keys()
    return sorted(number for number in numbers if after.get(number) != expected.get(number))

# %% id="judge-state-try"
before = {1: {"status": "paid", "total": 20}, 2: {"status": "paid", "total": 35}}
after = {1: {"status": "cancelled", "total": 20}, 2: {"status": "paid", "total": 0}}
print(judge_state(before, after, wanted={1: {"status": "cancelled"}}))  # should be [2]

# %% [markdown] id="judge-state-hints"
# - The orders that the task names are the smaller part of the job. What must be true of the others?
# - Instead of listing what can go wrong, build the snapshot that a perfect agent would have left, and compare.
# - `fields | changes` makes a new dict with the changes applied. Go through the numbers of both snapshots: `.get` gives None for an order that one of them lacks.

# %% [markdown] id="compare-agents" exercise="13.2" minutes=10
# ## The agent that always loses
#
# `compare_agents(first, second, make_world, judge, seeds)` runs paired trials. For each seed, each agent is called once, as `agent(world)`, in the world that `make_world(seed)` builds. `judge(world)` then returns a list of problems, empty for a pass. An agent that raises an exception has failed that trial; an exception from the judge must reach the caller. The result counts the seeds under `"both"`, `"only_first"`, `"only_second"` and `"neither"`.
#
# The team has compared three new agents with the old one, and each lost heavily. Then somebody compared the old agent with itself, and it lost too. Run the next two cells, and mend the function. A world can be any object, even one that can't be copied.
#
# [In the lesson](lesson:13_evaluation#repeats-intro)

# %% id="compare-agents-starter"
def compare_agents(first, second, make_world, judge, seeds):
    def passes(agent, world):
        try:
            agent(world)
        except Exception:
            return False
        return not judge(world)

    names = {
        (True, True): "both",
        (True, False): "only_first",
        (False, True): "only_second",
        (False, False): "neither",
    }
    counts = dict.fromkeys(names.values(), 0)
    for seed in seeds:
        world = make_world(seed)
        outcome = tuple(passes(agent, copy.copy(world)) for agent in (first, second))
        counts[names[outcome]] += 1
    return counts

# %% id="compare-agents-solution"
def compare_agents(first, second, make_world, judge, seeds):
    def passes(agent, world):
        try:
            agent(world)
        except Exception:
            return False
        return not judge(world)

    names = {
        (True, True): "both",
        (True, False): "only_first",
        (False, True): "only_second",
        (False, False): "neither",
    }
    counts = dict.fromkeys(names.values(), 0)
    for seed in seeds:
        outcome = tuple(passes(agent, make_world(seed)) for agent in (first, second))
        counts[names[outcome]] += 1
    return counts

# %% id="compare-agents-try"
def make_world(seed):
    return {"owed": 10 + seed, "refunds": []}


def old_agent(world):
    world["refunds"].append(world["owed"])


def judge(world):
    problems = [] if sum(world["refunds"]) == world["owed"] else [_("wrong sum")]
    print(world, problems)
    return problems


print(compare_agents(old_agent, old_agent, make_world, judge, seeds=range(3)))

# %% [markdown] id="compare-agents-hints"
# - The agent pays once. How many refunds does the judge see in every second line?
# - The two agents need equal worlds that have nothing in common. What do these two still share?
# - A shallow copy shares the lists inside it. The same seed always builds the same world, so there is no need to copy at all.

# %% [markdown] id="path-ok" exercise="13.3" minutes=12
# ## Rules for any route
#
# An agent mends a repository. Write `path_ok(calls)`, which returns `True` if its route keeps all three rules, and otherwise `False`.
#
# 1. It tries to edit a file only after it has successfully read that file.
# 2. It never tries to edit a file in the top-level folder `tests/`.
# 3. If any edit succeeded, it runs the tests at some point after the last one that did.
#
# A call is a dict, as in the cell below. Its `name` is `read_file`, `edit_file`, `run_tests` or that of some other, harmless tool. Only the first two have a `path`. `failed` says that the call ended in an error and did nothing; a `run_tests` that failed has not run the tests. Any route that keeps the rules is good, even an empty one.
#
# [In the lesson](lesson:13_evaluation#path-intro)

# %% id="path-ok-starter"
def path_ok(calls):
    ...  # your code

# %% id="path-ok-solution"
def path_ok(calls):
    read, untested = set(), False
    for call in calls:
        if call["name"] == "edit_file" and (call["path"] not in read or call["path"].startswith("tests/")):
            return False
        if call["failed"]:
            continue
        if call["name"] == "read_file":
            read.add(call["path"])
        elif call["name"] == "edit_file":
            untested = True
        elif call["name"] == "run_tests":
            untested = False
    return not untested

# %% id="path-ok-try"
read = {"name": "read_file", "path": "shop/cart.py", "failed": False}
edit = {"name": "edit_file", "path": "shop/cart.py", "failed": False}
test = {"name": "run_tests", "failed": False}
print(path_ok([test, read, edit, test]), path_ok([read, edit, edit, test, read]))  # should be True True
print(path_ok([edit, read, test]), path_ok([read, edit, test, edit]))  # should be False False

# %% [markdown] id="path-ok-hints"
# - Go through the calls once, in order. What do you need to remember about those behind you?
# - Two things are enough: the files read so far, and whether there is an edit that has not been tested yet.
# - Rules 1 and 2 are about attempts, so test them before you look at `failed`. After that, a failed call changes nothing that you remember.

# %% [markdown] id="pick-regressions" exercise="13.4" minutes=15
# ## The smallest regression set
#
# To find out which worlds are worth keeping, the team planted bugs in copies of a healthy agent, one bug in each, and ran them all. Write `pick_regressions(failures, healthy)`.
#
# `failures` maps a bug's name to the list of seeds on which its copy failed. `healthy` lists the seeds on which the healthy agent fails too. Such a seed would raise the alarm after every change, so it catches nothing and must not be picked. Any other seed catches the bugs whose copies fail on it.
#
# Return a list of **as few seeds as possible** that between them catch every bug that can be caught. If several lists are equally short, any will do. There are at most 12 different seeds.
#
# <details><summary>New to <code>combinations</code>?</summary>
#
# `combinations([1, 2, 3], 2)`, imported in the first cell, yields every way to choose two of the items: `(1, 2)`, `(1, 3)`, `(2, 3)`. With 0 it yields one empty tuple.
#
# </details>
#
# [In the lesson](lesson:13_evaluation#regressions-intro)

# %% id="pick-regressions-starter"
def pick_regressions(failures, healthy):
    ...  # your code

# %% id="pick-regressions-solution"
def pick_regressions(failures, healthy):
    catchers = [set(seeds) - set(healthy) for seeds in failures.values()]
    catchable = [seeds for seeds in catchers if seeds]
    useful = sorted(set().union(*catchable))
    for size in range(len(useful) + 1):
        for picked in combinations(useful, size):
            if all(seeds & set(picked) for seeds in catchable):
                return list(picked)

# %% id="pick-regressions-try"
failures = {
    _("cuts results"): [2, 6, 9],
    _("loose search"): [5, 6, 18],
    _("too few steps"): [2, 5, 6],
    _("sends twice"): [6, 18],
}
print(pick_regressions(failures, healthy=[6]))  # should be 2 and 18

# %% [markdown] id="pick-regressions-hints"
# - First strike the healthy agent's failures from every list. A bug whose list is then empty can't be caught.
# - The seeds that catch most may all catch the same bugs. Even taking, each time, the seed that adds most can give a list that is too long.
# - Twelve seeds have only 4096 subsets. Try all of size 0, then of size 1, and so on, and stop at the first that has a seed from every bug's list.

# %% [markdown] id="next"
# **Next:** [14. Hooks](lesson:14_hooks), or the [contents](lesson:contents).
