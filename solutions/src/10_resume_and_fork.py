# %% [markdown] id="title"
# # Exercises for 10. Resume and fork
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("10.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:10_resume_and_fork)

# %% id="setup"
import copy

from course_lib import check, connect, hint, model_id, record, set_language
from course_lib.scenarios.desk import Desk
from course_lib.scenarios.post import Journal, Post, Power, PowerCut
from course_lib.views import show

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}

# %% [markdown] id="fork-point" exercise="10.1" minutes=5
# ## Where did they part?
#
# You have found two saved histories, and want to know how much of a trunk they share.
#
# Write `fork_point(first, second)`, which returns how many messages the two lists have in common at their start. Messages are the same if they are equal as dicts. The lists may have any lengths, including zero.
#
# [In the lesson](lesson:10_resume_and_fork#fork-intro)

# %% id="fork-point-starter"
def fork_point(first, second):
    ...  # your code

# %% id="fork-point-solution"
def fork_point(first, second):
    shared = 0
    while shared < min(len(first), len(second)) and first[shared] == second[shared]:
        shared += 1
    return shared

# %% id="fork-point-try"
trunk = [user(_("What is the fix?")), assistant(_("Update the app."))]
short = [*trunk, user(_("Draft a short letter."))]
formal = [*trunk, user(_("Draft a formal letter."))]
print(fork_point(short, formal), fork_point(trunk, short))  # both should be 2

# %% [markdown] id="fork-point-hints"
# - Walk along both lists together, and stop at the first pair that differs.
# - There may be no such pair: a trunk and its own branch never differ.
# - Keep a count. Go on while it is less than both lengths and the messages at that place are equal.

# %% [markdown] id="branch-out" exercise="10.2" minutes=10
# ## Branches that overhear each other
#
# We asked one branch for a short letter and another for a formal one. The formal letter came out short too.
#
# `branch_out(client, history, ideas, tools)` tries each idea in a branch of its own. `history` ends with a user message that holds tool results. Run the next two cells, find the cause, and mend it.
#
# - Each request holds the whole history and then just one idea.
# - The result is a list with a branch for each idea, in order: the history, the idea, and the model's reply.
# - `history` is left as it was. Editing any part of a branch later must change neither `history` nor another branch.
#
# [In the lesson](lesson:10_resume_and_fork#cache-intro)

# %% id="branch-out-starter"
def branch_out(client, history, ideas, tools):
    branches = []
    for idea in ideas:
        messages = [dict(message) for message in history]
        messages[-1]["content"] += [{"type": "text", "text": idea}]
        reply = client.messages.create(model=MODEL, max_tokens=2000, tools=tools, messages=messages)
        messages.append(assistant(reply.content))
        branches.append(messages)
    return branches

# %% id="branch-out-solution"
def branch_out(client, history, ideas, tools):
    branches = []
    for idea in ideas:
        messages = copy.deepcopy(history)
        messages[-1]["content"] += [{"type": "text", "text": idea}]
        reply = client.messages.create(model=MODEL, max_tokens=2000, tools=tools, messages=messages)
        messages.append(assistant(reply.content))
        branches.append(messages)
    return branches

# %% id="branch-out-try"
history = [
    user(_("Read ticket 101.")),
    assistant([{"type": "tool_use", "id": "a", "name": "read_ticket", "input": {"ticket_id": 101}}]),
    user([{"type": "tool_result", "tool_use_id": "a", "content": Desk().read_ticket(101)}]),
]
ideas = [_("Draft a short letter."), _("Draft a formal letter.")]
with record() as recording:
    branch_out(client, history, ideas, Desk().schemas("read_ticket"))
show(recording)  # the last branch's request and its reply

# %% [markdown] id="branch-out-hints"
# - Read the last branch's request. What is in it that should not be, and where was it kept between the two requests?
# - A message is a dict that holds a list of blocks. Which of the two does the function copy? On a list, += changes the list itself.
# - Avoiding += cures the requests, but old blocks are still shared. Each branch needs a copy of every level, and the copy module can make one.

# %% [markdown] id="effects-after" exercise="10.3" minutes=12
# ## What a fork won't undo
#
# Before someone goes back to an earlier step, your program should warn them of what has been done since.
#
# Write `effects_after(messages, step, writing)`. The fork keeps the first `step` replies of the model. Look at the calls in all *later* replies to the tools named in the list `writing`, and return a dict from a call's `id` to its state:
#
# | the call's result | state |
# |---|---|
# | is not an error | `"done"` |
# | is missing | `"unknown"` |
# | is an error whose text begins with `Interrupted` | `"unknown"` |
# | is any other error | leave the call out: the tool refused |
#
# A message's `content` is a string or a list of dicts. A result's `content` is a string, and only errors have the key `is_error`. A reply may hold several calls or none, and results may come in any order. Two replies may stand side by side, as they do after `pause_turn`.
#
# [In the lesson](lesson:10_resume_and_fork#undo-intro)

# %% id="effects-after-starter"
def effects_after(messages, step, writing):
    ...  # your code

# %% id="effects-after-solution"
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

# %% id="effects-after-try"
messages = [user(_("Close tickets 201, 202 and 203."))]
for call_id, number in {"a": 201, "b": 202, "c": 203}.items():
    call = {"type": "tool_use", "id": call_id, "name": "close_ticket", "input": {"ticket_id": number}}
    result = {"type": "tool_result", "tool_use_id": call_id, "content": Desk().close_ticket(number)}
    messages += [assistant([call]), user([result])]
messages.pop()  # the power failed before the last result was saved
print(effects_after(messages, 1, ["close_ticket"]))  # b should be done, and c unknown

# %% [markdown] id="effects-after-hints"
# - A step is a message of the assistant, however many calls it holds. Count those as you go.
# - Start from the calls, not from the results: the call that matters most may have no result.
# - Enter each late writing call as unknown. When you meet a result with its tool_use_id, change the entry, keep it or delete it.

# %% [markdown] id="send-once" exercise="10.4" minutes=15
# ## Exactly one letter
#
# This mail service issues its own keys, and remembers a used key only until the end of the day. You have a journal on the disk:
#
# | method | what it does |
# |---|---|
# | `post.new_key()` | Returns a key that it has never issued before. Unused keys do no harm. |
# | `post.send(key, text)` | Delivers the letter and returns a receipt. Given the same key again that day, it only returns the same receipt. On a later day it delivers again. |
# | `journal.put(name, value)` | Stores a string or a dict under a name, whole or not at all. |
# | `journal.get(name)` | Returns a copy of what is stored, or `None`. |
#
# Write `send_once(journal, post, letter_id, text)`, which returns the letter's receipt. However often it is called with one `letter_id`, a string, exactly one letter must arrive. Different ids are different letters, even with the same text.
#
# The power may fail just before or after any `new_key`, `send` or `put`, and more than once. Your variables are then lost, and the function is called again the same day. Once it has returned a receipt, it may be called again on any later day too.
#
# [In the lesson](lesson:10_resume_and_fork#key-intro)

# %% id="send-once-starter"
def send_once(journal, post, letter_id, text):
    ...  # your code

# %% id="send-once-solution"
def send_once(journal, post, letter_id, text):
    entry = journal.get(letter_id)
    if entry is None:
        entry = {"key": post.new_key()}
        journal.put(letter_id, entry)  # the intent, before the act
    if "receipt" not in entry:
        entry["receipt"] = post.send(entry["key"], text)
        journal.put(letter_id, entry)
    return entry["receipt"]

# %% id="send-once-try"
text = _("Your refund is on its way.")
for moment in range(1, 9):
    power = Power(cut_at=moment)
    journal, post = Journal(power), Post(power)
    try:
        send_once(journal, post, "refund-105", text)
        when = _("no cut")
    except PowerCut as cut:
        when = str(cut)
    power.restore()
    send_once(journal, post, "refund-105", text)
    print(_(f"{when:<28} letters: {len(post.delivered)}"))

# %% [markdown] id="send-once-hints"
# - Suppose that the power fails just after the letter has left. What must the journal hold by then for the next call to be harmless?
# - A letter is in one of three states: never begun, begun with an unknown outcome, and finished. The journal must tell them apart.
# - Write twice: the key before sending, and the receipt after. A key with no receipt means send again with that key. A receipt means don't send at all.

# %% [markdown] id="next"
# **Next:** [lesson 11](lesson:11_retry_storms), or the [contents](lesson:contents).
