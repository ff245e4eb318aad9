# %% [markdown] id="statement" minutes=10
# ## Pair each error with its fix
#
# If the agent later got past an error, the error only cost time. If it never did, part of the job may be undone. Write `find_recoveries(calls)` to tell them apart. `calls` is a run's log, in order, and each entry is a dict:
#
# ```python
# {"id": "c4", "request": 4, "goal": "get the key", "failed": True}
# ```
#
# `request` is the number of the request whose reply made the call. One reply can make several calls, and they share that number. `goal` says what the call was for.
#
# The **fix** of a failed call is the first successful call with the same goal in a *later request*. (Calls in the same reply were written before the model had seen the error.) Return a dict from the id of every failed call to the id of its fix, or to `None` if it has none.
#
# [In the lesson](lesson:06_anatomy_of_a_task#key-error-intro)

# %% id="starter"
def find_recoveries(calls):
    ...  # your code

# %% id="solution"
def find_recoveries(calls):
    fixes = {}
    for error in calls:
        if error["failed"]:
            later = [call for call in calls if call["request"] > error["request"]]
            good = [call["id"] for call in later if call["goal"] == error["goal"] and not call["failed"]]
            fixes[error["id"]] = good[0] if good else None
    return fixes

# %% id="try"
calls = [
    {"id": "c1", "request": 1, "goal": _("get the key"), "failed": True},
    {"id": "c2", "request": 2, "goal": _("list the keys"), "failed": False},
    {"id": "c3", "request": 3, "goal": _("get the key"), "failed": False},
    {"id": "c4", "request": 4, "goal": _("reach the server"), "failed": True},
]
print(find_recoveries(calls))  # should give {'c1': 'c3', 'c4': None}

# %% [markdown] id="hints"
# - In the example, c2 comes straight after the error and succeeds. Why is it not the fix?
# - Take the failed calls one at a time. For each, go through the log and stop at the first call that qualifies.
# - A fix passes three tests: a larger request number, the same goal, and no failure. Two errors may share one fix, and an error with none still gets its key.
