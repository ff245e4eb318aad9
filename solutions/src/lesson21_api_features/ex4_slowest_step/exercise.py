# %% [markdown] id="statement" minutes=18
# ## What kept the customer waiting?
#
# Your monitoring page blames `read_ticket` for a slow run: its spans add up to the most time. But those calls ran side by side, and making them faster hardly helped.
#
# Write `slowest_step(spans)`. It returns a pair: the name of the step that kept the run waiting longest, and that time in milliseconds. With no spans it returns `None`.
#
# - A span is a dict with an `id`, its `parent`'s id or `None`, a `name`, a `start` and an `end`. They come in any order.
# - A span that is another's parent only wraps the work inside it. Leave it out.
# - All the other spans of one name make one step. Its time is how long **at least one** of them was running.
#
# [In the lesson](lesson:21_api_features#spans-intro)

# %% id="starter"
def slowest_step(spans):
    ...  # your code

# %% id="solution"
def slowest_step(spans):
    parents = {span["parent"] for span in spans}
    leaves = [span for span in spans if span["id"] not in parents]
    waited, counted_to = {}, {}
    for span in sorted(leaves, key=lambda span: span["start"]):
        name = span["name"]
        start = max(span["start"], counted_to.get(name, span["start"]))
        end = max(span["end"], start)
        waited[name] = waited.get(name, 0) + end - start
        counted_to[name] = end
    return max(waited.items(), key=lambda pair: pair[1], default=None)

# %% id="try"
spans = [
    {"id": 2, "parent": 1, "name": "request", "start": 0, "end": 700},
    {"id": 3, "parent": 1, "name": "read_ticket", "start": 700, "end": 1500},
    {"id": 4, "parent": 1, "name": "read_ticket", "start": 750, "end": 1550},
    {"id": 5, "parent": 1, "name": "read_ticket", "start": 800, "end": 1600},
    {"id": 6, "parent": 1, "name": "request", "start": 1600, "end": 2200},
    {"id": 1, "parent": None, "name": "run", "start": 0, "end": 2200},
]
print(slowest_step(spans))  # should give ('request', 1300)

# %% [markdown] id="hints"
# - Draw the example's three calls as bars. They add up to 2,400 ms, in a run of 2,200. For how long was any of them running?
# - Collect every `parent` first, to know which spans to leave out. Then take the spans of one name in order of their start.
# - Remember the latest end so far for that name. A span adds only its part after that moment, which is nothing if it lies inside an earlier one.
