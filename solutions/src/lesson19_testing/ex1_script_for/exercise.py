# %% [markdown] id="statement" minutes=10
# ## Drive the loop into a fault
#
# A loop reads tickets. It ends with `"done"` on `end_turn`, or else with the first of these faults that it meets:
#
# | status | when |
# |---|---|
# | `"max_tokens"` | two replies in a row stop with `max_tokens`; after only one, it asks again |
# | `"stuck"` | three calls in a row ask for the same ticket |
# | `"circuit_open"` | three calls in a row fail, as their tickets don't exist, and it is not `"stuck"` |
# | `"step_limit"` | it has made `max_steps` requests, and would need another |
#
# To test a fault, you must first get there. Write `script_for(fault, tickets, max_steps)`. It returns a list of replies that make the loop end with the status `fault`, with no reply left unused. `tickets` lists the only two ticket numbers that exist, and `max_steps` is at least 4.
#
# Make the replies with two ready-made functions: `asks(7)` calls the tool for ticket 7, and `says("Hello")` is a text. Both take `stop_reason=`.
#
# [In the lesson](lesson:19_testing#script-intro)

# %% id="starter"
def script_for(fault, tickets, max_steps):
    ...  # your code

# %% id="solution"
def script_for(fault, tickets, max_steps):
    if fault == "max_tokens":
        return [asks(tickets[0], stop_reason="max_tokens")] * 2
    if fault == "stuck":
        return [asks(tickets[0])] * 3
    if fault == "circuit_open":
        return [asks(max(tickets) + extra) for extra in (1, 2, 3)]
    return [asks(tickets[step % 2]) for step in range(max_steps)]

# %% id="try"
def guarded_loop(model, tickets, max_steps):
    asked, was_cut = [], False
    for step in range(max_steps):
        reply = model([])  # a script does not read the history, so we keep none
        if reply["stop_reason"] == "max_tokens" and not was_cut:
            was_cut = True
            continue
        if reply["stop_reason"] != "tool_use":
            return "done" if reply["stop_reason"] == "end_turn" else reply["stop_reason"]
        was_cut = False
        for call in (block for block in reply["content"] if block["type"] == "tool_use"):
            asked.append(call["input"]["ticket_id"])
            if len(asked) >= 3 and len(set(asked[-3:])) == 1:
                return "stuck"
            if len(asked) >= 3 and not set(asked[-3:]) & set(tickets):
                return "circuit_open"
    return "step_limit"


for fault in ("max_tokens", "stuck", "circuit_open", "step_limit"):
    replies = script_for(fault, [101, 102], 6)
    if replies is None:
        print(_(f"wanted {fault}: script_for returns no replies for it yet"))
        continue
    model = Script(*replies)
    status = guarded_loop(model, [101, 102], 6)
    print(_(f"wanted {fault}, got {status}; replies used: {len(model.requests)} of {len(model.replies)}"))

# %% [markdown] id="hints"
# - Take one fault at a time. For each, ask which *other* row of the table your replies might set off first.
# - The same missing ticket three times is `"stuck"`. So is the same good ticket, long before the step limit.
# - For `"step_limit"`, let the two tickets take turns. For `"circuit_open"`, any number above `max(tickets)` is sure not to exist.
