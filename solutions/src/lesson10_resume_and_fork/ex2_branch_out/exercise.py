# %% [markdown] id="statement" minutes=10
# ## Branches that overhear each other
#
# We asked one branch for a short letter and another for a formal one. The formal letter came out short too.
#
# `branch_out(client, history, ideas, tools)` tries each idea in a branch of its own. `history` ends with a user message that holds tool results. {{Run the cells below,||Read the output below,}} find the cause, and mend it.
#
# - Each request holds the whole history and then just one idea.
# - The result is a list with a branch for each idea, in order: the history, the idea, and the model's reply.
# - `history` is left as it was. Editing any part of a branch later must change neither `history` nor another branch.
#
# [In the lesson](lesson:10_resume_and_fork#cache-intro)

# %% id="starter"
def branch_out(client, history, ideas, tools):
    branches = []
    for idea in ideas:
        messages = [dict(message) for message in history]
        messages[-1]["content"] += [{"type": "text", "text": idea}]
        reply = client.messages.create(model=MODEL, max_tokens=2000, tools=tools, messages=messages)
        messages.append(assistant(reply.content))
        branches.append(messages)
    return branches

# %% id="solution"
def branch_out(client, history, ideas, tools):
    branches = []
    for idea in ideas:
        messages = copy.deepcopy(history)
        messages[-1]["content"] += [{"type": "text", "text": idea}]
        reply = client.messages.create(model=MODEL, max_tokens=2000, tools=tools, messages=messages)
        messages.append(assistant(reply.content))
        branches.append(messages)
    return branches

# %% id="try"
history = [
    user(_("Read ticket 101.")),
    assistant([{"type": "tool_use", "id": "a", "name": "read_ticket", "input": {"ticket_id": 101}}]),
    user([{"type": "tool_result", "tool_use_id": "a", "content": Desk().read_ticket(101)}]),
]
ideas = [_("Draft a short letter."), _("Draft a formal letter.")]
with record() as recording:
    branch_out(client, history, ideas, Desk().schemas("read_ticket"))
show(recording)  # the last branch's request and its reply

# %% [markdown] id="hints"
# - Read the last branch's request. What is in it that should not be, and where was it kept between the two requests?
# - A message is a dict that holds a list of blocks. Which of the two does the function copy? On a list, += changes the list itself.
# - Avoiding += cures the requests, but old blocks are still shared. Each branch needs a copy of every level, and the copy module can make one.
