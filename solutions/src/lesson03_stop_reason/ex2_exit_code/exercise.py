# %% [markdown] id="statement" minutes=10
# ## A false alarm
#
# The scheduler reads the night job's exit code:
#
# | code | meaning |
# |---|---|
# | 0 | the model finished |
# | 1 | the model was still calling tools when `max_steps` requests had been made |
# | 2 | the model stopped for any other reason |
#
# Last night it woke the engineer on call with code 1, and every ticket turned out to be closed. {{Run the cells below,||Read the output below,}} and mend `exit_code`.
#
# [In the lesson](lesson:03_stop_reason#both-intro)

# %% id="starter"
def exit_code(client, task, tools, run_tool, max_steps):
    messages, steps = [{"role": "user", "content": task}], 0
    while steps < max_steps:
        steps += 1
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)
        if reply.stop_reason != "tool_use":
            break
        calls = [block for block in reply.content if block.type == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": run_tool(c.name, c.input)} for c in calls]
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    if steps == max_steps:
        return 1
    return 0 if reply.stop_reason == "end_turn" else 2

# %% id="solution"
def exit_code(client, task, tools, run_tool, max_steps):
    messages = [{"role": "user", "content": task}]
    for step in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)
        if reply.stop_reason != "tool_use":
            return 0 if reply.stop_reason == "end_turn" else 2
        calls = [block for block in reply.content if block.type == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": run_tool(c.name, c.input)} for c in calls]
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    return 1

# %% id="try"
desk = Desk()
with record() as recording:
    code = exit_code(client, _("Close tickets 201 to 203."), desk.schemas("close_ticket"), desk.run_tool, max_steps=4)
print(_("exit code:"), code, [each.response["stop_reason"] for each in recording.exchanges])
show(recording)

# %% [markdown] id="hints"
# - Count the requests in the trace, and look at how the last one ended.
# - The loop has two ways out. Can the step counter alone tell them apart?
# - Let the last reply say which way it was. Check that a refusal on the last allowed step gives 2.
