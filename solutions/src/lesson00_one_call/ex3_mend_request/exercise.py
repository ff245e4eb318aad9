# %% [markdown] id="statement" minutes=10
# ## Mend the request
#
# A colleague wrote `mend_request(rules, chat_log)` to turn the shop's chat log into the arguments of `messages.create`. Every request that it makes gets a 400.
#
# {{Run the cells below to see the error,||Read the error under the trial,||Read the error below,}} and mend the function. There may be more than one fault. The model must still get the rules, as its standing instructions, and every line of the chat under the right role.
#
# [In the lesson](lesson:00_one_call#errors)

# %% id="starter"
def mend_request(rules, chat_log):
    messages = [{"role": "system", "content": rules}]
    for line in chat_log:
        role = "user" if line["author"] == "customer" else "assistant"
        messages.append({"role": role, "content": line["text"], "time": line["time"]})
    return {"model": MODEL, "max_tokens": 1024, "messages": messages}

# %% id="solution"
def mend_request(rules, chat_log):
    messages = []
    for line in chat_log:
        role = "user" if line["author"] == "customer" else "assistant"
        messages.append({"role": role, "content": line["text"]})
    return {"model": MODEL, "max_tokens": 1024, "system": rules, "messages": messages}

# %% id="try"
chat_log = [
    {"time": "10:01", "author": "customer", "text": _("My order number is 5120.")},
    {"time": "10:02", "author": "shop", "text": _("Thank you.")},
    {"time": "10:09", "author": "customer", "text": _("What is my order number?")},
]
try:
    print(text_of(client.messages.create(**mend_request(_("Be brief."), chat_log))))
except anthropic.BadRequestError as error:
    print(error.body["error"]["message"])

# %% [markdown] id="hints"
# - The API reports one fault at a time. Follow the path at the start of the message, mend that, {{and run the cell again.||and press **Try it** again.||and submit again.}}
# - Compare one of these messages with one from the lesson. Which keys does each have?
# - In the lesson the rules were not in `messages` at all. The dict that you return can have more than three keys.
