# %% [markdown] id="statement" minutes=8
# ## Judge the end state
#
# An agent works on the shop's orders. Write a judge that serves for any task there: `judge_state(before, after, wanted)`.
#
# `before` and `after` are snapshots: dicts from an order's number to a dict of its fields. `wanted` says what the task asked for: for some of the orders in `before`, the fields to set and their values. An order may have had that value already. Nothing else may change, and no order or field may appear or vanish.
#
# Return a sorted list of the numbers of the orders that are not as they should be. Don't change the arguments.
#
# [In the lesson](lesson:13_evaluation#judge-intro)

# %% id="starter"
def judge_state(before, after, wanted):
    ...  # your code

# %% id="solution"
def judge_state(before, after, wanted):
    expected = {number: fields | wanted.get(number, {}) for number, fields in before.items()}
    numbers = expected.keys() | after.keys()
    return sorted(number for number in numbers if after.get(number) != expected.get(number))

# %% id="try"
before = {1: {"status": "paid", "total": 20}, 2: {"status": "paid", "total": 35}}
after = {1: {"status": "cancelled", "total": 20}, 2: {"status": "paid", "total": 0}}
print(judge_state(before, after, wanted={1: {"status": "cancelled"}}))  # should be [2]

# %% [markdown] id="hints"
# - The orders that the task names are the smaller part of the job. What must be true of the others?
# - Instead of listing what can go wrong, build the snapshot that a perfect agent would have left, and compare.
# - `fields | changes` makes a new dict with the changes applied. Go through the numbers of both snapshots: `.get` gives None for an order that one of them lacks.
