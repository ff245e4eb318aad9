# %% [markdown] id="statement" minutes=20
# ## Your agent clears old results
#
# Start from `my_agent` as you left it in lesson 03's exercises. Keep all that it does, and add a last argument, `budget=None`: a number of tokens, or `None` for no limit.
#
# After each `tool_use` reply, read from its `usage` how large the prompt was. That is the sum of `input_tokens` and the tokens written to and read from the cache ([lesson 05](lesson:05_prompt_cache#room-intro)).
#
# - **Within the budget,** or exactly at it: only append, as before.
# - **Over it:** run the calls and append as usual, and then clear. Every result but those in the newest message becomes a note of at most 100 characters that says it was cleared. The task and the calls stay. This is an edit, so remove the thinking blocks, the encrypted ones too.
# - **Over it on two such replies in a row:** clearing did not help. Stop with the status `"no_room"`.
#
# Note that `reply.content` holds the SDK's objects (`block.type`), while the results that you build are dicts (`block["type"]`).
#
# With a budget, your agent will name only one of the three failed payments, as `clear` did in the lesson. That is expected: clearing only frees space, and to keep facts it would need a scratchpad as well.
#
# [In the lesson](lesson:07_messages_and_scratchpad#clear-intro)

# %% id="solution"
# include: result_for


# include: prompt_size


# include: cleared


def my_agent(client, task, tools, run_tool, max_steps=10, budget=None):
    messages, room, was_over = [{"role": "user", "content": task}], 1024, False
    for step in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=room, tools=tools, messages=messages)
        if reply.stop_reason == "tool_use":
            over = budget is not None and prompt_size(reply.usage) > budget
            if over and was_over:
                return {"status": "no_room", "text": text_of(reply)}
            results = [result_for(block, tools, run_tool) for block in reply.content if block.type == "tool_use"]
            messages.append({"role": "assistant", "content": reply.content})
            messages.append({"role": "user", "content": results})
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
from inspect import signature


def run_tool(name, arguments):
    return logs.read_log(**arguments)


logs = PaymentLogs()
options = {"budget": 3000} if "budget" in signature(my_agent).parameters else {}
with record() as recording:
    print(my_agent(client, TASK, logs.schemas(), run_tool, max_steps=20, **options))
# with a budget, the size should fall each time it has passed 3000
print([each.response["usage"]["input_tokens"] for each in recording.exchanges if "usage" in each.response])

# %% [markdown] id="hints"
# - There are three new pieces: the size of the prompt, a function that clears a history, and a memory of whether the last reply was over the budget.
# - The size is the sum of three fields of `usage`. Clearing is an edit: which blocks does an edit make invalid, and in which messages?
# - Clear after you have appended. Then all messages between the first and the last change: the model's lose their thinking, and yours get stubs.
