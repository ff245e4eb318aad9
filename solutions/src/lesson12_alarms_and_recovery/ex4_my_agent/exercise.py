# %% [markdown] id="statement" minutes=30
# ## Your agent detects loops and returns its history
#
# Start from `my_agent` as lesson 11 left it. Keep all that it does. A round is all the calls of one reply. Call a round **stale** if each of its calls has already given the same result in an earlier round.
#
# - **After the third stale round in a row,** give an alarm (but not again after the fourth): add a `text` block with a warning after that round's results, in the same message. Your code that clears old results must cope with such a block.
# - **After the fifth,** stop with the status `"stuck"`, unless `"circuit_open"` or `"too_many_tries"` applies. A round with anything new starts the count again, for the alarm too.
# - **However the run ends,** the result has a third key, `"messages"`: the history, which the API must accept with a new user message after it. It holds every call that ran, with its result, and no call that didn't. After `"done"` it ends with the model's answer, unless that was empty.
#
# The last point touches every `return`. Look hardest at those that come between a reply and its results, as `"no_room"` may.
#
# [In the lesson](lesson:12_alarms_and_recovery#alarm-intro)

# %% id="solution"
# include: result_for


# include: prompt_size


# include: cleared-12


# include: stale


# include: wall


def my_agent(client, task, tools, run_tool, max_steps=10, budget=None):
    messages, room, was_over, rounds = [{"role": "user", "content": task}], 1024, False, []

    def ended(status, text=""):
        return {"status": status, "text": text, "messages": messages}

    for step in range(max_steps):
        try:
            reply = client.messages.create(model=MODEL, max_tokens=room, tools=tools, messages=messages)
        except Exception as error:  # the SDK has already retried what was worth retrying
            return ended("api_error", str(error))
        if reply.stop_reason == "tool_use":
            over = budget is not None and prompt_size(reply.usage) > budget
            if over and was_over:
                return ended("no_room", text_of(reply))
            calls = [block for block in reply.content if block.type == "tool_use"]
            results = [result_for(call, tools, run_tool) for call in calls]
            messages.append({"role": "assistant", "content": reply.content})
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
        elif reply.stop_reason == "pause_turn":
            messages.append({"role": "assistant", "content": reply.content})
        elif reply.stop_reason == "max_tokens" and room < 16_000:
            room = min(room * 2, 16_000)
        elif reply.stop_reason == "end_turn":
            if reply.content:
                messages.append({"role": "assistant", "content": reply.content})
            return ended("done", text_of(reply))
        else:
            return ended(reply.stop_reason, text_of(reply))
    return ended("step_limit")

# %% id="try"
from course_lib.stress import stress

stress(my_agent, ["12"])  # one stuck run, and two healthy ones

# %% [markdown] id="hints"
# - Your list of rounds already has all that you need to count the stale ones. For "messages", find every `return`: a small inner function can build them all.
# - Go through the rounds with a set of what has been seen. Stop only after both the reply and its results are in the history.
# - A refused or cut reply stays out of the history, and so does an empty one. And if your clearing gives every block a "content", mind that a text block can't have one.
