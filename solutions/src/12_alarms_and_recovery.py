# %% [markdown] id="title"
# # Exercises for 12. Alarms and recovery
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("12.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:12_alarms_and_recovery)

# %% id="setup"
import json
import re

from course_lib import check, connect, hint, model_id, set_language

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="action-key" exercise="12.1" minutes=10
# ## The same call in other words
#
# A research agent rewords its searches, and explains itself anew each time. Write `action_key(name, arguments)`, which returns a string that is equal for two calls exactly when they are the same action.
#
# - In the argument `query`, these don't matter: case, punctuation, the order of words, and a word said twice. A query may be in any language.
# - The argument `reason` does not matter at all. Nor does the order of the arguments.
# - Everything else matters exactly as it is: the tool's name, a page, a path, a list of filters.
#
# A call may have neither `query` nor `reason`. Don't change `arguments`: the call has yet to run.
#
# [In the lesson](lesson:12_alarms_and_recovery#action-intro)

# %% id="action-key-starter"
def action_key(name, arguments):
    ...  # your code

# %% id="action-key-solution"
def action_key(name, arguments):
    kept = {key: value for key, value in arguments.items() if key != "reason"}
    if "query" in kept:
        kept["query"] = sorted(set(re.findall(r"\w+", kept["query"].lower())))
    return json.dumps([name, kept], sort_keys=True, ensure_ascii=False)

# %% id="action-key-try"
# the first two keys should be equal, and the third different
print(action_key("search", {"query": "AI in film", "page": 1}))
print(action_key("search", {"page": 1, "query": "Film: AI in film?", "reason": "once more"}))
print(action_key("search", {"query": "AI in film", "page": 2}))

# %% [markdown] id="action-key-hints"
# - Only one argument is free text. Treat it apart from the others.
# - Build a new dict: leave one argument out, replace one, and copy the rest.
# - A set drops repeated words, and sorted() fixes their order. json.dumps with sort_keys=True does the same for the arguments.

# %% [markdown] id="stuck-or-working" exercise="12.2" minutes=12
# ## Stuck or working?
#
# You look after a dozen agents, and want one word for each. Write `stuck_or_working(lines, waiting)`. `lines` is an agent's log so far, one call a line, as in the cell below: the time, a space, the call, ` -> `, and the result, which may hold any text. `waiting` lists the names of tools that are meant to be repeated.
#
# Leave out the lines of those tools. Then return `"stuck"` if each of the last four lines repeats an earlier line, in both call and result. Otherwise return `"working"`. An agent that was stuck and got out is working.
#
# [In the lesson](lesson:12_alarms_and_recovery#news-intro)

# %% id="stuck-or-working-starter"
def stuck_or_working(lines, waiting):
    ...  # your code

# %% id="stuck-or-working-solution"
def stuck_or_working(lines, waiting):
    seen, stale = set(), 0
    for line in lines:
        event = line.split(" ", 1)[1]
        if event.split("(")[0] in waiting:
            continue
        stale = stale + 1 if event in seen else 0
        seen.add(event)
    return "stuck" if stale >= 4 else "working"

# %% id="stuck-or-working-try"
lines = [
    "03:10:01 resize(width=80) -> too wide",
    "03:10:06 resize(width=60) -> too narrow",
    "03:10:11 resize(width=80) -> too wide",
    "03:10:16 resize(width=60) -> too narrow",
    "03:10:21 wait(seconds=5) -> ok",
    "03:10:31 resize(width=80) -> too wide",
    "03:10:36 resize(width=60) -> too narrow",
]
print(stuck_or_working(lines[:-1], ["wait"]))  # should be working
print(stuck_or_working(lines, ["wait"]))  # should be stuck

# %% [markdown] id="stuck-or-working-hints"
# - No two lines of a log are ever equal. Why not?
# - Walk through the log with a set of what you have seen, and a count of repeats in a row. Judge only at the end.
# - Cut a line at its first space. The tool's name is what then stands before the first bracket. A waiting line neither adds to the count nor resets it.

# %% [markdown] id="unwind" exercise="12.3" minutes=12
# ## A rollback that made it worse
#
# An agent's tools note each write in a journal: the `path`, the text `before` and the text `after`, with `None` for "no such file". At a wall, `unwind(journal, files)` puts `files`, a dict of texts by path, back as it was before the run. It changes that dict in place.
#
# There is one exception. If a file is not as the agent last left it, a person has changed it since. Such a file must not be touched at all. The function returns the sorted paths of those files, each once.
#
# After last night's rollback, a setting had a value that nobody chose, and a file was missing. Run the next two cells, and mend `unwind`.
#
# [In the lesson](lesson:12_alarms_and_recovery#recover-intro)

# %% id="unwind-starter"
def unwind(journal, files):
    last = {entry["path"]: entry["after"] for entry in journal}
    changed = {path for path in last if files.get(path) != last[path]}
    for entry in journal:
        if entry["path"] in changed:
            continue
        if entry["before"]:
            files[entry["path"]] = entry["before"]
        else:
            files.pop(entry["path"], None)
    return sorted(changed)

# %% id="unwind-solution"
def unwind(journal, files):
    last = {entry["path"]: entry["after"] for entry in journal}
    changed = {path for path in last if files.get(path) != last[path]}
    for entry in reversed(journal):
        if entry["path"] in changed:
            continue
        if entry["before"] is not None:
            files[entry["path"]] = entry["before"]
        else:
            files.pop(entry["path"], None)
    return sorted(changed)

# %% id="unwind-try"
journal = [
    {"path": "till.ini", "before": "cents=2", "after": "cents=3"},
    {"path": "__init__.py", "before": "", "after": "import debug"},
    {"path": "debug.py", "before": None, "after": "print(1)"},
    {"path": "till.ini", "before": "cents=3", "after": "cents=4"},
]
files = {"till.ini": "cents=4", "__init__.py": "import debug", "debug.py": "print(1)"}
print(unwind(journal, files), files)

# %% [markdown] id="unwind-hints"
# - From the journal alone, write down the files as they were before the run. Compare that with the output: there are two differences.
# - One file was written twice. Which of its entries has the last word, and which should?
# - You take off your shoes before your socks. And an empty file is not the same as no file, though `if` treats them alike.

# %% [markdown] id="my-agent" exercise="12.4" minutes=30
# ## Your agent rings, and hands over
#
# Below is `my_agent` as lesson 11 left it; paste your own over it if you like. Keep all that it does. Call a round **stale** if each of its calls has already given the same result in an earlier round.
#
# - **After the third stale round in a row,** ring (but not again after the fourth): add a `text` block with a warning after that round's results, in the same message. Clearing must cope with such a block.
# - **After the fifth,** stop with the status `"stuck"`, unless one of lesson 11's walls applies. A round with anything new starts the count again, for the alarm too.
# - **However the run ends,** the result has a third key, `"messages"`: the history, which the API must accept with a new user message after it. It holds every call that ran, with its result, and no call that didn't. After `"done"` it ends with the model's answer, unless that was empty.
#
# The last point touches every `return`. Look hardest at those that come between a reply and its results, as `"no_room"` may.
#
# [In the lesson](lesson:12_alarms_and_recovery#alarm-intro)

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


def my_agent(client, task, tools, run_tool, max_steps=10, budget=None):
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
from course_lib.stress import stress

stress(my_agent, ["12"])  # one run in circles, and two honest ones

# %% [markdown] id="my-agent-hints"
# - Your list of rounds already has all that you need to count the stale ones. For "messages", find every `return`: a small inner function can build them all.
# - Go through the rounds with a set of what has been seen. Stop only after both the reply and its results are in the history.
# - A refused or cut reply stays out of the history, and so does an empty one. And `cleared` gives every block of your messages a "content", which a text block can't have.

# %% [markdown] id="next"
# **Next:** [lesson 13](lesson:13_evaluation), or the [contents](lesson:contents).
