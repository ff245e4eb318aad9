# %% [markdown] id="statement" minutes=12
# ## Nobody overspent, and the money is gone
#
# `run_team(waves, budget, reserve, run_wave)` runs a team's subagents wave by wave. Each wave is a list of one or more names. `run_wave` takes a dict of names and limits, runs those subagents at once, and returns what each one spent, which is never over its limit. All sums are whole cents. These subagents run on other machines and can't draw on one shared budget, so each gets a limit beforehand.
#
# The team's rules:
#
# - `reserve` cents of the budget are kept for the coordinator's final answer, whatever the subagents do.
# - The subagents of one wave get equal limits, as large as the budget allows without touching the reserve. What they don't spend goes to later waves.
# - If a wave can't get a cent for each of its subagents, neither it nor any later wave starts.
#
# The function returns what is left of the budget, the reserve included. Last night it returned a negative number, though every subagent kept to its limit. {{Run the cells below,||Read the output below,}} and mend it.
#
# [In the lesson](lesson:16_when_spokes_fail#budget-intro)

# %% id="starter"
def run_team(waves, budget, reserve, run_wave):
    left = budget
    for wave in waves:
        if left <= reserve:
            break
        limits = dict.fromkeys(wave, left - reserve)
        spent = run_wave(limits)
        left -= sum(spent.values())
    return left

# %% id="solution"
def run_team(waves, budget, reserve, run_wave):
    left = budget
    for wave in waves:
        share = (left - reserve) // len(wave)
        if share < 1:
            break
        spent = run_wave(dict.fromkeys(wave, share))
        left -= sum(spent.values())
    return left

# %% id="try"
needs = {"planner": 5, "music": 60, "film": 10, "games": 70, "analyst": 15}


def run_wave(limits):
    spent = {name: min(needs[name], limit) for name, limit in limits.items()}
    print(_("limits:"), limits, _("spent:"), spent)
    return spent


print(_("left:"), run_team([["planner"], ["music", "film", "games"], ["analyst"]], 100, 20, run_wave))

# %% [markdown] id="hints"
# - Add up the limits in each line of the trace. How much was there to hand out at that moment?
# - The subagents of a wave start together, so none of them sees what the others spend. Their limits must be safe even if all are used in full.
# - Divide with `//`. Then look again at the test that ends the loop: two cents can't be shared among three subagents.
