# %% [markdown] id="statement" minutes=7
# ## Audit the log
#
# The faulty night job ran for a month. Which of its successes were not?
#
# Write `audit_endings(runs)`. Each run is a dict like those in the code below: `logged` is what the job wrote in its log, and `replies` holds the model's replies in order (there may be none). The job sets no stop sequences. Return, in order, the `id` of each run that was logged as `"done"` though the model had not finished.
#
# [In the lesson](lesson:03_stop_reason#words-intro)

# %% id="starter"
def audit_endings(runs):
    ...  # your code

# %% id="solution"
def audit_endings(runs):
    def finished(run):
        return bool(run["replies"]) and run["replies"][-1]["stop_reason"] == "end_turn"

    return [run["id"] for run in runs if run["logged"] == "done" and not finished(run)]

# %% id="try"
runs = [
    {"id": 1, "logged": "done", "replies": [{"stop_reason": "tool_use", "text": _("Done with 201.")}]},
    {"id": 2, "logged": "done", "replies": [{"stop_reason": "end_turn", "text": _("Nothing was open.")}]},
    {"id": 3, "logged": "failed", "replies": [{"stop_reason": "refusal", "text": ""}]},
]
print(audit_endings(runs))  # should be [1]

# %% [markdown] id="hints"
# - One of a reply's two fields is of no use here.
# - A run can be cut, recover, and finish. Which reply tells you how it ended?
# - Test for the one good ending, and don't list the bad ones. A run with no replies has no good ending.
