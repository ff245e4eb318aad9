# %% [markdown] id="statement" minutes=12
# ## Finish what is left
#
# A subagent looks up the parcel of each order in a list, and often runs out of time half-way. Write `finish_remaining(orders, delegate)`. The orders are distinct. `delegate(some_orders)` takes a list, runs a subagent, and returns one of these:
#
# ```python
# {"success": True, "result": {"A-1": "in transit", "A-2": None}}
# {"success": False, "error_type": "deadline", "partial_results": {"A-2": None}}
# ```
#
# `None` is an answer: the subagent looked, and that order has no parcel. A subagent takes the orders in any sequence, and may leave an order out even when it reports success.
#
# Delegate all the orders, and then, again and again, just those that have no answer yet. Stop when none is left, or when a subagent brings nothing new. Never delegate an empty list, and don't change `orders`.
#
# Return `{"results": ..., "gaps": ...}`: a dict of all the answers, and a list of the orders without one, in the same sequence as in `orders`.
#
# [In the lesson](lesson:16_when_spokes_fail#timeout-intro)

# %% id="starter"
def finish_remaining(orders, delegate):
    ...  # your code

# %% id="solution"
def finish_remaining(orders, delegate):
    results, left = {}, list(orders)
    while left:
        report = delegate(left)
        found = report["result"] if report["success"] else report["partial_results"]
        if not found:
            break
        results.update(found)
        left = [order for order in orders if order not in results]
    return {"results": results, "gaps": left}

# %% id="try"
parcels = {"A-1": _("in transit"), "A-2": None, "A-4": _("delivered")}


def two_at_most(orders):
    print(_("delegated:"), orders)
    found = {order: parcels[order] for order in orders[:2] if order in parcels}
    return {"success": False, "error_type": "deadline", "partial_results": found}


print(finish_remaining(["A-1", "A-2", "A-3", "A-4"], two_at_most))  # three answers, and the gap A-3

# %% [markdown] id="hints"
# - Keep one dict of answers, which only grows. Both kinds of report add to it.
# - Work out what is left from that dict, and not from how many answers came or from `success`.
# - Ask `order not in results`. A test of the value would take `None` for no answer. An empty dict from the subagent ends the loop.
