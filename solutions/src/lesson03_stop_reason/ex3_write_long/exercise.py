# %% [markdown] id="statement" minutes=12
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

# %% id="starter"
def write_long(client, task, max_tokens):
    ...  # your code

# %% id="solution"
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

# %% id="try"
tickets = "\n\n".join(Desk().read_ticket(number) for number in (101, 102, 103))
print(write_long(client, _("Write a report on these tickets.\n\n") + tickets, max_tokens=70))

# %% [markdown] id="hints"
# - It is the agent loop again, with a request to continue where the tool's result used to be.
# - You keep two things, and both only grow: the history for the model, and the text for your caller.
# - Go on only after "max_tokens". Once out of the loop, by either way, the last reply's stop_reason decides the status.
