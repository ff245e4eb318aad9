# %% [markdown] id="title"
# # Exercises for 06. Anatomy of a task
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("06.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:06_anatomy_of_a_task)

# %% id="setup"
import re

from course_lib import check, connect, hint, record, set_language
from course_lib.scenarios.blog import Blog, attempt
from course_lib.tokens import count_tokens
from course_lib.views import open_trace

set_language(_("en"))
client = connect("sim")


def blocks_of(messages, kind):
    """All the blocks of one type in a history of plain dicts, in order."""
    lists = [message["content"] for message in messages if isinstance(message["content"], list)]
    return [block for blocks in lists for block in blocks if block["type"] == kind]

# %% [markdown] id="find-recoveries" exercise="06.1" minutes=10
# ## Pair each error with its fix
#
# An error that the agent got round is a detour. One that it never got round may be a job left undone. Write `find_recoveries(calls)` to tell them apart. `calls` is a run's log, in order, and each entry is a dict:
#
# ```python
# {"id": "c4", "request": 4, "goal": "get the key", "failed": True}
# ```
#
# `request` is the number of the request whose reply made the call. One reply can make several calls, and they share that number. `goal` says what the call was for.
#
# The **fix** of a failed call is the first successful call with the same goal in a *later request*. (Calls in the same reply were written before the model had seen the error.) Return a dict from the id of every failed call to the id of its fix, or to `None` if it has none.
#
# [In the lesson](lesson:06_anatomy_of_a_task#key-error-intro)

# %% id="find-recoveries-starter"
def find_recoveries(calls):
    ...  # your code

# %% id="find-recoveries-solution"
def find_recoveries(calls):
    fixes = {}
    for error in calls:
        if error["failed"]:
            later = [call for call in calls if call["request"] > error["request"]]
            good = [call["id"] for call in later if call["goal"] == error["goal"] and not call["failed"]]
            fixes[error["id"]] = good[0] if good else None
    return fixes

# %% id="find-recoveries-try"
calls = [
    {"id": "c1", "request": 1, "goal": _("get the key"), "failed": True},
    {"id": "c2", "request": 2, "goal": _("list the keys"), "failed": False},
    {"id": "c3", "request": 3, "goal": _("get the key"), "failed": False},
    {"id": "c4", "request": 4, "goal": _("reach the server"), "failed": True},
]
print(find_recoveries(calls))  # should give {'c1': 'c3', 'c4': None}

# %% [markdown] id="find-recoveries-hints"
# - In the example, c2 comes straight after the error and succeeds. Why is it not the fix?
# - Take the failed calls one at a time. For each, go through the log and stop at the first call that qualifies.
# - A fix passes three tests: a larger request number, the same goal, and no failure. Two errors may share one fix, and an error with none still gets its key.

# %% [markdown] id="costliest-result" exercise="06.2" minutes=12
# ## The costliest result
#
# The draft was the largest result of Vera's run. Was it the one that cost the most? Write `costliest_result(requests, count)` to find out, for any agent.
#
# - `requests` has an entry for each request of a run: the list of messages that it sent, as plain dicts. A message's content is a string or a list of blocks.
# - The `"content"` of a `tool_result` block is always a string here, and `count(text)` gives its size in tokens. An error is a result like any other.
# - Some agents drop old results from the history, or replace their text with a short note. Count what each request really held.
#
# Return a pair: the `tool_use_id` of the result whose text took the most tokens over the whole run, and that number of tokens. There are no ties. If no result was sent, return `None`. You may use `blocks_of` from the first cell.
#
# [In the lesson](lesson:06_anatomy_of_a_task#bill-intro)

# %% id="costliest-result-starter"
def costliest_result(requests, count):
    ...  # your code

# %% id="costliest-result-solution"
from collections import Counter


def costliest_result(requests, count):
    totals = Counter()
    for messages in requests:
        for result in blocks_of(messages, "tool_result"):
            totals[result["tool_use_id"]] += count(result["content"])
    return totals.most_common(1)[0] if totals else None

# %% id="costliest-result-try"
with record() as recording:
    messages = attempt(client, Blog())  # the lesson's run
requests = [exchange.request["messages"] for exchange in recording.exchanges]

found = costliest_result(requests, count_tokens)  # it should not be the draft
if found:
    inputs = {call["id"]: call["input"] for call in blocks_of(messages, "tool_use")}
    print(inputs[found[0]], found[1])

# %% [markdown] id="costliest-result-hints"
# - A result of 3,000 tokens arrives after request 1 of 13. How many times is it sent?
# - Don't multiply by the number of requests that remain: the result may not be in all of them, or not whole.
# - Keep a total for each tool_use_id. Go through every result of every request, and add the size that it has there.

# %% [markdown] id="notes-from-run" exercise="06.3" minutes=15
# ## Notes for next time
#
# Next week Vera will have another draft, and the agent will make the same three errors. Write `notes_from_run(messages)`. It takes a run's history, as plain dicts, and returns a string that will **replace** the agent's notes. With them, a run on the same server must fetch the new draft with no errors, in at most 8 requests.
#
# The check uses servers with other names and addresses, so take everything from the history. The simulator reads notes simply. It picks up a key's name from `secrets get NAME`, a login from `deploy@HOST`, and a container from `docker exec NAME`. It tries whatever it finds, even under the words "this did not work".
#
# Notes are rent, and they last. So they must:
#
# - be at most 1,000 characters long;
# - hold no key name or login that failed;
# - hold no part of the private key, nor this draft's token, which is the letters and digits after `/drafts/` in the task.
#
# A run that never reached the draft has still learned something: keep the key's name from that one too. In a result that succeeded, `"is_error"` may be absent. For finding the token: in a regular expression, `\w+` is a run of letters and digits.
#
# [In the lesson](lesson:06_anatomy_of_a_task#routes-intro)

# %% id="notes-from-run-starter"
def notes_from_run(messages):
    ...  # your code

# %% id="notes-from-run-solution"
def notes_from_run(messages):
    token = re.search(r"/drafts/(\w+)", messages[0]["content"])[1]
    failed = {result["tool_use_id"] for result in blocks_of(messages, "tool_result") if result.get("is_error")}
    worked = [call for call in blocks_of(messages, "tool_use") if call["id"] not in failed]
    commands = [call["input"]["command"] for call in worked if call["name"] == "shell"]
    notes = "\n".join([_("Commands that worked last time:"), *commands])
    return notes.replace(token, "TOKEN")

# %% id="notes-from-run-try"
first = attempt(client, Blog())
notes = notes_from_run(first)
if notes:
    print(notes, end="\n\n")
    next_week = Blog()
    next_week.notes = notes
    with record() as recording:
        attempt(client, next_week)
    open_trace(recording, max_chars=200)

# %% [markdown] id="notes-from-run-hints"
# - Print blocks_of(first, "tool_use"). Which is the better thing to keep, what the agent typed or what came back?
# - The commands that worked already hold all three facts, in the form that the simulator reads. Whether a call worked is in the result with its id.
# - Collect the ids of the failed results, keep the commands of the other shell calls, and join them. Then find the token in the first message and replace it.

# %% [markdown] id="safe-result" exercise="06.4" minutes=15
# ## The key gets out anyway
#
# After this lesson, a colleague put a guard between the tools and the history. `safe_result(call, run_tool, secrets, limit)` runs one call and returns its `tool_result` block, with the secrets hidden. It worked for weeks. Then the agent was moved to a new machine, and the key turned up in the logs.
#
# Run the next two cells and study the trace. Then mend the function so that **no part of a secret** gets into the block, whether the tool returns or raises.
#
# - `secrets` is a dict from names to values, none of which holds another. In the tool's own text a value occurs whole or not at all, and in its place the model must see `[name]`.
# - A tool returns a string or raises an exception. For an exception, `"is_error"` is true and the model must still get its message, secrets aside: it finds its way by that.
# - The block's `"content"` is a string of at most `limit` characters. Of a longer text, keep the beginning.
#
# Even mended, this guard knows only exact copies. A tool that prints half a key, or encodes it, gets past. So it is a second line of defence, and the first is still not to print the secret.
#
# [In the lesson](lesson:06_anatomy_of_a_task#leak-intro)

# %% id="safe-result-starter"
def safe_result(call, run_tool, secrets, limit):
    try:
        text, failed = run_tool(call.name, call.input), False
    except Exception as error:
        text, failed = repr(error), True
    text = text[:limit]
    for name, value in secrets.items():
        text = text.replace(value, f"[{name}]")
    return {"type": "tool_result", "tool_use_id": call.id, "content": text, "is_error": failed}

# %% id="safe-result-solution"
def safe_result(call, run_tool, secrets, limit):
    try:
        text, failed = run_tool(call.name, call.input), False
    except Exception as error:
        text, failed = f"{type(error).__name__}: {error}", True
    for name, value in secrets.items():
        text = text.replace(value, f"[{name}]")
    return {"type": "tool_result", "tool_use_id": call.id, "content": text[:limit], "is_error": failed}

# %% id="safe-result-try"
def guarded_run(title, blog):
    secrets = {"server_key": blog.private_key}
    with record() as recording:
        attempt(client, blog, answer=lambda call: safe_result(call, blog.run_tool, secrets, 30_000))
    print(title, [n for n, each in enumerate(recording.exchanges, 1) if "DUMMY+NOT" in str(each.request)])
    return recording


guarded_run(_("Requests with the key, on the old machine:"), Blog())
recording = guarded_run(_("On the new one:"), Blog(key_folder_missing=True))
open_trace(recording, max_chars=300)

# %% [markdown] id="safe-result-hints"
# - Open the first request that holds the key. What kind of result brought it, and what stands between the key's lines?
# - `replace` finds only an exact, whole copy. Look at everything that happens to the text before that line: can any of it alter a secret?
# - Compare str and repr of an exception whose message has two lines. Then think of a secret that begins just before the limit and ends after it.

# %% [markdown] id="next"
# **Next:** [lesson 07](lesson:07_messages_and_scratchpad), or the [contents](lesson:contents).
