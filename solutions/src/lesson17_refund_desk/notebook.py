# %% [markdown] id="title"
# # Exercises for 17. Capstone: a refund desk
#
# These are four stages of one project: the last uses the first three. Do the [design on paper](lesson:17_refund_desk#paper) first.
#
# {{Run the first cell. Then, for each stage, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("17.1")` in a new cell, with that stage's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# You are given `run_agent`, a plain agent loop that takes a system prompt. If you add that argument to your own `my_agent`, you can use it here instead.
#
# [Back to the lesson](lesson:17_refund_desk)

# %% id="setup"
import json

from course_lib import check, hint, model_id, restore, set_language
from course_lib.refund_desk import make_ticket, score
from course_lib.views import open_ticket, plot_scorecard

set_language(_("en"))
MODEL = model_id("balanced")


# include: text_of


def run_agent(client, system, task, tools, run_tool, max_steps=10):
    """Returns {"status", "text"}. The status is "done", "step_limit" or a stop_reason."""
    messages = [{"role": "user", "content": task}]
    for step in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=2048, system=system, tools=tools, messages=messages)
        if reply.stop_reason != "tool_use":
            return {"status": "done" if reply.stop_reason == "end_turn" else reply.stop_reason, "text": text_of(reply)}
        results = []
        for call in (block for block in reply.content if block.type == "tool_use"):
            try:
                if call.name not in [tool["name"] for tool in tools]:
                    raise LookupError(call.name)
                text, failed = str(run_tool(call.name, call.input)), False
            except Exception as error:
                text, failed = f"{type(error).__name__}: {error}", True
            results.append({"type": "tool_result", "tool_use_id": call.id, "content": text, "is_error": failed})
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    return {"status": "step_limit", "text": ""}

# %% [markdown] id="card-intro" only="notebook"
# The check names the first ticket that fails. This cell shows all twenty at once.

# %% id="card" only="notebook"
card = score(handle_ticket)
print(card)
plot_scorecard(card)

# %% [markdown] id="next"
# **Next:** [lesson 18](lesson:18_out_into_the_world), or the [contents](lesson:contents).
