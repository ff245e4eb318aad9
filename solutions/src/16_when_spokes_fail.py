# %% [markdown] id="title"
# # Exercises for 16. When spokes fail
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("16.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:16_when_spokes_fail)

# %% id="setup"
from course_lib import check, hint, set_language

set_language(_("en"))

# %% [markdown] id="next-move" exercise="16.1" minutes=8
# ## Retry, narrow or escalate
#
# Some of a hub's decisions are too routine to pay a model for. Write `next_move(report, attempts)`. The report is a dict like those in the cell below, and `attempts` is how many times this job has been tried, the latest included.
#
# | the report | return |
# |---|---|
# | `success` is true, whatever the `result` | `"accept"` |
# | the trouble passes by itself: `error_type` is `"rate_limit"` or `"overloaded"` | `"retry"` |
# | the job was too big: `"deadline"`, `"step_limit"` or `"no_room"` | `"narrow"` |
# | any other `error_type`, or none at all | `"escalate"`: hand it to a person |
#
# A job gets three attempts at most. If the third has failed too, return `"escalate"`, whatever the error.
#
# [In the lesson](lesson:16_when_spokes_fail#structured-intro)

# %% id="next-move-starter"
def next_move(report, attempts):
    ...  # your code

# %% id="next-move-solution"
def next_move(report, attempts):
    if report["success"]:
        return "accept"
    if attempts >= 3:
        return "escalate"
    if report.get("error_type") in ("rate_limit", "overloaded"):
        return "retry"
    if report.get("error_type") in ("deadline", "step_limit", "no_room"):
        return "narrow"
    return "escalate"

# %% id="next-move-try"
print(next_move({"success": True, "result": []}, 1))  # accept
print(next_move({"success": False, "error_type": "deadline", "partial_results": ["A-17"]}, 2))  # narrow
print(next_move({"success": False, "error_type": "permission_denied", "partial_results": []}, 1))  # escalate

# %% [markdown] id="next-move-hints"
# - The order of your tests matters. What should a success on the third attempt give?
# - List the errors that are worth another try. Don't list those that are not: new ones will come.
# - Look at `success` first, then at `attempts`, then at the type. `report.get` copes with a key that is missing.

# %% [markdown] id="finish-remaining" exercise="16.2" minutes=12
# ## Finish what is left
#
# A spoke looks up the parcel of each order in a list, and often runs out of time half-way. Write `finish_remaining(orders, delegate)`. The orders are distinct. `delegate(some_orders)` takes a list, runs a spoke, and returns one of these:
#
# ```python
# {"success": True, "result": {"A-1": "in transit", "A-2": None}}
# {"success": False, "error_type": "deadline", "partial_results": {"A-2": None}}
# ```
#
# `None` is an answer: the spoke looked, and that order has no parcel. A spoke works in any order that it likes, and may leave an order out even when it reports success.
#
# Delegate all the orders, and then, again and again, just those that have no answer yet. Stop when none is left, or when a spoke brings nothing new. Never delegate an empty list, and don't change `orders`.
#
# Return `{"results": ..., "gaps": ...}`: a dict of all the answers, and a list of the orders without one, in their first order.
#
# [In the lesson](lesson:16_when_spokes_fail#timeout-intro)

# %% id="finish-remaining-starter"
def finish_remaining(orders, delegate):
    ...  # your code

# %% id="finish-remaining-solution"
def finish_remaining(orders, delegate):
    results, left = {}, list(orders)
    while left:
        report = delegate(left)
        found = report["result"] if report["success"] else report["partial_results"]
        if not found:
            break
        results.update(found)
        left = [order for order in orders if order not in results]
    return {"results": results, "gaps": left}

# %% id="finish-remaining-try"
parcels = {"A-1": _("in transit"), "A-2": None, "A-4": _("delivered")}


def two_at_most(orders):
    print(_("delegated:"), orders)
    found = {order: parcels[order] for order in orders[:2] if order in parcels}
    return {"success": False, "error_type": "deadline", "partial_results": found}


print(finish_remaining(["A-1", "A-2", "A-3", "A-4"], two_at_most))  # three answers, and the gap A-3

# %% [markdown] id="finish-remaining-hints"
# - Keep one dict of answers, which only grows. Both kinds of report add to it.
# - Work out what is left from that dict, and not from how many answers came or from `success`.
# - Ask `order not in results`. A test of the value would take `None` for no answer. An empty dict from the spoke ends the loop.

# %% [markdown] id="run-team" exercise="16.3" minutes=12
# ## Nobody overspent, and the money is gone
#
# `run_team(waves, budget, reserve, run_wave)` runs a team's spokes wave by wave. Each wave is a list of one or more names. `run_wave` takes a dict of names and limits, runs those spokes at once, and returns what each one spent, which is never over its limit. All sums are whole cents. These spokes run on other machines and can't share a purse, so each gets a limit beforehand.
#
# The team's rules:
#
# - `reserve` cents of the budget are kept for the hub's final answer, whatever the spokes do.
# - The spokes of one wave get equal limits, as large as that allows. What they don't spend goes to later waves.
# - If a wave can't get a cent for each of its spokes, neither it nor any later wave starts.
#
# The function returns what is left of the budget, the reserve included. Last night it returned a negative number, though every spoke kept to its limit. Run the next two cells, and mend it.
#
# [In the lesson](lesson:16_when_spokes_fail#budget-intro)

# %% id="run-team-starter"
def run_team(waves, budget, reserve, run_wave):
    left = budget
    for wave in waves:
        if left <= reserve:
            break
        limits = dict.fromkeys(wave, left - reserve)
        spent = run_wave(limits)
        left -= sum(spent.values())
    return left

# %% id="run-team-solution"
def run_team(waves, budget, reserve, run_wave):
    left = budget
    for wave in waves:
        share = (left - reserve) // len(wave)
        if share < 1:
            break
        spent = run_wave(dict.fromkeys(wave, share))
        left -= sum(spent.values())
    return left

# %% id="run-team-try"
needs = {"planner": 5, "music": 60, "film": 10, "games": 70, "analyst": 15}


def run_wave(limits):
    spent = {name: min(needs[name], limit) for name, limit in limits.items()}
    print(_("limits:"), limits, _("spent:"), spent)
    return spent


print(_("left:"), run_team([["planner"], ["music", "film", "games"], ["analyst"]], 100, 20, run_wave))

# %% [markdown] id="run-team-hints"
# - Add up the limits in each line of the trace. How much was there to hand out at that moment?
# - The spokes of a wave start together, so none of them sees what the others spend. Their limits must be safe even if all are used in full.
# - Divide with `//`. Then look again at the test that ends the loop: two cents can't be shared among three spokes.

# %% [markdown] id="roll-up" exercise="16.4" minutes=15
# ## Roll up a tree
#
# An audit for double charges ran as a tree of agents. Each is a dict with `name`, `status`, its own `findings` and `cents`, and `spokes`, a list of such dicts, to any depth. An agent has failed if its status is anything but `"done"`. A parent may well be `"done"` above a spoke that failed.
#
# Write `roll_up(agent)`. Visit an agent before its spokes, and the spokes in order. Leave the tree as it is, and return a dict:
#
# | key | value |
# |---|---|
# | `findings` | a list of everyone's findings, failed agents' too, each finding once, in the order of the visits |
# | `cents` | the cost of the whole tree |
# | `gaps` | a list with the path of each agent that failed, such as `"hub/europe/cards"` |
# | `verdict` | with no gaps, `"complete"` if there are findings and `"nothing_found"` if not; with gaps, `"partial"` if there are findings and `"could_not_look"` if not |
#
# <details><summary>New to recursion?</summary>
#
# A function may call itself. To count the agents of a tree, count this one and ask the same of each spoke: `def count(agent): return 1 + sum(count(spoke) for spoke in agent["spokes"])`. It ends at the agents that have no spokes.
#
# </details>
#
# [In the lesson](lesson:16_when_spokes_fail#gaps-intro)

# %% id="roll-up-starter"
def roll_up(agent):
    ...  # your code

# %% id="roll-up-solution"
def roll_up(agent):
    findings, cents = list(agent["findings"]), agent["cents"]
    gaps = [] if agent["status"] == "done" else [agent["name"]]
    for spoke in agent["spokes"]:
        below = roll_up(spoke)
        findings += below["findings"]
        cents += below["cents"]
        gaps += [agent["name"] + "/" + path for path in below["gaps"]]
    some, none = ("partial", "could_not_look") if gaps else ("complete", "nothing_found")
    verdict = some if findings else none
    return {"findings": list(dict.fromkeys(findings)), "cents": cents, "gaps": gaps, "verdict": verdict}

# %% id="roll-up-try"
cards = {"name": "cards", "status": "deadline", "findings": [], "cents": 9, "spokes": []}
europe = {"name": "europe", "status": "done", "findings": [], "cents": 2, "spokes": [cards]}
hub = {"name": "hub", "status": "done", "findings": [], "cents": 4, "spokes": [europe]}
print(roll_up(hub))  # 15 cents, could_not_look

# %% [markdown] id="roll-up-hints"
# - Solve it for an agent with no spokes first. Then let `roll_up` call itself for each spoke, and merge what comes back.
# - Go into every spoke, whatever its status. A gap that comes up from below needs this agent's name in front.
# - Start from a copy of the agent's findings. `list(dict.fromkeys(findings))` drops repeats and keeps the order. Decide the verdict last, from the merged lists.

# %% [markdown] id="next"
# **Next:** [the capstone](lesson:17_refund_desk), or the [contents](lesson:contents).
