# %% [markdown] id="statement" minutes=15
# ## Your agent names every ending
#
# Start from `my_agent` as lesson 02 left it. Keep all that it does, and teach it every stop reason.
#
# - The status is `"done"` only after `end_turn`, even if that reply is empty. Calls run only after `tool_use`.
# - The room for a reply starts at 1024 tokens. After `max_tokens`, drop the reply and ask again with twice the room, or with 16,000 if that is less. If it is cut even at 16,000, the status is `"max_tokens"`.
# - After `pause_turn`, append the reply and ask again.
# - Any other reason, known or not, ends the run with that reason as its status.
#
# Every request counts as a step. The result always has both keys, `"status"` and `"text"`. With one of the new statuses, any string will do for the text.
#
# [In the lesson](lesson:03_stop_reason#reasons-table)

# %% id="solution"
# include: result_for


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

# %% id="try"
from course_lib.stress import stress

stress(my_agent, ["03"])  # staged replies: cut short, paused, refused

# %% [markdown] id="hints"
# - Three reasons let the loop go on. Give each a branch, and let one `else` handle all the others.
# - The room is now a variable that lives outside the loop. A cut reply changes the room and leaves the history alone.
# - min() keeps the doubled room under the ceiling. When the room is already at the ceiling, a cut belongs in the `else`.
