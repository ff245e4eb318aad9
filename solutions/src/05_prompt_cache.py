# %% [markdown] id="title"
# # Exercises for 05. The prompt cache
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("05.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:05_prompt_cache)

# %% id="setup"
from course_lib import check, connect, hint, model_id, record, set_language
from course_lib.scenarios.shift import Shift
from course_lib.views import plot_cache

set_language(_("en"))
MODEL = model_id("balanced")
MARK = {"type": "ephemeral"}


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="price" exercise="05.1" minutes=8
# ## The dashboard and the invoice
#
# Since the cache was switched on, your cost dashboard shows a fraction of what the invoice says. Write `price(usage, prices)`, which returns the dollars for one request, unrounded. Both arguments are dicts, as in the cell under your answer.
#
# - `prices` has the dollars for a million tokens of `"input"`, `"output"` and `"cache_read"`.
# - A write costs 1.25 times the input price for five minutes, and 2 times for an hour. `usage["cache_creation"]` says how the written tokens divide between the two.
# - A backend with no cache may give `None` in all three fields whose names begin with `cache_`.
#
# [In the lesson](lesson:05_prompt_cache#room-intro)

# %% id="price-starter"
def price(usage, prices):
    ...  # your code

# %% id="price-solution"
def price(usage, prices):
    written = usage["cache_creation"] or {}
    short, long = written.get("ephemeral_5m_input_tokens", 0), written.get("ephemeral_1h_input_tokens", 0)
    sending = (usage["input_tokens"] + 1.25 * short + 2 * long) * prices["input"]
    reading = (usage["cache_read_input_tokens"] or 0) * prices["cache_read"]
    return (sending + reading + usage["output_tokens"] * prices["output"]) / 1e6

# %% id="price-try"
usage = {
    "input_tokens": 500,
    "output_tokens": 300,
    "cache_read_input_tokens": 80_000,
    "cache_creation_input_tokens": 12_000,
    "cache_creation": {"ephemeral_5m_input_tokens": 2000, "ephemeral_1h_input_tokens": 10_000},
}
print(price(usage, {"input": 2, "output": 10, "cache_read": 0.1}))  # should give 0.057

# %% [markdown] id="price-hints"
# - How large was the prompt in the example? It was not 500 tokens.
# - There are five kinds of token, each with a price of its own, and no token is of two kinds. One number in the record is the sum of two others.
# - `value or 0` turns None into 0, and `value or {}` turns it into an empty dict.

# %% [markdown] id="first-cache-break" exercise="05.2" minutes=15
# ## Who broke the cache?
#
# `usage` says that a request missed the cache, and not why. Write `first_cache_break(before, after)`. It takes two requests as dicts, and returns the earliest place where `after` fails to repeat `before`: `"model"`, `"tools"`, `"system"`, or a message's index, counted from 0, in the form `"messages.3"`. If `after` only adds messages, it returns `None`.
#
# Compare what the model would read:
#
# - A `cache_control` key on a tool or a block makes no difference. Nor do the request's other keys, such as `max_tokens`. All else in a tool or a message counts, its role included.
# - A string, as `system` or as a message's `content`, is the same as a list of one text block.
# - `tools` and `system` may be absent. `after` has at least as many messages as `before`.
#
# Leave both requests unchanged.
#
# [In the lesson](lesson:05_prompt_cache#widget-intro)

# %% id="first-cache-break-starter"
def first_cache_break(before, after):
    ...  # your code

# %% id="first-cache-break-solution"
def as_read(blocks):
    if isinstance(blocks, str):
        blocks = [{"type": "text", "text": blocks}]
    return [{key: value for key, value in block.items() if key != "cache_control"} for block in blocks]


def first_cache_break(before, after):
    if before["model"] != after["model"]:
        return "model"
    for part in ("tools", "system"):
        if as_read(before.get(part, [])) != as_read(after.get(part, [])):
            return part
    for index, (old, new) in enumerate(zip(before["messages"], after["messages"], strict=False)):
        if old["role"] != new["role"] or as_read(old["content"]) != as_read(new["content"]):
            return f"messages.{index}"
    return None

# %% id="first-cache-break-try"
marked = {"role": "user", "content": [{"type": "text", "text": "2 + 2?", "cache_control": MARK}]}
history = [{"role": "user", "content": "2 + 2?"}, {"role": "assistant", "content": "4"}, marked]
before = {"model": MODEL, "system": "10:20", "messages": [marked]}
print(first_cache_break(before, {"model": MODEL, "system": "10:20", "messages": history}))  # None
print(first_cache_break(before, {"model": MODEL, "system": "10:21", "messages": history}))  # system

# %% [markdown] id="first-cache-break-hints"
# - In what order does the model read the parts of a request? The order of the dict's keys has nothing to do with it.
# - Do not compare the parts as they are. Bring each to one plain form first, and compare those.
# - One helper can serve tools, system and content: it wraps a string in a block, and builds new dicts without the marker. `zip` stops at the end of the shorter list.

# %% [markdown] id="best-lifetime" exercise="05.3" minutes=12
# ## Five minutes, an hour, or not at all?
#
# You have a log of requests that all begin with one long prefix. `times` lists the minutes at which they came, in order. Which setting would have been cheapest?
#
# Write `best_lifetime(times, read)`. Count in units of the prefix's plain price: without the cache a request costs 1, a write costs 1.25 for five minutes or 2 for an hour, and a read costs `read`. The cache starts empty. After a pause of exactly one lifetime the entry is already gone.
#
# Return a dict with the total cost under `"none"`, `"5m"` and `"1h"`, and the key of the cheapest under `"best"`.
#
# [In the lesson](lesson:05_prompt_cache#expiry-intro)

# %% id="best-lifetime-starter"
def best_lifetime(times, read):
    ...  # your code

# %% id="best-lifetime-solution"
def best_lifetime(times, read):
    costs = {"none": len(times)}
    for name, life, write in (("5m", 5, 1.25), ("1h", 60, 2)):
        total, expires = 0, float("-inf")
        for time in times:
            if time < expires:
                total += read
            else:
                total += write
            expires = time + life
        costs[name] = round(total, 6)
    return {**costs, "best": min(costs, key=costs.get)}

# %% id="best-lifetime-try"
print(best_lifetime([0, 3, 6, 9, 12], 0.1))  # 5m: 1.65
print(best_lifetime([0, 20, 40, 60, 80], 0.1))  # 1h: 2.4
print(best_lifetime([0, 120, 240], 0.1))  # none: 3

# %% [markdown] id="best-lifetime-hints"
# - Take the first example on paper. Is the request at minute 6 a read or a write?
# - Play the log through once for each lifetime. Every request is either a read or a write.
# - Whichever it was, the entry is fresh afterwards. So only the pause since the previous request matters.

# %% [markdown] id="serve-shift" exercise="05.4" minutes=15
# ## A cache that only half works
#
# `serve_shift` does the desk's jobs one after another, a few minutes apart. Each request carries the same long handbook, so nearly everything ought to come from the cache. Only about 60% does.
#
# Run the next two cells and read the picture first. Then mend the function, so that **at least 80%** of all the tokens sent are read from the cache. Each job must keep a conversation of its own, and the model must still get all the tools, the whole handbook in `system`, and the job's time. Return the list of final answers, as now.
#
# [In the lesson](lesson:05_prompt_cache#clock-intro)

# %% id="serve-shift-starter"
def serve_shift(client, jobs, tools, run_tool, handbook):
    answers, used = [], []
    for job in jobs:
        offered = sorted(tools, key=lambda tool: -used.count(tool["name"]))
        system = [
            {"type": "text", "text": handbook},
            {"type": "text", "text": job["time"], "cache_control": MARK},
        ]
        messages = [{"role": "user", "content": job["task"]}]
        for step in range(10):
            reply = client.messages.create(
                model=MODEL, max_tokens=1024, tools=offered, system=system, messages=messages, cache_control=MARK
            )
            if reply.stop_reason != "tool_use":
                break
            calls = [block for block in reply.content if block.type == "tool_use"]
            used += [call.name for call in calls]
            results = [
                {"type": "tool_result", "tool_use_id": c.id, "content": run_tool(c.name, c.input)}
                for c in calls
            ]
            messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
        answers.append(text_of(reply))
    return answers

# %% id="serve-shift-solution"
def serve_shift(client, jobs, tools, run_tool, handbook):
    answers = []
    for job in jobs:
        system = [
            {"type": "text", "text": handbook, "cache_control": MARK},
            {"type": "text", "text": job["time"]},
        ]
        messages = [{"role": "user", "content": job["task"]}]
        for step in range(10):
            reply = client.messages.create(
                model=MODEL, max_tokens=1024, tools=tools, system=system, messages=messages, cache_control=MARK
            )
            if reply.stop_reason != "tool_use":
                break
            calls = [block for block in reply.content if block.type == "tool_use"]
            results = [
                {"type": "tool_result", "tool_use_id": c.id, "content": run_tool(c.name, c.input)}
                for c in calls
            ]
            messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
        answers.append(text_of(reply))
    return answers

# %% id="serve-shift-try"
shift = Shift()
with record() as recording:  # a new client, so an empty cache
    answers = serve_shift(connect("sim"), shift.jobs, shift.tools, shift.run_tool, shift.handbook)
for job, answer in zip(shift.jobs, answers, strict=False):
    print(job["time"], job["task"], "→", answer[:60])
plot_cache(recording)

# %% [markdown] id="serve-shift-hints"
# - Which requests write everything anew? What do they have in common?
# - Compare the first requests of two jobs: they are in `recording.exchanges[n].request`, and your `first_cache_break` can help. There is more than one cause.
# - Everything up to a breakpoint must be the same in every job, in the same order. And an entry is saved only where a breakpoint stands.

# %% [markdown] id="next"
# **Next:** [lesson 06](lesson:06_anatomy_of_a_task), or the [contents](lesson:contents).
