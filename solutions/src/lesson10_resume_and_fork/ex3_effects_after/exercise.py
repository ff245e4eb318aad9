# %% [markdown] id="statement" minutes=12
# ## What a fork won't undo
#
# Before someone goes back to an earlier step, your program should warn them of what has been done since.
#
# Write `effects_after(messages, step, writing)`. The fork keeps the first `step` replies of the model. The list `writing` names the tools with side effects. Find the calls to those tools in all *later* replies, and return a dict from each call's `id` to its state:
#
# | the call's result | state |
# |---|---|
# | is not an error | `"done"` |
# | is missing | `"unknown"` |
# | is an error whose text begins with `Interrupted` | `"unknown"` |
# | is any other error | leave the call out: the tool refused |
#
# A message's `content` is a string or a list of dicts. A result's `content` is a string, and only errors have the key `is_error`. A reply may hold several calls or none, and results may come in any order. Two replies may follow each other with no user message between them, as they do after `pause_turn`.
#
# [In the lesson](lesson:10_resume_and_fork#undo-intro)

# %% id="starter"
def effects_after(messages, step, writing):
    ...  # your code

# %% id="solution"
def effects_after(messages, step, writing):
    effects, replies = {}, 0
    for message in messages:
        replies += message["role"] == "assistant"
        if replies <= step or isinstance(message["content"], str):
            continue
        for block in message["content"]:
            if block["type"] == "tool_use" and block["name"] in writing:
                effects[block["id"]] = "unknown"
            elif block["type"] == "tool_result" and block["tool_use_id"] in effects:
                if not block.get("is_error"):
                    effects[block["tool_use_id"]] = "done"
                elif not block["content"].startswith("Interrupted"):
                    del effects[block["tool_use_id"]]
    return effects

# %% id="try"
messages = [user(_("Close tickets 201, 202 and 203."))]
for call_id, number in {"a": 201, "b": 202, "c": 203}.items():
    call = {"type": "tool_use", "id": call_id, "name": "close_ticket", "input": {"ticket_id": number}}
    result = {"type": "tool_result", "tool_use_id": call_id, "content": Desk().close_ticket(number)}
    messages += [assistant([call]), user([result])]
messages.pop()  # the power failed before the last result was saved
print(effects_after(messages, 1, ["close_ticket"]))  # b should be done, and c unknown

# %% [markdown] id="hints"
# - A step is a message of the assistant, however many calls it holds. Count those as you go.
# - Start from the calls, not from the results: the call that matters most may have no result.
# - First enter each later call to a tool in `writing` as unknown. When you meet a result with its tool_use_id, change the entry, keep it or delete it.
