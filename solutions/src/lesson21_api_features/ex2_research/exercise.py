# %% [markdown] id="statement" minutes=12
# ## The search that broke the loop
#
# `research(client, question, tools, run_tool, max_steps=8)` is an agent loop. `run_tool(name, arguments)` runs one of our own tools and returns a string. The function returns all the text that the model wrote, in order, once the model ends its turn. It returns `None` if a reply stops in a way that the loop can't go on from, or if `max_steps` requests were not enough.
#
# It worked for months. Then somebody added the API's web search to `tools`. Now short questions still work, but long research ends in a 400, and its findings are lost. {{Run the cells below,||Read the output below,}} and mend the function.
#
# One reply may hold both a search and a call of our own tools.
#
# [In the lesson](lesson:21_api_features#search-intro)

# %% id="starter"
def research(client, question, tools, run_tool, max_steps=8):
    messages, answer = [{"role": "user", "content": question}], ""
    for step in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)
        if reply.stop_reason not in ("end_turn", "tool_use", "pause_turn"):
            return None
        answer += text_of(reply)
        if reply.stop_reason == "end_turn":
            return answer
        messages.append({"role": "assistant", "content": reply.content})
        calls = [block for block in reply.content if hasattr(block, "input")]
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": run_tool(call.name, call.input)}
            for call in calls
        ]
        messages.append({"role": "user", "content": results})
    return None

# %% id="solution"
def research(client, question, tools, run_tool, max_steps=8):
    messages, answer = [{"role": "user", "content": question}], ""
    for step in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)
        if reply.stop_reason not in ("end_turn", "tool_use", "pause_turn"):
            return None
        answer += text_of(reply)
        if reply.stop_reason == "end_turn":
            return answer
        messages.append({"role": "assistant", "content": reply.content})
        calls = [block for block in reply.content if block.type == "tool_use"]
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": run_tool(call.name, call.input)}
            for call in calls
        ]
        if results:
            messages.append({"role": "user", "content": results})
    return None

# %% id="try"
def run_tool(name, arguments):
    print("run_tool:", name, arguments)
    return _("There is no such tool.")


search = {"type": "web_search_20250305", "name": "web_search"}
print(research(client, _("What is the prompt cache?"), [search], run_tool))
print(research(client, _("What is the context window? What is the prompt cache?"), [search], run_tool))

# %% [markdown] id="hints"
# - Which tool was `run_tool` asked to run? Who is meant to run that one?
# - Two types of block have an `input`, and only one of them is a call for your code.
# - After a pause there may be no results at all. Then the history has to end with the model's own reply.
