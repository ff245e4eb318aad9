# %% [markdown] id="title"
# # Exercises for 11. Retry storms and walls
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("11.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:11_retry_storms)

# %% id="setup"
import json
import math
import re

from course_lib import check, connect, hint, model_id, set_language

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="worst-night" exercise="11.1" minutes=8
# ## The worst night
#
# Your manager asks for the most that tonight can cost. Write `worst_night(limits, price)`, which returns it in cents. Every request costs `price` cents. `limits` is a dict:
#
# | key | meaning |
# |---|---|
# | `jobs` | how many jobs there are tonight |
# | `restarts` | how many more times the scheduler runs a job that did not finish, each time with fresh limits |
# | `max_steps` | the most steps in one run |
# | `max_cents` | a run starts no step once it has counted this much or more; `None` if there is no such wall |
# | `max_retries` | how many more times the SDK sends a step's request if no reply arrives |
#
# Assume the worst. No job ever finishes. Each step uses all its retries: only its last attempt's reply arrives, but every attempt is billed. The run counts only the replies that it receives.
#
# [In the lesson](lesson:11_retry_storms#walls-intro)

# %% id="worst-night-starter"
def worst_night(limits, price):
    ...  # your code

# %% id="worst-night-solution"
def worst_night(limits, price):
    steps = limits["max_steps"]
    if limits["max_cents"] is not None:
        steps = min(steps, math.ceil(limits["max_cents"] / price))
    runs = limits["jobs"] * (1 + limits["restarts"])
    return runs * steps * (1 + limits["max_retries"]) * price

# %% id="worst-night-try"
limits = {"jobs": 10, "restarts": 1, "max_steps": 30, "max_cents": 100, "max_retries": 2}
print(worst_night(limits, 8))  # ten jobs "of a dollar at most": should be 6240

# %% [markdown] id="worst-night-hints"
# - Work from the inside out: the requests in a step, the steps in a run, the runs in a night.
# - Two retries make three attempts. Two walls limit the steps, and the nearer one wins.
# - At 8 cents a step, a run has counted 96 after 12 steps. Does a wall at 100 let step 13 start? Round accordingly.

# %% [markdown] id="error-key" exercise="11.2" minutes=10
# ## The same error in new clothes
#
# The warehouse's errors never repeat to the letter, so the breaker never opens. Write `error_key(text)`, which returns a string for the breaker to compare. Two errors get the same key if they differ only in these, wherever and however often they occur:
#
# - a timestamp, such as `2026-11-28 03:10:59`;
# - a duration, such as `250 ms` or `1.5 s`;
# - a request's id: `req_` and then letters and digits.
#
# Any other difference, in words or in numbers, gives different keys: 403 is not 503.
#
# <details><summary>New to replacing by a pattern?</summary>
#
# `re.sub(r"\d+ kg\b", "#", text)` replaces each match with `#`. In a pattern, `\d` is a digit, `\w` a letter or a digit, `\.` a dot and `\b` the edge of a word. `+` means one or more, `{2}` exactly two, and `?` makes the thing before it optional, which may be a group in brackets.
#
# </details>
#
# [In the lesson](lesson:11_retry_storms#tries-intro)

# %% id="error-key-starter"
def error_key(text):
    ...  # your code

# %% id="error-key-solution"
def error_key(text):
    text = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", "<time>", text)
    text = re.sub(r"\d+(\.\d+)? m?s\b", "<duration>", text)
    return re.sub(r"req_\w+", "<id>", text)

# %% id="error-key-try"
# the first two keys should be equal, and the third different
print(error_key("2026-11-28 03:10:59 req_a81f: 503 after 250 ms"))
print(error_key("2026-11-28 03:11:04 req_9Zc2: 503 after 1.5 s"))
print(error_key("2026-11-28 03:11:09 req_77b0: 403 after 250 ms"))

# %% [markdown] id="error-key-hints"
# - Don't try to pick out what matters. Blank out the three things that don't.
# - Removing every digit goes too far. Write a pattern for the shape of each of the three, and apply them in turn.
# - A duration is digits, perhaps a dot and more digits, a space, and ms or s. End the pattern at a word's edge, or "12 seats" will match.

# %% [markdown] id="retry-until" exercise="11.3" minutes=12
# ## A minute that took three
#
# `retry_until(send, seconds, clock)` is the one layer of retries in a program. `send()` returns a result, or raises an error that has a `status_code`. `clock.now()` gives the time in seconds, and `clock.sleep(n)` waits. The rules:
#
# - Return the first result.
# - Retry only after 429, or 500 and above. Raise any other error at once.
# - Wait 1 second before the first retry, and twice as long before each next one.
# - The deadline is `seconds` after the function was called. If a wait would end at the deadline or after it, don't wait: raise the last error. An attempt that has begun may run past the deadline.
#
# One malformed request was given a minute, and held the program for nearly three. Run the next two cells, and mend the function. More than one thing is wrong.
#
# [In the lesson](lesson:11_retry_storms#nested-intro)

# %% id="retry-until-starter"
def retry_until(send, seconds, clock):
    wait, spent = 1, 0
    while True:
        try:
            return send()
        except Exception as error:
            if error.status_code in (401, 403) or spent + wait >= seconds:
                raise
        clock.sleep(wait)
        spent += wait
        wait *= 2

# %% id="retry-until-solution"
def retry_until(send, seconds, clock):
    wait, deadline = 1, clock.now() + seconds
    while True:
        try:
            return send()
        except Exception as error:
            passing = error.status_code == 429 or error.status_code >= 500
            if not passing or clock.now() + wait >= deadline:
                raise
        clock.sleep(wait)
        wait *= 2

# %% id="retry-until-try"
from types import SimpleNamespace


def rehearse(status):
    passed = []
    clock = SimpleNamespace(now=lambda: sum(passed), sleep=passed.append)  # nothing really waits

    def send():
        print(_(f"  sent at {clock.now()} s"))
        clock.sleep(23)  # the server is slow tonight
        error = ConnectionError(status)
        error.status_code = status
        raise error

    try:
        retry_until(send, 60, clock)
    except ConnectionError:
        print(_(f"{status}: gave up at {clock.now()} s"))


rehearse(400)
rehearse(529)

# %% [markdown] id="retry-until-hints"
# - Look at the 400 first. How many times should it have been sent? Then look at when the 529 was last sent.
# - A list of errors not to retry is never complete. And where does the time go, besides the waits?
# - Name the errors that are worth a retry. Work out the deadline once, from clock.now(), and ask the clock again before each wait.

# %% [markdown] id="my-agent" exercise="11.4" minutes=20
# ## Your agent gets walls
#
# Below is `my_agent` as lesson 07 left it; paste your own over it if you like. Keep all that it does, and add three ways to stop. A **round** is all the calls of one reply. Look at the first two walls after each round has run, before the next request.
#
# - `"circuit_open"`: in three rounds in a row every call failed, and the error texts were the same each time, in any order. The calls may differ.
# - `"too_many_tries"`: one action has failed five times, whatever came between. An action is a tool's name and its arguments, in any order; an argument may be a list. Its own success starts its count again.
# - `"api_error"`: the request to the model raised an exception (`except Exception` will do). The SDK has already retried, so don't.
#
# The result still has `"status"` and `"text"`.
#
# [In the lesson](lesson:11_retry_storms#breaker-intro)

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
            content = [{**result, "content": _("[Cleared to save room.]")} for result in message["content"]]
        shorter.append({**message, "content": content})
    return shorter + messages[-1:]


def wall(rounds):
    """A round is a list of (action, text, failed), one for each call of a reply."""
    errors = [{text if failed else None for action, text, failed in calls} for calls in rounds[-3:]]
    if len(errors) == 3 and None not in errors[0] and errors[0] == errors[1] == errors[2]:
        return "circuit_open"
    tries = {}
    for calls in rounds:
        for action, text, failed in calls:
            tries[action] = tries.get(action, 0) + 1 if failed else 0
    return "too_many_tries" if max(tries.values(), default=0) >= 5 else None


def my_agent(client, task, tools, run_tool, max_steps=10, budget=None):
    messages, room, was_over, rounds = [{"role": "user", "content": task}], 1024, False, []
    for step in range(max_steps):
        try:
            reply = client.messages.create(model=MODEL, max_tokens=room, tools=tools, messages=messages)
        except Exception as error:  # the SDK has already retried what was worth retrying
            return {"status": "api_error", "text": str(error)}
        if reply.stop_reason == "tool_use":
            over = budget is not None and prompt_size(reply.usage) > budget
            if over and was_over:
                return {"status": "no_room", "text": text_of(reply)}
            calls = [block for block in reply.content if block.type == "tool_use"]
            results = [result_for(call, tools, run_tool) for call in calls]
            messages.append({"role": "assistant", "content": reply.content})
            messages.append({"role": "user", "content": results})
            actions = [json.dumps([call.name, call.input], sort_keys=True) for call in calls]
            rounds.append([(action, r["content"], r["is_error"]) for action, r in zip(actions, results, strict=True)])
            if status := wall(rounds):
                return {"status": status, "text": text_of(reply)}
            if over:
                messages = cleared(messages)
            was_over = over
        elif reply.stop_reason == "pause_turn":
            messages.append({"role": "assistant", "content": reply.content})
        elif reply.stop_reason == "max_tokens" and room < 16_000:
            room = min(room * 2, 16_000)
        else:
            status = "done" if reply.stop_reason == "end_turn" else reply.stop_reason
            return {"status": status, "text": text_of(reply)}
    return {"status": "step_limit", "text": ""}

# %% id="my-agent-try"
from course_lib.stress import stress

stress(my_agent, ["11"])  # five staged faults: storms, errors that pass, and a failing API

# %% [markdown] id="my-agent-hints"
# - Keep a list of rounds beside the history, as clearing wipes old results out of the history. Then the walls can be a function of that list.
# - For each call keep its action, its text and whether it failed. json.dumps(..., sort_keys=True) makes an action that can be a dict's key.
# - The breaker needs only the last three rounds: no success in them, and equal sets of texts. For the tries, a failure adds 1 to its action's count, and a success sets it to 0.

# %% [markdown] id="next"
# **Next:** [lesson 12](lesson:12_alarms_and_recovery), or the [contents](lesson:contents).
