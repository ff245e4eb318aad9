# %% [markdown] id="statement" minutes=8
# ## Set the step limit from the budget
#
# You may spend `budget` dollars on a run. What should its step limit, `max_steps`, be?
#
# Write `steps_affordable(budget, first, result, reply, price_in, price_out)`. It returns the largest whole number of steps whose bill is within the budget, which may be 0.
#
# - The first request takes `first` tokens.
# - At each step the model writes `reply` tokens, and a tool returns `result` tokens. Both stay in the history.
# - A million tokens cost `price_in` dollars to send and `price_out` dollars to write. There is no cache, and the window is large enough.
#
# [In the lesson](lesson:04_context_and_cost#square-intro)

# %% id="starter"
def steps_affordable(budget, first, result, reply, price_in, price_out):
    ...  # your code

# %% id="solution"
def steps_affordable(budget, first, result, reply, price_in, price_out):
    steps, spent, request = 0, 0, first
    while True:
        spent += (request * price_in + reply * price_out) / 1e6
        if spent > budget:
            return steps
        steps += 1
        request += reply + result

# %% id="try"
for budget in (0.01, 1, 10, 100):  # should give 0, 10, 40 and 133
    print(f"${budget}:", steps_affordable(budget, 20_000, 5000, 300, 2, 10))

# %% [markdown] id="hints"
# - Work out on paper what step 1 costs, and then step 2. What has changed between them?
# - You need no formula. Play the run forward one step at a time, and keep the size of the request and the money spent.
# - A reply is paid for at price_out once, and at price_in on every later step. The step that breaks the budget does not count.
