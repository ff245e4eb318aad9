# %% [markdown] id="statement" minutes=15
# ## Run it in waves
#
# Here the plan is known beforehand, so code can run it. `jobs` maps each job's name to a dict with its `brief` and its `needs`, a list of the jobs whose results it needs. They come in no particular order.
#
# A *wave* is a group of jobs that run at the same time. Write `run_waves(jobs, run_wave)`. The given function `run_wave` takes a dict of names and briefs, runs those subagents at once, and returns a dict of names and results, which are strings and may be empty.
#
# - Run each job once, in the earliest wave that it can be in.
# - A subagent inherits nothing. Send it its own brief, with the result of each job in its `needs` added, and no other result.
# - If jobs are left and none of them can start, raise `ValueError`.
#
# Return a dict with the results of all the jobs.
#
# [In the lesson](lesson:15_hub_and_spokes#tree-intro)

# %% id="starter"
def run_waves(jobs, run_wave):
    ...  # your code

# %% id="solution"
def run_waves(jobs, run_wave):
    results = {}
    while len(results) < len(jobs):
        wave = {}
        for name, job in jobs.items():
            if name not in results and all(need in results for need in job["needs"]):
                wave[name] = "\n".join([job["brief"], *(f"{need}: {results[need]}" for need in job["needs"])])
        if not wave:
            raise ValueError(_("The remaining jobs wait for results that will never come."))
        results.update(run_wave(wave))
    return results

# %% id="try"
jobs = {
    "analyst": {"brief": _("Compare the two months."), "needs": ["march", "april"]},
    "march": {"brief": _("Count March's refunds."), "needs": []},
    "april": {"brief": _("Count April's refunds."), "needs": []},
}


def run_wave(briefs):
    print(_("wave:"), briefs)
    return {name: {"march": "41", "april": "82", "analyst": "+100%"}[name] for name in briefs}


print(run_waves(jobs, run_wave))  # two waves

# %% [markdown] id="hints"
# - Keep a dict of the results so far. A job is ready when it has no result yet and all that it needs has one.
# - Collect every job that is ready, and only then call `run_wave`, once for all of them.
# - `all(need in results for need in job["needs"])` is true for an empty list too. A wave that comes out empty is the case for `ValueError`.
