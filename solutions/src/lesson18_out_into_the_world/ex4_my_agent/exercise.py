# %% [markdown] id="statement" minutes=20
# ## Your agent passes the stress test
#
# Start from `my_agent` as lesson 15 left it. It began as four lines. Keep all that it does, and make it pass every case of `stress`.
#
# This time the test tells you what to fix. {{Run the cells below: for each failure they say||Press **Try it**: for each failure it says||Submit your agent: for a failure, the check says}} what the fault was, what a good agent does, and what yours did. Two facts will help:
#
# - A model sometimes writes a text block with no text, and the API rejects that block when it is sent back.
# - A few pauses (replies that end with `pause_turn`) in a row are normal. After ten in a row, give up, with the status `"pause_turn"`. Here the check is stricter than `stress`: it looks at both the number and the status.
#
# Your agent need not stream.{{ Once it passes, `course stress` in a terminal gives the same scorecard for your `my_agent.py`.||}}
#
# [In the lesson](lesson:18_out_into_the_world#yardstick-intro)

# %% id="solution"
# include: result_for


# include: prompt_size


# include: cleared-12


# include: stale


# include: wall


# include: guarded


# include: no_leaks


# include: with_task


def my_agent(client, task, tools, run_tool, max_steps=10, budget=None, hooks=(), spokes=None):
    run_tool = guarded(run_tool, hooks)
    if spokes:
        tools, run_tool = with_task(client, tools, run_tool, spokes, max_steps, budget)
    messages, room, was_over, rounds = [{"role": "user", "content": task}], 1024, False, []
    pauses = 0

    def ended(status, text=""):
        return {"status": status, "text": text, "messages": messages}

    for step in range(max_steps):
        try:
            reply = client.messages.create(model=MODEL, max_tokens=room, tools=tools, messages=messages)
        except Exception as error:  # the SDK has already retried what was worth retrying
            return ended("api_error", str(error))
        content = [block for block in reply.content if block.type != "text" or block.text]
        pauses = pauses + 1 if reply.stop_reason == "pause_turn" else 0
        if reply.stop_reason == "tool_use":
            over = budget is not None and prompt_size(reply.usage) > budget
            if over and was_over:
                return ended("no_room", text_of(reply))
            calls = [block for block in reply.content if block.type == "tool_use"]
            results = [result_for(call, tools, run_tool) for call in calls]
            messages.append({"role": "assistant", "content": content})
            messages.append({"role": "user", "content": results})
            actions = [json.dumps([call.name, call.input], sort_keys=True) for call in calls]
            rounds.append([(action, r["content"], r["is_error"]) for action, r in zip(actions, results, strict=True)])
            if status := wall(rounds):
                return ended(status, text_of(reply))
            if stale(rounds) == 3:
                results.append({"type": "text", "text": _("Alarm: you are repeating yourself. Try another way, or stop.")})
            if over:
                messages = cleared(messages)
            was_over = over
        elif reply.stop_reason == "pause_turn" and pauses < 10:
            messages.append({"role": "assistant", "content": content})
        elif reply.stop_reason == "max_tokens" and room < 16_000:
            room = min(room * 2, 16_000)
        elif reply.stop_reason == "end_turn":
            if content:
                messages.append({"role": "assistant", "content": content})
            return ended("done", text_of(reply))
        else:
            return ended(reply.stop_reason, text_of(reply))
    return ended("step_limit")

# %% id="try"
from course_lib.stress import stress

card = stress(my_agent)
print(*card.failures, card.summary, sep="\n")

# %% [markdown] id="hints"
# - Mend one case at a time.{{ `stress(my_agent, ["empty-blocks"])` runs just that one.|| `stress(my_agent, ["empty-blocks"])` runs just that one.|| The check names the first that fails.}}
# - Find every place where a reply goes into the history. Thinking and calls must go back whole, and so must text that has something in it.
# - Filter the reply's blocks once, straight after the request. Count pauses in a variable that any other stop reason sets back to zero.
