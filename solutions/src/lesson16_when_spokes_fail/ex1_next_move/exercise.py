# %% [markdown] id="statement" minutes=8
# ## Retry, narrow or escalate
#
# Some of a coordinator's decisions are too routine to pay a model for. Write `next_move(report, attempts)`. The report is a dict like those in the code below, and `attempts` is how many times this job has been tried, the latest included.
#
# | the report | return |
# |---|---|
# | `success` is true, whatever the `result` | `"accept"` |
# | the trouble passes by itself: `error_type` is `"rate_limit"` or `"overloaded"` | `"retry"` |
# | the job was too big: `"deadline"`, `"step_limit"` or `"no_room"` (the context window was full) |  `"narrow"` |
# | any other `error_type`, or none at all | `"escalate"`: hand it to a person |
#
# A job gets three attempts at most. If the third has failed too, return `"escalate"`, whatever the error.
#
# [In the lesson](lesson:16_when_spokes_fail#structured-intro)

# %% id="starter"
def next_move(report, attempts):
    ...  # your code

# %% id="solution"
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

# %% id="try"
print(next_move({"success": True, "result": []}, 1))  # accept
print(next_move({"success": False, "error_type": "deadline", "partial_results": ["A-17"]}, 2))  # narrow
print(next_move({"success": False, "error_type": "permission_denied", "partial_results": []}, 1))  # escalate

# %% [markdown] id="hints"
# - The order of your tests matters. What should a success on the third attempt give?
# - List the errors that are worth another try. Don't list those that are not: new ones will come.
# - Look at `success` first, then at `attempts`, then at the type. `report.get` copes with a key that is missing.
