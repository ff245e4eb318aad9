# %% [markdown] id="statement" minutes=15
# ## Your agent survives its tools
#
# Start from `my_agent` as lesson 01 left it. Keep all that it does, and make it survive whatever a tool does.
#
# - Every call in a reply gets its result, even if another fails.
# - If `run_tool` raises, the result has `"is_error": True`, and gives the exception's type name and its message.
# - A call to a name that is not in `tools` never reaches `run_tool`. Its result is an error that lists the tools that exist.
# - `run_tool` may now return any value: a dict, a number, a time. Send a string as it is, and anything else as text.
# - Of an output longer than 20,000 characters, send the first 20,000 and a short note that it was cut.
#
# [In the lesson](lesson:02_tools#errors-intro)

# %% id="solution"
# include: result_for


def my_agent(client, task, tools, run_tool, max_steps=10):
    messages = [{"role": "user", "content": task}]
    for step in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)
        if reply.stop_reason != "tool_use":
            return {"status": "done", "text": text_of(reply)}
        results = [result_for(block, tools, run_tool) for block in reply.content if block.type == "tool_use"]
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": results})
    return {"status": "step_limit", "text": ""}

# %% id="try"
from course_lib.stress import stress


def run_tool(name, arguments):
    print(name, arguments)
    return Desk().read_ticket(**arguments)  # raises for 170: there is no such ticket


print(my_agent(client, _("Compare tickets 170 and 103."), Desk().schemas("read_ticket"), run_tool))
stress(my_agent, ["02"])  # staged faults of tools

# %% [markdown] id="hints"
# - Leave the loop alone. Move the work on one call into a helper that always returns a result block and never raises.
# - The `try` goes around one call and not around all of them. Remember that str(TimeoutError()) is empty.
# - In order: is the name among those in `tools`; run it; str() the value, or describe the exception with `type(error).__name__`; cut the text if it is too long.
