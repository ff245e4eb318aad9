# %% [markdown] id="statement" minutes=10
# ## Two tickets, one result
#
# `answer_calls(calls, run_tool)` returns the user message that answers a reply's calls. Models sometimes repeat a call within one reply, and a letter must not be sent twice, so it runs **identical** calls only once: those with the same name and equal arguments.
#
# Since it went live, the agent has been telling customers about other people's problems. {{Run the cells below,||Read the output below,}} and mend the function. Identical calls must still run once.
#
# [In the lesson](lesson:02_tools#parallel-intro)

# %% id="starter"
def answer_calls(calls, run_tool):
    outputs, results = {}, []
    for call in calls:
        key = call.name
        if key not in outputs:
            outputs[key] = run_tool(call.name, call.input)
        results.append({"type": "tool_result", "tool_use_id": call.id, "content": outputs[key]})
    return {"role": "user", "content": results}

# %% id="solution"
def answer_calls(calls, run_tool):
    outputs, results = {}, []
    for call in calls:
        key = (call.name, json.dumps(call.input, sort_keys=True))
        if key not in outputs:
            outputs[key] = run_tool(call.name, call.input)
        results.append({"type": "tool_result", "tool_use_id": call.id, "content": outputs[key]})
    return {"role": "user", "content": results}

# %% id="try"
desk = Desk()
messages = [{"role": "user", "content": _("Compare tickets 102 and 103.")}]
reply = client.messages.create(model=MODEL, max_tokens=1024, tools=desk.schemas("read_ticket"), messages=messages)
calls = [block for block in reply.content if block.type == "tool_use"]
show([*messages, {"role": "assistant", "content": reply.content}, answer_calls(calls, desk.run_tool)])

# %% [markdown] id="hints"
# - Compare each call in the trace with its result. How many times did the tool really run?
# - When does this code take two calls to be the same, and when does the statement?
# - A dict can't be a key, and two equal dicts may list their keys in different orders. json.dumps(d, sort_keys=True) gives equal dicts the same string.
