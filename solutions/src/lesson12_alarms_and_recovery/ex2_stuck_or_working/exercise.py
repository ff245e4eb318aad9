# %% [markdown] id="statement" minutes=12
# ## Stuck or working?
#
# You look after a dozen agents, and want to see at a glance which are stuck. Write `stuck_or_working(lines, waiting)`. `lines` is an agent's log so far, one call a line, as in the code below: the time, a space, the call, ` -> `, and the result, which may hold any text. `waiting` lists the names of tools that are meant to be repeated.
#
# Leave out the lines of those tools. Then return `"stuck"` if each of the last four lines repeats an earlier line, in both call and result. Otherwise return `"working"`. An agent that was stuck and got out is working.
#
# [In the lesson](lesson:12_alarms_and_recovery#news-intro)

# %% id="starter"
def stuck_or_working(lines, waiting):
    ...  # your code

# %% id="solution"
def stuck_or_working(lines, waiting):
    seen, stale = set(), 0
    for line in lines:
        event = line.split(" ", 1)[1]
        if event.split("(")[0] in waiting:
            continue
        stale = stale + 1 if event in seen else 0
        seen.add(event)
    return "stuck" if stale >= 4 else "working"

# %% id="try"
lines = [
    "03:10:01 resize(width=80) -> too wide",
    "03:10:06 resize(width=60) -> too narrow",
    "03:10:11 resize(width=80) -> too wide",
    "03:10:16 resize(width=60) -> too narrow",
    "03:10:21 wait(seconds=5) -> ok",
    "03:10:31 resize(width=80) -> too wide",
    "03:10:36 resize(width=60) -> too narrow",
]
print(stuck_or_working(lines[:-1], ["wait"]))  # should be working
print(stuck_or_working(lines, ["wait"]))  # should be stuck

# %% [markdown] id="hints"
# - No two lines of a log are ever equal. Why not?
# - Walk through the log with a set of what you have seen, and a count of repeats in a row. Judge only at the end.
# - Cut a line at its first space. The tool's name is what then stands before the first bracket. A line of a tool in waiting neither adds to the count nor resets it.
