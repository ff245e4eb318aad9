# %% [markdown] id="statement" minutes=10
# ## A follow-up question
#
# Write `follow_up(client, system, first, second)`. It asks the model the question `first`, then asks `second` in the same conversation, and returns the text of the second answer.
#
# The second question may refer to the first answer ("Which code did you give me?"). The system prompt `system` holds for the whole conversation. Use the `client` that is passed in, with `model=MODEL`.
#
# [In the lesson](lesson:00_one_call#memory)

# %% id="starter"
def follow_up(client, system, first, second):
    ...  # your code

# %% id="solution"
def follow_up(client, system, first, second):
    messages = []
    for question in (first, second):
        messages.append({"role": "user", "content": question})
        reply = client.messages.create(model=MODEL, max_tokens=1024, system=system, messages=messages)
        messages.append({"role": "assistant", "content": reply.content})
    return text_of(reply)

# %% id="try"
print(follow_up(client, _("Be brief."), _("My order number is 5120."), _("What is my order number?")))

# %% [markdown] id="hints"
# - It takes two requests, and the second knows only what you put in it.
# - Write down what a person would need to read in order to answer the second question. One of those lines was written by the model.
# - The second request has three messages, with the roles user, assistant, user. Both requests need `system`.
