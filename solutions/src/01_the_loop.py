# %% [markdown] id="title"
# # Exercises for 01. The loop
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("01.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:01_the_loop)

# %% id="setup"
import json
import re

from course_lib import check, connect, hint, model_id, record, set_language
from course_lib.scenarios.desk import Desk
from course_lib.views import show

set_language(_("en"))
client = connect("sim")
MODEL = model_id("small")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="route-ticket" exercise="01.1" minutes=12
# ## The simplest thing that works
#
# Sorting mail needs no agent, and sometimes no model. Write the workflow `route_ticket(client, text)`, which returns `"billing"`, `"delivery"`, `"technical"` or `"human"`.
#
# - If the text holds an invoice number, `INV-` and five digits, it is `"billing"`. Don't ask the model.
# - Otherwise make **one** request. Code will read the answer, so ask for [structured output](lesson:00_one_call#path): an object with one required key. Give that key the schema `{"type": "string", "enum": ["billing", "delivery", "technical", "other"]}`, where `enum` lists the only values allowed.
# - Return `"human"` if the model chooses `"other"`, or if the reply's `stop_reason` is not `"end_turn"`.
#
# [In the lesson](lesson:01_the_loop#workflow-intro)

# %% id="route-ticket-starter"
def route_ticket(client, text):
    ...  # your code

# %% id="route-ticket-solution"
def route_ticket(client, text):
    if re.search(r"INV-\d{5}", text):
        return "billing"
    shape = {
        "type": "object",
        "properties": {"team": {"type": "string", "enum": ["billing", "delivery", "technical", "other"]}},
        "required": ["team"],
        "additionalProperties": False,
    }
    reply = client.messages.create(
        model=MODEL,
        max_tokens=1024,
        system=_("Choose the team that should answer this letter."),
        messages=[{"role": "user", "content": text}],
        output_config={"format": {"type": "json_schema", "schema": shape}},
    )
    if reply.stop_reason != "end_turn":
        return "human"
    team = json.loads(text_of(reply))["team"]
    return "human" if team == "other" else team

# %% id="route-ticket-try"
for text in (_("Where is INV-20931?"), _("The app crashes."), _("Do you buy old books?")):
    print(text, "→", route_ticket(client, text))

# %% [markdown] id="route-ticket-hints"
# - Try the free test first, and return at once if it matches. In a regular expression, \d{5} means five digits.
# - Start from lesson 00's `shape`, with one key in `properties`. It goes in the request as output_config={"format": {"type": "json_schema", "schema": shape}}.
# - Look at reply.stop_reason first. Then json.loads(text_of(reply)) is a dict, and the team is under your key.

# %% [markdown] id="my-agent" exercise="01.2" minutes=15
# ## Your own agent
#
# This function is yours to keep: it will grow in later lessons. Try to write it from the four lines of pseudocode, without looking at the lesson's code.
#
# Write `my_agent(client, task, tools, run_tool, max_steps=10)`. `tools` is the list of tool definitions for the request, and `run_tool(name, arguments)` runs a call and returns a string.
#
# - When the model answers without calling a tool, return `{"status": "done", "text": its text}`.
# - Make at most `max_steps` requests. If the last one still calls a tool, return `{"status": "step_limit", "text": ""}`.
# - Put each reply into the history whole. It may begin with a thinking block.
#
# The check also counts how many scenarios from the whole course your agent already passes. That number is meant to be low for now.
#
# [In the lesson](lesson:01_the_loop#pseudocode)

# %% id="my-agent-starter"
def my_agent(client, task, tools, run_tool, max_steps=10):
    # 1. the history starts as the task
    # 2. ask the model
    # 3. if it calls a tool: run it, append the call and its result, go to 2
    # 4. otherwise: return its answer
    ...

# %% id="my-agent-solution"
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

# %% id="my-agent-try"
desk = Desk()
print(my_agent(client, _("What fixed ticket 107?"), desk.schemas("read_ticket"), desk.run_tool))

# %% [markdown] id="my-agent-hints"
# - Make the list of messages once, before the loop. A `for` over range(max_steps) gives you the fuse.
# - The model wants a tool when reply.stop_reason is "tool_use". Its calls are the blocks of that type, each with a name, an input and an id.
# - Each round appends two messages: an assistant one with reply.content, then a user one with a list of blocks that have "type": "tool_result", "tool_use_id" and "content".

# %% [markdown] id="investigate" exercise="01.3" minutes=8
# ## It asks the same thing for ever
#
# `investigate` returns the model's answer and its trail, the list of tickets that it read. If its fuse blows, the answer is `None`.
#
# It passed its author's test on ticket 102. On ticket 107 it goes round in circles, and the API reports no error. Run the next two cells, read the trail and the last request, and mend the function.
#
# [In the lesson](lesson:01_the_loop#react)

# %% id="investigate-starter"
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

# %% id="investigate-solution"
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

# %% id="investigate-try"
desk = Desk()
with record() as recording:
    print(investigate(client, _("What fixed ticket 107?"), desk.schemas("read_ticket"), desk.run_tool))
show(recording)  # the last request, and the reply to it

# %% [markdown] id="investigate-hints"
# - Put yourself in the model's place. With only that last request in front of you, what would you ask for?
# - Count the messages in the eighth request. How many should there be after seven rounds?
# - Find the line that makes the next request's history. What does it start from each time?

# %% [markdown] id="dry-run" exercise="01.4" minutes=12
# ## A dry run
#
# Before you let an agent loose on real customers, you want to see what it *would* do.
#
# Write `dry_run(client, task, tools, run_tool, writes)`, where `writes` is the set of names of the tools that change something. (A set is a collection with no order and no repeats. Test it as you would a list: `name in writes`.) Offer the model all the tools. Really run the others, but only note down the calls to those in `writes`, and let the model carry on to the end as though they had worked. Ten steps are enough.
#
# Return the noted calls in order, as a list of `(name, arguments)` pairs.
#
# [In the lesson](lesson:01_the_loop#gate-intro)

# %% id="dry-run-starter"
def dry_run(client, task, tools, run_tool, writes):
    ...  # your code

# %% id="dry-run-solution"
def dry_run(client, task, tools, run_tool, writes):
    plan = []

    def pretend(name, arguments):
        if name not in writes:
            return run_tool(name, arguments)
        plan.append((name, arguments))
        return _("Accepted.")

    my_agent(client, task, tools, pretend)
    return plan

# %% id="dry-run-try"
desk = Desk()
tools = desk.schemas("read_ticket", "send_reply", "close_ticket")
task = _("Send the customer in ticket 105 the fix, and close the ticket.")
print(dry_run(client, task, tools, desk.run_tool, {"send_reply", "close_ticket"}))
print(desk.tickets[105])  # still open, with no replies

# %% [markdown] id="dry-run-hints"
# - The decision belongs in the gap between the model's intent and your action.
# - A call that you skip is still a call. What does the model need to get back in order to move on?
# - You can reuse my_agent: give it a run_tool of your own, which either passes a call on, or notes it and returns a few words.

# %% [markdown] id="next"
# **Next:** [02. Tools](lesson:02_tools), or the [contents](lesson:contents).
