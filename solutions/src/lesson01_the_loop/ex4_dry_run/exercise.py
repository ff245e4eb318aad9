# %% [markdown] id="statement" minutes=12
# ## A dry run
#
# Before you let an agent loose on real customers, you want to see what it *would* do.
#
# Write `dry_run(client, task, tools, run_tool, writes)`, where `writes` is the set of names of the tools that change something. (A set is a collection with no order and no repeats. Test it as you would a list: `name in writes`.) Offer the model all the tools. Really run the others, but only note down the calls to those in `writes`, and let the model carry on to the end as though they had worked. Ten steps are enough.
#
# Return the noted calls in order, as a list of `(name, arguments)` pairs.
#
# [In the lesson](lesson:01_the_loop#gate-intro)

# %% id="starter"
def dry_run(client, task, tools, run_tool, writes):
    ...  # your code

# %% id="solution"
def dry_run(client, task, tools, run_tool, writes):
    plan = []

    def pretend(name, arguments):
        if name not in writes:
            return run_tool(name, arguments)
        plan.append((name, arguments))
        return _("Accepted.")

    my_agent(client, task, tools, pretend)
    return plan

# %% id="try"
desk = Desk()
tools = desk.schemas("read_ticket", "send_reply", "close_ticket")
task = _("Send the customer in ticket 105 the fix, and close the ticket.")
print(dry_run(client, task, tools, desk.run_tool, {"send_reply", "close_ticket"}))
print(desk.tickets[105])  # still open, with no replies

# %% [markdown] id="hints"
# - The decision belongs in the gap between the model's intent and your action.
# - A call that you skip is still a call. What does the model need to get back in order to move on?
# - You can reuse my_agent: give it a run_tool of your own, which either passes a call on, or notes it and returns a few words.
