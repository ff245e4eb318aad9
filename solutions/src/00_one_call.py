# %% [markdown] id="title"
# # Exercises for 00. One call
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("00.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:00_one_call)

# %% id="setup"
import anthropic

from course_lib import check, connect, hint, model_id, set_language

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="final-text" exercise="00.1" minutes=7
# ## The final text
#
# A model can write a draft, think again, and only then give its answer. `text_of` would glue the draft to the answer.
#
# Write `final_text(reply)`. It returns the text blocks at the **end** of `reply.content`, those after the last block of any other type, joined with nothing between them. If the reply does not end with text, it returns `None`.
#
# | the reply's blocks | result |
# |---|---|
# | thinking, text `"Bill"`, text `"ing"` | `"Billing"` |
# | text `"Delivery?"`, thinking, text `"Billing"` | `"Billing"` |
# | text `"Delivery?"`, thinking | `None` |
# | none at all | `None` |
#
# [In the lesson](lesson:00_one_call#blocks)

# %% id="final-text-starter"
def final_text(reply):
    ...  # your code

# %% id="final-text-solution"
def final_text(reply):
    text = ""
    for block in reply.content:
        text = text + block.text if block.type == "text" else ""
    return text or None

# %% [markdown] id="final-text-hints"
# - Only a block whose `type` is "text" has a `.text`. Look at the type before anything else.
# - Go through the blocks in order, collecting text. What should happen to what you have collected when a block of another type comes?
# - Start collecting afresh at each block that is not text. At the end, an empty collection means None.

# %% [markdown] id="follow-up" exercise="00.2" minutes=10
# ## A follow-up question
#
# Write `follow_up(client, system, first, second)`. It asks the model the question `first`, then asks `second` in the same conversation, and returns the text of the second answer.
#
# The second question may refer to the first answer ("Which code did you give me?"). The system prompt `system` holds for the whole conversation. Use the `client` that is passed in, with `model=MODEL`.
#
# [In the lesson](lesson:00_one_call#memory)

# %% id="follow-up-starter"
def follow_up(client, system, first, second):
    ...  # your code

# %% id="follow-up-solution"
def follow_up(client, system, first, second):
    messages = []
    for question in (first, second):
        messages.append({"role": "user", "content": question})
        reply = client.messages.create(model=MODEL, max_tokens=1024, system=system, messages=messages)
        messages.append({"role": "assistant", "content": reply.content})
    return text_of(reply)

# %% id="follow-up-try"
print(follow_up(client, _("Be brief."), _("My order number is 5120."), _("What is my order number?")))

# %% [markdown] id="follow-up-hints"
# - It takes two requests, and the second knows only what you put in it.
# - Write down what a person would need to read in order to answer the second question. One of those lines was written by the model.
# - The second request has three messages, with the roles user, assistant, user. Both requests need `system`.

# %% [markdown] id="mend-request" exercise="00.3" minutes=10
# ## Mend the request
#
# A colleague wrote `mend_request(rules, chat_log)` to turn the shop's chat log into the arguments of `messages.create`. Every request that it makes gets a 400.
#
# Run the next two cells to see the error, and mend the function. There may be more than one fault. The model must still get the rules, as its standing instructions, and every line of the chat under the right role.
#
# [In the lesson](lesson:00_one_call#errors)

# %% id="mend-request-starter"
def mend_request(rules, chat_log):
    messages = [{"role": "system", "content": rules}]
    for line in chat_log:
        role = "user" if line["author"] == "customer" else "assistant"
        messages.append({"role": role, "content": line["text"], "time": line["time"]})
    return {"model": MODEL, "max_tokens": 1024, "messages": messages}

# %% id="mend-request-solution"
def mend_request(rules, chat_log):
    messages = []
    for line in chat_log:
        role = "user" if line["author"] == "customer" else "assistant"
        messages.append({"role": role, "content": line["text"]})
    return {"model": MODEL, "max_tokens": 1024, "system": rules, "messages": messages}

# %% id="mend-request-try"
chat_log = [
    {"time": "10:01", "author": "customer", "text": _("My order number is 5120.")},
    {"time": "10:02", "author": "shop", "text": _("Thank you.")},
    {"time": "10:09", "author": "customer", "text": _("What is my order number?")},
]
try:
    print(text_of(client.messages.create(**mend_request(_("Be brief."), chat_log))))
except anthropic.BadRequestError as error:
    print(error.body["error"]["message"])

# %% [markdown] id="mend-request-hints"
# - The API reports one fault at a time. Follow the path at the start of the message, mend that, and run the cell again.
# - Compare one of these messages with one from the lesson. Which keys does each have?
# - In the lesson the rules were not in `messages` at all. The dict that you return can have more than three keys.

# %% [markdown] id="next"
# **Next:** [01. The loop](lesson:01_the_loop), or the [contents](lesson:contents).
