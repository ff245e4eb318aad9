# %% [markdown] id="statement" minutes=15
# ## Halve the fixed overhead
#
# A general assistant has been put on one weekly job, and much of its fixed overhead is of no use for that job. The overhead, called `rent` in the code, is the tokens that every request carries. Write `rent_report(parts, runs)`, which says what to take away.
#
# - `parts` lists what the overhead is made of, as dicts like `{"tool": "mail", "tokens": 900}`. One tool may have several parts: its definition, a section of the system prompt, a note. They stay or go together. Parts whose `"tool"` is `None`, such as the rules on secrets, always stay.
# - `runs` holds the histories of past runs of this job, each a list of messages made of plain dicts, whose `content` is a string or a list of blocks. A tool that was called in any of them must stay.
#
# Drop **as few tools as possible** so that at most half of the overhead is left. If that can't be done, drop all that you may. Return `{"drop": [the tools' names], "rent": the tokens that are left}`. If there are several equally short lists, any will do.
#
# [In the lesson](lesson:04_context_and_cost#rent-intro)

# %% id="starter"
def rent_report(parts, runs):
    ...  # your code

# %% id="solution"
def rent_report(parts, runs):
    called = {
        block["name"]
        for run in runs
        for message in run
        if isinstance(message["content"], list)
        for block in message["content"]
        if block["type"] == "tool_use"
    }
    weights = {}
    for part in parts:
        weights[part["tool"]] = weights.get(part["tool"], 0) + part["tokens"]
    whole = sum(weights.values())
    drop, rent = [], whole
    for name in sorted(weights, key=weights.get, reverse=True):
        if rent > whole / 2 and name is not None and name not in called:
            drop.append(name)
            rent -= weights[name]
    return {"drop": drop, "rent": rent}

# %% id="try"
parts = [
    {"tool": None, "tokens": 1000},
    {"tool": "shell", "tokens": 3000},
    {"tool": "mail", "tokens": 900},
    {"tool": "calendar", "tokens": 2500},
    {"tool": "mail", "tokens": 2300},
    {"tool": "maps", "tokens": 300},
]
run = [
    {"role": "user", "content": _("How much disk space is left?")},
    {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "shell", "input": {"command": "df"}}]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "41G"}]},
    {"role": "assistant", "content": [{"type": "text", "text": _("41 GB.")}]},
]
print(rent_report(parts, [run]))  # should drop mail and calendar, and leave 4300

# %% [markdown] id="hints"
# - There are three small jobs here: find which tools are called, weigh each tool, and choose.
# - Look at every block of every run, as one reply can hold several calls. A message's content may also be a plain string.
# - Add up each tool's parts before you compare. To reach a target with the fewest tools, in what order would you take them, and when would you stop?
