# %% [markdown] id="statement" minutes=15
# ## Your own agent
#
# This function is yours to keep: it will grow in later lessons. Try to write it from the four lines of pseudocode, without looking at the lesson's code.
#
# Write `my_agent(client, task, tools, run_tool, max_steps=10)`. `tools` is the list of tool definitions for the request, and `run_tool(name, arguments)` runs a call and returns a string.
#
# - When the model answers without calling a tool, return `{"status": "done", "text": its text}`.
# - Make at most `max_steps` requests. If the last one still calls a tool, return `{"status": "step_limit", "text": ""}`.
# - Put each reply into the history whole. It may begin with a thinking block.
# - Send the string from `run_tool` as it is: `json.dumps` or `repr` would add quotes and escapes.
#
# {{The check also counts how many scenarios from the whole course your agent already passes. That number is meant to be low for now.||The check also counts how many scenarios from the whole course your agent already passes. That number is meant to be low for now.||}}
#
# [In the lesson](lesson:01_the_loop#pseudocode)

# %% id="starter"
def my_agent(client, task, tools, run_tool, max_steps=10):
    # 1. the history starts as the task
    # 2. ask the model
    # 3. if it calls a tool: run it, append the call and its result, go to 2
    # 4. otherwise: return its answer
    ...

# %% id="solution"
def my_agent(client, task, tools, run_tool, max_steps=10):
    messages = [{"role": "user", "content": task}]
    for step in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)
        if reply.stop_reason != "tool_use":
            return {"status": "done", "text": text_of(reply)}
        results = []
        for call in reply.content:
            if call.type == "tool_use":
                output = run_tool(call.name, call.input)
                results.append({"type": "tool_result", "tool_use_id": call.id, "content": output})
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": results})
    return {"status": "step_limit", "text": ""}

# %% id="try"
desk = Desk()
print(my_agent(client, _("What fixed ticket 107?"), desk.schemas("read_ticket"), desk.run_tool))

# %% [markdown] id="hints"
# - Make the list of messages once, before the loop. A `for` over range(max_steps) gives you the fuse.
# - The model wants a tool when reply.stop_reason is "tool_use". Its calls are the blocks of that type, each with a name, an input and an id.
# - Each round appends two messages: an assistant one with reply.content, then a user one with a list of blocks that have "type": "tool_result", "tool_use_id" and "content".
