# %% [markdown] id="statement" minutes=8
# ## The worst-case bill
#
# Tonight a scheduler will run your agent on several jobs, unattended. Your manager asks for the most that this can cost. Write `worst_night(limits, price)`, which returns it in cents. Every request costs `price` cents. `limits` is a dict:
#
# | key | meaning |
# |---|---|
# | `jobs` | how many jobs there are tonight |
# | `restarts` | how many more times the scheduler runs a job that did not finish, each time with fresh limits |
# | `max_steps` | the most steps in one run |
# | `max_cents` | a run starts no step once it has counted this much or more; `None` if there is no money limit |
# | `max_retries` | how many more times the SDK sends a step's request if no reply arrives |
#
# Assume the worst. No job ever finishes. Each step uses all its retries: only its last attempt's reply arrives, but every attempt is billed. Towards `max_cents`, a run counts only the replies that it receives.
#
# [In the lesson](lesson:11_retry_storms#walls-intro)

# %% id="starter"
def worst_night(limits, price):
    ...  # your code

# %% id="solution"
def worst_night(limits, price):
    steps = limits["max_steps"]
    if limits["max_cents"] is not None:
        steps = min(steps, math.ceil(limits["max_cents"] / price))
    runs = limits["jobs"] * (1 + limits["restarts"])
    return runs * steps * (1 + limits["max_retries"]) * price

# %% id="try"
limits = {"jobs": 10, "restarts": 1, "max_steps": 30, "max_cents": 100, "max_retries": 2}
print(worst_night(limits, 8))  # ten jobs "of a dollar at most": should be 6240

# %% [markdown] id="hints"
# - Work from the inside out: the requests in a step, the steps in a run, the runs of all the jobs.
# - Two retries make three attempts. Both max_steps and max_cents limit the steps, and the one reached first wins.
# - At 8 cents a step, a run has counted 96 after 12 steps. Does a limit of 100 let step 13 start? Round accordingly.
