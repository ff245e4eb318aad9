# %% [markdown] id="statement" minutes=10
# ## Under budget, and not done
#
# An agent closes tickets overnight, on `tool_runner`. A colleague has written `run_on_budget` to give it a money limit. `cost_of(reply)` gives a reply's price. `run_on_budget` returns all that was spent, and a status:
#
# | status | when |
# |---|---|
# | `"done"` | the model finished, even if its last reply went over the budget |
# | `"money_limit"` | the total reached `max_dollars` and the model wanted to go on (`tool_use` or `pause_turn`); the runner goes no further |
# | `"step_limit"` | the model wanted to go on, there was money left, and the runner stopped |
# | the last `stop_reason` | any other ending |
#
# This morning the log says "done", most of the budget is unspent, and tickets are open. {{Run the cells below,||Read the output below,}} and mend `run_on_budget`. The runner always yields at least one reply; use it only in a `for` loop.
#
# [In the lesson](lesson:18_out_into_the_world#stepwise-intro)

# %% id="starter"
def run_on_budget(runner, cost_of, max_dollars):
    dollars, status = 0, "done"
    for reply in runner:
        dollars += cost_of(reply)
        if reply.stop_reason not in ("end_turn", "tool_use", "pause_turn"):
            status = reply.stop_reason
        elif dollars >= max_dollars:
            status = "money_limit"
            break
    return {"status": status, "dollars": dollars}

# %% id="solution"
def run_on_budget(runner, cost_of, max_dollars):
    dollars = 0
    for reply in runner:
        dollars += cost_of(reply)
        if reply.stop_reason not in ("tool_use", "pause_turn"):
            return {"status": "done" if reply.stop_reason == "end_turn" else reply.stop_reason, "dollars": dollars}
        if dollars >= max_dollars:
            return {"status": "money_limit", "dollars": dollars}
    return {"status": "step_limit", "dollars": dollars}

# %% id="try"
from anthropic import beta_tool


def a_cent_each(reply):
    print(reply.stop_reason, repr(text_of(reply)))
    return 0.01


desk = Desk()
messages = [{"role": "user", "content": _("Close tickets 201 to 206.")}]
runner = client.beta.messages.tool_runner(
    model=MODEL, max_tokens=1024, max_iterations=4, tools=[beta_tool(desk.close_ticket)], messages=messages
)
print(run_on_budget(runner, a_cent_each, max_dollars=0.50))
print(_("still open:"), [number for number in range(201, 207) if not desk.tickets[number].closed])

# %% [markdown] id="hints"
# - The money limit was never reached last night. What ended the `for` loop, then?
# - "done" is what this function says when nothing else has happened. It should say so only when the model has finished. And can a finished run be reported as over budget?
# - Return from inside the loop as soon as a reply settles the matter, and look at its stop reason before the money. What does it mean to reach the line after the loop?
