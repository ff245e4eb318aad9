# %% [markdown] id="statement" minutes=12
# ## Five minutes, an hour, or not at all?
#
# You have a log of requests that all begin with one long prefix. `times` lists the minutes at which they came, in order. Which setting would have been cheapest?
#
# Write `best_lifetime(times, read)`. Count in units of the prefix's plain price:
#
# - Without the cache, a request costs 1.
# - A write costs 1.25 with the five-minute lifetime, or 2 with the one-hour lifetime.
# - A read costs `read`.
#
# The cache starts empty. After a pause of exactly one lifetime the entry is already gone.
#
# Return a dict with the total cost under `"none"`, `"5m"` and `"1h"`, and the key of the cheapest under `"best"`.
#
# [In the lesson](lesson:05_prompt_cache#expiry-intro)

# %% id="starter"
def best_lifetime(times, read):
    ...  # your code

# %% id="solution"
def best_lifetime(times, read):
    costs = {"none": len(times)}
    for name, life, write in (("5m", 5, 1.25), ("1h", 60, 2)):
        total, expires = 0, float("-inf")
        for time in times:
            if time < expires:
                total += read
            else:
                total += write
            expires = time + life
        costs[name] = round(total, 6)
    return {**costs, "best": min(costs, key=costs.get)}

# %% id="try"
print(best_lifetime([0, 3, 6, 9, 12], 0.1))  # 5m: 1.65
print(best_lifetime([0, 20, 40, 60, 80], 0.1))  # 1h: 2.4
print(best_lifetime([0, 120, 240], 0.1))  # none: 3

# %% [markdown] id="hints"
# - Take the first example on paper. Is the request at minute 6 a read or a write?
# - Play the log through once for each lifetime. Every request is either a read or a write.
# - Whichever it was, the entry is fresh afterwards. So only the pause since the previous request matters.
