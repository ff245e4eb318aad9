# %% [markdown] id="statement" minutes=12
# ## "But I never approved that"
#
# The manager approved one refund of 12 dollars. By evening the agent had paid hundreds more, and sent a letter while she was at lunch.
#
# `approval_hook(writing, ask)` returns a hook, `hook(name, arguments)`, which gives `None` to allow a call or a reason to deny it. `ask(name, arguments)` asks a person about a call, and returns `"yes"`, `"no"`, or `None` if nobody answered. {{Run the cells below,||Read the output below,}} and mend the function.
#
# - Only tools in the list `writing` need approval. Nobody is asked about the others.
# - A yes covers one call. The same refund made again is more money, so it needs a new yes.
# - A no is remembered, so that the model can't wear the person down: the same tool with the same arguments, whatever the order of their keys, is denied without asking. Arguments may hold lists.
# - No answer (`None`) denies the call, but is not remembered.
#
# [In the lesson](lesson:14_hooks#ask-intro)

# %% id="starter"
def approval_hook(writing, ask):
    answers = {}

    def hook(name, arguments):
        if name not in writing:
            return None
        answer = answers.get(name) or ask(name, arguments)
        answers[name] = answer
        if answer == "no":
            return _("A person did not approve this call.")

    return hook

# %% id="solution"
def approval_hook(writing, ask):
    refused = []

    def hook(name, arguments):
        if name not in writing:
            return None
        call = json.dumps([name, arguments], sort_keys=True)
        answer = "no" if call in refused else ask(name, arguments)
        if answer == "no":
            refused.append(call)
        if answer != "yes":
            return _("A person did not approve this call.")

    return hook

# %% id="try"
def manager(name, arguments):
    answer = None if name == "send_email" else "yes" if arguments["amount"] < 50 else "no"
    print(_("  the manager is asked:"), answer)
    return answer


hook = approval_hook(["process_refund", "send_email"], manager)
for name, arguments in [
    ("process_refund", {"order_id": 501, "amount": 12}),
    ("process_refund", {"order_id": 508, "amount": 140}),
    ("process_refund", {"order_id": 508, "amount": 140}),
    ("send_email", {"address": "c9@example.com"}),
]:
    print(name, arguments)
    print("  →", hook(name, arguments) or _("runs"))

# %% [markdown] id="hints"
# - For each call that ran, find the yes that allowed it. There are two different ways to run without one.
# - What does the function remember an answer by, and which answers should it remember at all? Then see what its last test makes of None.
# - Keep only the refused calls, each with its name and its arguments: a set can't hold a dict, but a list can. Ask about any other, and let nothing but "yes" through.
