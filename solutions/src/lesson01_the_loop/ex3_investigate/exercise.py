# %% [markdown] id="statement" minutes=8
# ## It asks the same thing for ever
#
# `investigate` returns the model's answer and its trail, the list of tickets that it read. If its fuse blows, the answer is `None`.
#
# It passed its author's test on ticket 102. On ticket 107 it goes round in circles, and the API reports no error. {{Run the cells below, read the trail and the last request,||Read the trail and the last request below,}} and mend the function.
#
# [In the lesson](lesson:01_the_loop#react)

# %% id="starter"
def investigate(client, task, tools, run_tool):
    opening = [{"role": "user", "content": task}]
    messages, trail = opening, []
    for step in range(8):
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)
        if reply.stop_reason != "tool_use":
            return text_of(reply), trail
        calls = [block for block in reply.content if block.type == "tool_use"]
        trail += [call.input["ticket_id"] for call in calls]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": run_tool(c.name, c.input)} for c in calls]
        exchange = [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
        messages = opening + exchange
    return None, trail

# %% id="solution"
def investigate(client, task, tools, run_tool):
    messages, trail = [{"role": "user", "content": task}], []
    for step in range(8):
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)
        if reply.stop_reason != "tool_use":
            return text_of(reply), trail
        calls = [block for block in reply.content if block.type == "tool_use"]
        trail += [call.input["ticket_id"] for call in calls]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": run_tool(c.name, c.input)} for c in calls]
        exchange = [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
        messages = messages + exchange
    return None, trail

# %% id="try"
desk = Desk()
with record() as recording:
    print(investigate(client, _("What fixed ticket 107?"), desk.schemas("read_ticket"), desk.run_tool))
show(recording)  # the last request, and the reply to it

# %% [markdown] id="hints"
# - Put yourself in the model's place. With only that last request in front of you, what would you ask for?
# - Count the messages in the eighth request. How many should there be after seven rounds?
# - Find the line that makes the next request's history. What does it start from each time?
