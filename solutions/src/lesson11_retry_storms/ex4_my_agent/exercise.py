# %% [markdown] id="statement" minutes=20
# ## Your agent gets limits
#
# Start from `my_agent` as lesson 07 left it. Keep all that it does, and add three ways to stop. A **round** is all the calls of one reply. Test the first two conditions below after each round has run, before the next request.
#
# - `"circuit_open"`: in three rounds in a row every call failed, and the error texts were the same each time, in any order. The calls may differ.
# - `"too_many_tries"`: one action has failed five times, whatever came between. An action is a tool's name and its arguments, in any order; an argument may be a list. Its own success starts its count again.
# - `"api_error"`: the request to the model raised an exception (`except Exception` will do). The SDK has already retried, so don't.
#
# The result still has `"status"` and `"text"`.
#
# [In the lesson](lesson:11_retry_storms#breaker-intro)

# %% id="solution"
# include: result_for


# include: prompt_size


# include: cleared


def wall(rounds):
    """A round is a list of (action, text, failed), one for each call of a reply."""
    # include: circuit-and-tries
    return "too_many_tries" if max(tries.values(), default=0) >= 5 else None


def my_agent(client, task, tools, run_tool, max_steps=10, budget=None):
    messages, room, was_over, rounds = [{"role": "user", "content": task}], 1024, False, []
    for step in range(max_steps):
        try:
            reply = client.messages.create(model=MODEL, max_tokens=room, tools=tools, messages=messages)
        except Exception as error:  # the SDK has already retried what was worth retrying
            return {"status": "api_error", "text": str(error)}
        if reply.stop_reason == "tool_use":
            over = budget is not None and prompt_size(reply.usage) > budget
            if over and was_over:
                return {"status": "no_room", "text": text_of(reply)}
            calls = [block for block in reply.content if block.type == "tool_use"]
            results = [result_for(call, tools, run_tool) for call in calls]
            messages.append({"role": "assistant", "content": reply.content})
            messages.append({"role": "user", "content": results})
            actions = [json.dumps([call.name, call.input], sort_keys=True) for call in calls]
            rounds.append([(action, r["content"], r["is_error"]) for action, r in zip(actions, results, strict=True)])
            if status := wall(rounds):
                return {"status": status, "text": text_of(reply)}
            if over:
                messages = cleared(messages)
            was_over = over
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

stress(my_agent, ["11"])  # five staged faults: storms, errors that pass, and a failing API

# %% [markdown] id="hints"
# - Keep a list of rounds beside the history, as your agent clears old results out of the history to save space. Then the first two conditions can be a function of that list.
# - For each call keep its action, its text and whether it failed. json.dumps(..., sort_keys=True) makes an action that can be a dict's key.
# - The breaker needs only the last three rounds: no success in them, and equal sets of texts. For the tries, a failure adds 1 to its action's count, and a success sets it to 0.
