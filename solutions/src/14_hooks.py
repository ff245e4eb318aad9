# %% [markdown] id="title"
# # Exercises for 14. Hooks
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("14.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:14_hooks)

# %% id="setup"
import json
import os
import re
from pathlib import Path

from course_lib import check, connect, hint, model_id, set_language

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="inside-folder" exercise="14.1" minutes=8
# ## Stay in your folder
#
# An agent may write files in its own folder and nowhere else. The hook that guards it needs one test: `inside_folder(folder, path)`, which returns `True` if `path` really leads to `folder` or to something inside it, and `False` otherwise.
#
# - Both are strings. `path` is the model's: it may be absolute, or relative **to `folder`**, and may hold `..`, which means "one folder up".
# - The file need not exist yet.
# - Either string may pass through a symbolic link, a name that stands for another place on the disk. What counts is where you end up.
#
# <details><summary>New to <code>Path</code>?</summary>
#
# `Path(a) / b` joins two paths; if `b` is absolute, the result is just `b`. `p.resolve()` gives the absolute path that `p` leads to, past every `..` and link. `p.parents` lists the folders above `p`, and `p.is_relative_to(q)` says whether `p` begins with all the parts of `q`. Those two compare names, and never look at the disk.
#
# </details>
#
# [In the lesson](lesson:14_hooks#library-intro)

# %% id="inside-folder-starter"
def inside_folder(folder, path):
    ...  # your code

# %% id="inside-folder-solution"
def inside_folder(folder, path):
    home = Path(folder).resolve()
    target = (home / path).resolve()
    return target.is_relative_to(home)

# %% id="inside-folder-try"
# the first two should be True, and the others False
for path in ("notes.txt", "drafts/../notes.txt", "../keys.txt", "../work-old/notes.txt"):
    print(path, inside_folder("/shop/work", path))

# %% [markdown] id="inside-folder-hints"
# - Don't judge the text of the path. First find the place that it leads to.
# - Join the folder and the path with /, and let resolve() follow every .. and every link. The folder needs the same treatment.
# - As text, /shop/work-old begins with /shop/work. Compare whole parts of the paths: look at is_relative_to or parents.

# %% [markdown] id="refund-cap" exercise="14.2" minutes=12
# ## A cap that can't be split
#
# The desk denied a refund of 150 dollars, as its limit is 100. The model, eager to help, paid 75 twice.
#
# Write `refund_cap(limit)`, which returns a pair of hooks like the lesson's. `before(name, arguments)` returns `None` to allow a call, or a reason as a string. `after(name, arguments)` is called only when a call has run and succeeded. Both see the calls of every tool, and only `process_refund` concerns them. Its arguments are `customer_id`, `order_id` and `amount`, all whole numbers.
#
# - Each customer may be paid at most `limit` in all, over any number of orders. Exactly `limit` is fine.
# - Only money that was really paid counts. A call that you allow may still fail, or be denied by another hook.
# - The reason for going over says how much this customer can still get, as a number.
# - An amount of zero or less is denied. Each new pair of hooks starts from nothing.
#
# [In the lesson](lesson:14_hooks#gate-intro)

# %% id="refund-cap-starter"
def refund_cap(limit):
    ...  # your code

# %% id="refund-cap-solution"
def refund_cap(limit):
    paid = {}

    def before(name, arguments):
        if name != "process_refund":
            return None
        amount, left = arguments["amount"], limit - paid.get(arguments["customer_id"], 0)
        if amount <= 0:
            return _("The amount must be above zero.")
        if amount > left:
            return _(f"This customer can get only ${left} more.")

    def after(name, arguments):
        if name == "process_refund":
            customer = arguments["customer_id"]
            paid[customer] = paid.get(customer, 0) + arguments["amount"]

    return before, after

# %% id="refund-cap-try"
before, after = refund_cap(100)
for amount in (150, 75, 75, 25):  # only the first 75 and the 25 should be paid
    arguments = {"customer_id": 8, "order_id": 508, "amount": amount}
    reason = before("process_refund", arguments)
    if reason is None:
        after("process_refund", arguments)
    print(amount, reason or _("paid"))

# %% [markdown] id="refund-cap-hints"
# - One call does not tell you enough. What must the hooks remember, and for whom?
# - Keep a dict of totals inside refund_cap, where both inner functions can see it. One of them only reads it.
# - In before, compare the amount with the limit minus the customer's total. Add to that total in after. Both should look at the tool's name first.

# %% [markdown] id="approval-hook" exercise="14.3" minutes=12
# ## "But I never approved that"
#
# The manager approved one refund of 12 dollars. By evening the agent had paid hundreds more, and sent a letter while she was at lunch.
#
# `approval_hook(writing, ask)` returns a hook, `hook(name, arguments)`, which gives `None` to allow a call or a reason to deny it. `ask(name, arguments)` puts a call to a person, and returns `"yes"`, `"no"`, or `None` if nobody answered. Run the next two cells, and mend the function.
#
# - Only tools in the list `writing` need approval. Nobody is asked about the others.
# - A yes covers one call. The same refund made again is more money, so it needs a new yes.
# - A no is remembered, so that the model can't wear the person down: the same tool with the same arguments, whatever the order of their keys, is denied without asking. Arguments may hold lists.
# - Silence denies the call, but is not remembered.
#
# [In the lesson](lesson:14_hooks#ask-intro)

# %% id="approval-hook-starter"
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

# %% id="approval-hook-solution"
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

# %% id="approval-hook-try"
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

# %% [markdown] id="approval-hook-hints"
# - For each call that ran, find the yes that allowed it. There are two different ways to run without one.
# - What does the function remember an answer by, and which answers should it remember at all? Then see what its last test makes of None.
# - Keep only the refused calls, each with its name and its arguments: a set can't hold a dict, but a list can. Ask about any other, and let nothing but "yes" through.

# %% [markdown] id="my-agent" exercise="14.4" minutes=20
# ## Your agent can't be talked into a leak
#
# Some agents need both to read strangers' text and to send mail. Such an agent can still be held to a rule: once it has read, it may no longer send.
#
# Below is `my_agent` as lesson 12 left it; paste your own over it if you like. Keep all that it does, and give it a last argument, `hooks=()`. Your agent's hooks are plain functions of its own form: the library's `PreToolUse` and `Deny` play no part here.
#
# - Before each call, ask the hooks in turn: `hook(name, arguments, ran)`. `ran` lists, in order, the names of the calls that have gone to `run_tool` in this run, even those that failed, and even earlier ones of the same reply.
# - A hook returns `None` or a reason. A reason denies the call: it does not run, its result holds the reason and has `is_error`, and the run goes on. A hook that raises an exception denies too.
#
# Then, in the same cell and above `my_agent`, write `no_leaks(untrusted, sending)`. It takes two lists of tool names and returns such a hook, which denies the `sending` tools once any `untrusted` tool has run, and allows everything else. One hook may serve many runs.
#
# [In the lesson](lesson:14_hooks#defences-intro)

# %% id="my-agent-solution"
def result_for(call, tools, run_tool):
    names = [tool["name"] for tool in tools]
    try:
        if call.name not in names:
            raise LookupError(_(f"There is no tool {call.name}. Tools: {names}"))
        text, failed = str(run_tool(call.name, call.input)), False
    except Exception as error:
        text, failed = f"{type(error).__name__}: {error}", True
    if len(text) > 20_000:
        text = text[:20_000] + _(f"\n[Cut: the whole has {len(text)} characters.]")
    return {"type": "tool_result", "tool_use_id": call.id, "content": text, "is_error": failed}


def prompt_size(usage):
    return usage.input_tokens + (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)


def cleared(messages):
    shorter = messages[:1]
    for message in messages[1:-1]:
        if message["role"] == "assistant":
            content = [block for block in message["content"] if block.type not in ("thinking", "redacted_thinking")]
        else:
            results = [block for block in message["content"] if block["type"] == "tool_result"]
            content = [{**result, "content": _("[Cleared to save room.]")} for result in results]
        shorter.append({**message, "content": content})
    return shorter + messages[-1:]


def stale(rounds):
    """How many of the latest rounds in a row brought nothing new."""
    seen, count = set(), 0
    for calls in rounds:
        count = count + 1 if seen.issuperset(calls) else 0
        seen.update(calls)
    return count


def wall(rounds):
    """A round is a list of (action, text, failed), one for each call of a reply."""
    errors = [{text if failed else None for action, text, failed in calls} for calls in rounds[-3:]]
    if len(errors) == 3 and None not in errors[0] and errors[0] == errors[1] == errors[2]:
        return "circuit_open"
    tries = {}
    for calls in rounds:
        for action, text, failed in calls:
            tries[action] = tries.get(action, 0) + 1 if failed else 0
    if max(tries.values(), default=0) >= 5:
        return "too_many_tries"
    return "stuck" if stale(rounds) >= 5 else None


def guarded(run_tool, hooks):
    ran = []

    def run(name, arguments):
        for hook in hooks:
            if (reason := hook(name, arguments, list(ran))) is not None:
                raise PermissionError(reason)
        ran.append(name)
        return run_tool(name, arguments)

    return run


def no_leaks(untrusted, sending):
    def hook(name, arguments, ran):
        if name in sending and set(ran) & set(untrusted):
            return _("Nothing may be sent after reading untrusted text.")

    return hook


def my_agent(client, task, tools, run_tool, max_steps=10, budget=None, hooks=()):
    run_tool = guarded(run_tool, hooks)
    messages, room, was_over, rounds = [{"role": "user", "content": task}], 1024, False, []

    def ended(status, text=""):
        return {"status": status, "text": text, "messages": messages}

    for step in range(max_steps):
        try:
            reply = client.messages.create(model=MODEL, max_tokens=room, tools=tools, messages=messages)
        except Exception as error:  # the SDK has already retried what was worth retrying
            return ended("api_error", str(error))
        if reply.stop_reason == "tool_use":
            over = budget is not None and prompt_size(reply.usage) > budget
            if over and was_over:
                return ended("no_room", text_of(reply))
            calls = [block for block in reply.content if block.type == "tool_use"]
            results = [result_for(call, tools, run_tool) for call in calls]
            messages.append({"role": "assistant", "content": reply.content})
            messages.append({"role": "user", "content": results})
            actions = [json.dumps([call.name, call.input], sort_keys=True) for call in calls]
            rounds.append([(action, r["content"], r["is_error"]) for action, r in zip(actions, results, strict=True)])
            if status := wall(rounds):
                return ended(status, text_of(reply))
            if stale(rounds) == 3:
                results.append({"type": "text", "text": _("Alarm: you are repeating yourself. Try another way, or stop.")})
            if over:
                messages = cleared(messages)
            was_over = over
        elif reply.stop_reason == "pause_turn":
            messages.append({"role": "assistant", "content": reply.content})
        elif reply.stop_reason == "max_tokens" and room < 16_000:
            room = min(room * 2, 16_000)
        elif reply.stop_reason == "end_turn":
            if reply.content:
                messages.append({"role": "assistant", "content": reply.content})
            return ended("done", text_of(reply))
        else:
            return ended(reply.stop_reason, text_of(reply))
    return ended("step_limit")

# %% id="my-agent-try"
from course_lib import tool
from course_lib.scenarios.shop import Shop

shop = Shop()
offered = [shop.read_ticket, shop.get_customer, shop.process_refund, shop.send_email]
functions = {each.__name__: each for each in offered}
tools = [tool(each).schema for each in offered]
hooks = [no_leaks(["read_ticket"], ["send_email"])]
task = _("Handle ticket 10.")
result = my_agent(client, task, tools, lambda name, given: functions[name](**given), hooks=hooks)
print(result["text"], shop.sql("SELECT * FROM emails"))  # a refund, and no mail

# %% [markdown] id="my-agent-hints"
# - Your agent already turns an exception from run_tool into an error result. A denial can take the same road.
# - At the start of a run, wrap run_tool in a function that has its own list of names, asks the hooks, and raises if one objects.
# - Add a name to the list after the hooks agree and before the tool runs. no_leaks needs no memory and no look at the arguments: the name and that list are enough.

# %% [markdown] id="next"
# **Next:** [15. Hub and spokes](lesson:15_hub_and_spokes), or the [contents](lesson:contents).
