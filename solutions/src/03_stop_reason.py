# %% [markdown] id="title"
# # Exercises for 03. stop_reason
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("03.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:03_stop_reason)

# %% id="setup"
import json

from course_lib import check, connect, hint, model_id, record, set_language
from course_lib.scenarios.desk import Desk
from course_lib.views import show

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="audit-endings" exercise="03.1" minutes=7
# ## Audit the log
#
# The faulty night job ran for a month. Which of its successes were not?
#
# Write `audit_endings(runs)`. Each run is a dict like those in the cell below: `logged` is what the job wrote in its log, and `replies` holds the model's replies in order (there may be none). The job sets no stop sequences. Return, in order, the `id` of each run that was logged as `"done"` though the model had not finished.
#
# [In the lesson](lesson:03_stop_reason#words-intro)

# %% id="audit-endings-starter"
def audit_endings(runs):
    ...  # your code

# %% id="audit-endings-solution"
def audit_endings(runs):
    def finished(run):
        return bool(run["replies"]) and run["replies"][-1]["stop_reason"] == "end_turn"

    return [run["id"] for run in runs if run["logged"] == "done" and not finished(run)]

# %% id="audit-endings-try"
runs = [
    {"id": 1, "logged": "done", "replies": [{"stop_reason": "tool_use", "text": _("Done with 201.")}]},
    {"id": 2, "logged": "done", "replies": [{"stop_reason": "end_turn", "text": _("Nothing was open.")}]},
    {"id": 3, "logged": "failed", "replies": [{"stop_reason": "refusal", "text": ""}]},
]
print(audit_endings(runs))  # should be [1]

# %% [markdown] id="audit-endings-hints"
# - One of a reply's two fields is of no use here.
# - A run can be cut, recover, and finish. Which reply tells you how it ended?
# - Test for the one good ending, and don't list the bad ones. A run with no replies has no good ending.

# %% [markdown] id="exit-code" exercise="03.2" minutes=10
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
# Last night it woke the engineer on call with code 1, and every ticket turned out to be closed. Run the next two cells, and mend `exit_code`.
#
# [In the lesson](lesson:03_stop_reason#both-intro)

# %% id="exit-code-starter"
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

# %% id="exit-code-solution"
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

# %% id="exit-code-try"
desk = Desk()
with record() as recording:
    code = exit_code(client, _("Close tickets 201 to 203."), desk.schemas("close_ticket"), desk.run_tool, max_steps=4)
print(_("exit code:"), code, [each.response["stop_reason"] for each in recording.exchanges])
show(recording)

# %% [markdown] id="exit-code-hints"
# - Count the requests in the trace, and look at how the last one ended.
# - The loop has two ways out. Can the step counter alone tell them apart?
# - Let the last reply say which way it was. Check that a refusal on the last allowed step gives 2.

# %% [markdown] id="write-long" exercise="03.3" minutes=12
# ## Stitch a long answer
#
# A cut call must be thrown away, but cut text can be continued. Write `write_long(client, task, max_tokens)`, which gets a long answer in pieces. There are no tools.
#
# - Every request uses the given `max_tokens`.
# - When a reply is cut, keep it in the history, and ask in a user message for the model to continue.
# - Make at most 10 requests.
#
# Return `{"status": ..., "text": ...}`. The text is all the pieces so far, joined exactly as they came. The status is `"done"` if the model finished, and otherwise the last `stop_reason`.
#
# [In the lesson](lesson:03_stop_reason#whole-intro)

# %% id="write-long-starter"
def write_long(client, task, max_tokens):
    ...  # your code

# %% id="write-long-solution"
def write_long(client, task, max_tokens):
    messages, text = [{"role": "user", "content": task}], ""
    for step in range(10):
        reply = client.messages.create(model=MODEL, max_tokens=max_tokens, messages=messages)
        text += text_of(reply)
        if reply.stop_reason != "max_tokens":
            break
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": _("Continue exactly where you stopped.")})
    return {"status": "done" if reply.stop_reason == "end_turn" else reply.stop_reason, "text": text}

# %% id="write-long-try"
tickets = "\n\n".join(Desk().read_ticket(number) for number in (101, 102, 103))
print(write_long(client, _("Write a report on these tickets.\n\n") + tickets, max_tokens=70))

# %% [markdown] id="write-long-hints"
# - It is the agent loop again, with a request to continue where the tool's result used to be.
# - You keep two things, and both only grow: the history for the model, and the text for your caller.
# - Go on only after "max_tokens". Once out of the loop, by either way, the last reply's stop_reason decides the status.

# %% [markdown] id="my-agent" exercise="03.4" minutes=15
# ## Your agent names every ending
#
# Below is `my_agent` as lesson 02 left it; paste your own over it if you like. Keep all that it does, and teach it every stop reason.
#
# - The status is `"done"` only after `end_turn`, even if that reply is empty. Calls run only after `tool_use`.
# - The room for a reply starts at 1024 tokens. After `max_tokens`, drop the reply and ask again with twice the room, or with 16,000 if that is less. If it is cut even at 16,000, the status is `"max_tokens"`.
# - After `pause_turn`, append the reply and ask again.
# - Any other reason, known or not, ends the run with that reason as its status.
#
# Every request counts as a step. The result always has both keys, `"status"` and `"text"`. With one of the new statuses, any string will do for the text.
#
# [In the lesson](lesson:03_stop_reason#reasons-table)

# %% id="my-agent-solution"
def result_for(call, tools, run_tool):
    names = [tool["name"] for tool in tools]
    try:
        if call.name not in names:
            raise LookupError(_(f"There is no tool {call.name}. Tools: {names}"))
        text, failed = str(run_tool(call.name, call.input)), False
    except Exception as error:
        text, failed = f"{type(error).__name__}: {error}", True
    if len(text) > 20_000:
        text = text[:20_000] + _(f"\n[Cut: the whole has {len(text)} characters.]")
    return {"type": "tool_result", "tool_use_id": call.id, "content": text, "is_error": failed}


def my_agent(client, task, tools, run_tool, max_steps=10):
    messages, room = [{"role": "user", "content": task}], 1024
    for step in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=room, tools=tools, messages=messages)
        if reply.stop_reason == "tool_use":
            results = [result_for(block, tools, run_tool) for block in reply.content if block.type == "tool_use"]
            messages.append({"role": "assistant", "content": reply.content})
            messages.append({"role": "user", "content": results})
        elif reply.stop_reason == "pause_turn":
            messages.append({"role": "assistant", "content": reply.content})
        elif reply.stop_reason == "max_tokens" and room < 16_000:
            room = min(room * 2, 16_000)
        else:
            status = "done" if reply.stop_reason == "end_turn" else reply.stop_reason
            return {"status": status, "text": text_of(reply)}
    return {"status": "step_limit", "text": ""}

# %% [markdown] id="my-agent-hints"
# - Three reasons let the loop go on. Give each a branch, and let one `else` handle all the others.
# - The room is now a variable that lives outside the loop. A cut reply changes the room and leaves the history alone.
# - min() keeps the doubled room under the ceiling. When the room is already at the ceiling, a cut belongs in the `else`.

# %% [markdown] id="next"
# **Next:** [04. Context and cost](lesson:04_context_and_cost), or the [contents](lesson:contents).
