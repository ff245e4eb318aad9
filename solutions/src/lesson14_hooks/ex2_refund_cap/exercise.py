# %% [markdown] id="statement" minutes=12
# ## A cap that can't be split
#
# A hook denied a refund of 150 dollars, as the limit is 100. The model, eager to help, paid 75 twice.
#
# Write `refund_cap(limit)`, which returns a pair of hooks, `before` and `after`. `before(name, arguments)` returns `None` to allow a call, or a reason as a string. `after(name, arguments)` is called only when a call has run and succeeded. Both see the calls of every tool, and only `process_refund` concerns them. Its arguments are `customer_id`, `order_id` and `amount`, all whole numbers.
#
# - Each customer may be paid at most `limit` in all, over any number of orders. Exactly `limit` is fine.
# - Only money that was really paid counts. A call that you allow may still fail, or be denied by another hook.
# - The reason for going over says how much this customer can still get, as a number.
# - An amount of zero or less is denied. Each new pair of hooks starts from nothing.
#
# [In the lesson](lesson:14_hooks#gate-intro)

# %% id="starter"
def refund_cap(limit):
    ...  # your code

# %% id="solution"
def refund_cap(limit):
    paid = {}

    def before(name, arguments):
        if name != "process_refund":
            return None
        amount, left = arguments["amount"], limit - paid.get(arguments["customer_id"], 0)
        if amount <= 0:
            return _("The amount must be above zero.")
        if amount > left:
            return _(f"This customer can get only ${left} more.")

    def after(name, arguments):
        if name == "process_refund":
            customer = arguments["customer_id"]
            paid[customer] = paid.get(customer, 0) + arguments["amount"]

    return before, after

# %% id="try"
before, after = refund_cap(100)
for amount in (150, 75, 75, 25):  # only the first 75 and the 25 should be paid
    arguments = {"customer_id": 8, "order_id": 508, "amount": amount}
    reason = before("process_refund", arguments)
    if reason is None:
        after("process_refund", arguments)
    print(amount, reason or _("paid"))

# %% [markdown] id="hints"
# - One call does not tell you enough. What must the hooks remember, and for whom?
# - Keep a dict of totals inside refund_cap, where both inner functions can see it. One of them only reads it.
# - In before, compare the amount with the limit minus the customer's total. Add to that total in after. Both should look at the tool's name first.
