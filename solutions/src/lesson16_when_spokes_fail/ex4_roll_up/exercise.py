# %% [markdown] id="statement" minutes=15
# ## Roll up a tree
#
# An audit for double charges ran as a tree of agents. Each is a dict with `name`, `status`, its own `findings` and `cents`, and `spokes`, a list of such dicts, to any depth. An agent has failed if its status is anything but `"done"`. An agent may be `"done"` even though its subagent failed.
#
# Write `roll_up(agent)`. Visit an agent before its subagents, and the subagents in order. Leave the tree as it is, and return a dict:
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
# A function may call itself. To count the agents of a tree, count this one and ask the same of each subagent: `def count(agent): return 1 + sum(count(spoke) for spoke in agent["spokes"])`. It ends at the agents that have no subagents.
#
# </details>
#
# [In the lesson](lesson:16_when_spokes_fail#gaps-intro)

# %% id="starter"
def roll_up(agent):
    ...  # your code

# %% id="solution"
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

# %% id="try"
cards = {"name": "cards", "status": "deadline", "findings": [], "cents": 9, "spokes": []}
europe = {"name": "europe", "status": "done", "findings": [], "cents": 2, "spokes": [cards]}
hub = {"name": "hub", "status": "done", "findings": [], "cents": 4, "spokes": [europe]}
print(roll_up(hub))  # 15 cents, could_not_look

# %% [markdown] id="hints"
# - Solve it for an agent with no subagents first. Then let `roll_up` call itself for each subagent, and merge what comes back.
# - Go into every subagent, whatever its status. A gap that comes up from below needs this agent's name in front.
# - Start from a copy of the agent's findings. `list(dict.fromkeys(findings))` drops repeats and keeps the order. Decide the verdict last, from the merged lists.
