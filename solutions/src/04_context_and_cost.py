# %% [markdown] id="title"
# # Exercises for 04. Context and cost
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("04.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:04_context_and_cost)

# %% id="setup"
from course_lib import check, connect, hint, model_id, record, set_language
from course_lib.scenarios.archive import Archive
from course_lib.tokens import encoding
from course_lib.views import open_trace, plot_context

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="steps-affordable" exercise="04.1" minutes=8
# ## Set the fuse from the budget
#
# You may spend `budget` dollars on a run. What should `max_steps` be?
#
# Write `steps_affordable(budget, first, result, reply, price_in, price_out)`. It returns the largest whole number of steps whose bill is within the budget, which may be 0.
#
# - The first request takes `first` tokens.
# - At each step the model writes `reply` tokens, and a tool returns `result` tokens. Both stay in the history.
# - A million tokens cost `price_in` dollars to send and `price_out` dollars to write. There is no cache, and the window is large enough.
#
# [In the lesson](lesson:04_context_and_cost#square-intro)

# %% id="steps-affordable-starter"
def steps_affordable(budget, first, result, reply, price_in, price_out):
    ...  # your code

# %% id="steps-affordable-solution"
def steps_affordable(budget, first, result, reply, price_in, price_out):
    steps, spent, request = 0, 0, first
    while True:
        spent += (request * price_in + reply * price_out) / 1e6
        if spent > budget:
            return steps
        steps += 1
        request += reply + result

# %% id="steps-affordable-try"
for budget in (0.01, 1, 10, 100):  # should give 0, 10, 40 and 133
    print(f"${budget}:", steps_affordable(budget, 20_000, 5000, 300, 2, 10))

# %% [markdown] id="steps-affordable-hints"
# - Work out on paper what step 1 costs, and then step 2. What has changed between them?
# - You need no formula. Play the run forward one step at a time, and keep the size of the request and the money spent.
# - A reply is paid for at price_out once, and at price_in on every later step. The step that breaks the budget does not count.

# %% [markdown] id="fit-estimator" exercise="04.2" minutes=12
# ## Teach tiktoken your model
#
# You want to know a request's size without a trip to the API. Your logs hold past requests to one model, each as a sample:
#
# ```python
# {"count": 120, "tools": True, "input_tokens": 771}
# ```
#
# `count` is tiktoken's count of the text, `tools` says whether the request offered your agent's tools (always the same ones), and `input_tokens` is from `usage`. There are several samples of each kind, short and long, with a few tokens of noise.
#
# Write `fit_estimator(samples)`. It returns a **function** `estimate(count, tools)` that predicts `input_tokens` to within 5% or 20 tokens, whichever is more, also for texts shorter or longer than any sample. The check fits it to more than one model, so take every number from the samples.
#
# <details><summary>A function that returns a function? A line through points?</summary>
#
# A function defined inside another one remembers the outer one's variables:
#
# ```python
# def multiplier(factor):
#     def multiply(x):
#         return x * factor
#     return multiply        # no brackets: the function itself
#
# triple = multiplier(3)     # triple(5) is 15
# ```
#
# `slope, intercept = statistics.linear_regression(xs, ys)`, from the standard library, finds the line `y = slope * x + intercept` that passes closest to the points.
#
# </details>
#
# [In the lesson](lesson:04_context_and_cost#three-intro)

# %% id="fit-estimator-starter"
def fit_estimator(samples):
    ...  # your code

# %% id="fit-estimator-solution"
from statistics import linear_regression


def fit_estimator(samples):
    lines = {}
    for tools in (False, True):
        alike = [each for each in samples if each["tools"] == tools]
        lines[tools] = linear_regression([each["count"] for each in alike], [each["input_tokens"] for each in alike])

    def estimate(count, tools):
        factor, overhead = lines[tools]
        return round(factor * count + overhead)

    return estimate

# %% id="fit-estimator-try"
def sample(log_lines, tools):
    archive = Archive(tickets=1, log_lines=log_lines)
    text, offered = archive.read_ticket(501), archive.schemas("read_ticket") if tools else []
    messages = [{"role": "user", "content": text}]
    reply = client.messages.create(model=MODEL, max_tokens=1024, tools=offered, messages=messages)
    return {"count": len(encoding().encode(text)), "tools": tools, "input_tokens": reply.usage.input_tokens}


samples = [sample(log_lines, tools) for tools in (False, True) for log_lines in (1, 10, 40)]
print(*samples, sep="\n")
estimate = fit_estimator(samples)
if estimate:
    unseen = sample(200, True)
    print(_("estimate:"), estimate(unseen["count"], True), "usage:", unseen["input_tokens"])

# %% [markdown] id="fit-estimator-hints"
# - In the samples printed above, divide input_tokens by count. Is the ratio the same for a short text and a long one?
# - The lesson found that tiktoken is out in two ways. One grows with the text, and the other does not.
# - Samples with tools lie on one straight line, and those without lie on another. Find each line's slope and where it starts.

# %% [markdown] id="rent-report" exercise="04.3" minutes=15
# ## Halve the rent
#
# A general assistant has been put on one weekly job, and it carries a lot that this job never uses. Write `rent_report(parts, runs)`, which says what to take away.
#
# - `parts` lists what the rent is made of, as dicts like `{"tool": "mail", "tokens": 900}`. One tool may have several parts: its definition, a section of the system prompt, a note. They stay or go together. Parts whose `"tool"` is `None`, such as the rules on secrets, always stay.
# - `runs` holds the histories of past runs of this job, each a list of messages made of plain dicts, whose `content` is a string or a list of blocks. A tool that was called in any of them must stay.
#
# Drop **as few tools as possible** so that at most half of the rent is left. If that can't be done, drop all that you may. Return `{"drop": [the tools' names], "rent": the tokens that are left}`. If there are several equally short lists, any will do.
#
# [In the lesson](lesson:04_context_and_cost#rent-intro)

# %% id="rent-report-starter"
def rent_report(parts, runs):
    ...  # your code

# %% id="rent-report-solution"
def rent_report(parts, runs):
    called = {
        block["name"]
        for run in runs
        for message in run
        if isinstance(message["content"], list)
        for block in message["content"]
        if block["type"] == "tool_use"
    }
    weights = {}
    for part in parts:
        weights[part["tool"]] = weights.get(part["tool"], 0) + part["tokens"]
    whole = sum(weights.values())
    drop, rent = [], whole
    for name in sorted(weights, key=weights.get, reverse=True):
        if rent > whole / 2 and name is not None and name not in called:
            drop.append(name)
            rent -= weights[name]
    return {"drop": drop, "rent": rent}

# %% id="rent-report-try"
parts = [
    {"tool": None, "tokens": 1000},
    {"tool": "shell", "tokens": 3000},
    {"tool": "mail", "tokens": 900},
    {"tool": "calendar", "tokens": 2500},
    {"tool": "mail", "tokens": 2300},
    {"tool": "maps", "tokens": 300},
]
run = [
    {"role": "user", "content": _("How much disk space is left?")},
    {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "shell", "input": {"command": "df"}}]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "41G"}]},
    {"role": "assistant", "content": [{"type": "text", "text": _("41 GB.")}]},
]
print(rent_report(parts, [run]))  # should drop mail and calendar, and leave 4300

# %% [markdown] id="rent-report-hints"
# - There are three small jobs here: find which tools are called, weigh each tool, and choose.
# - Look at every block of every run, as one reply can hold several calls. A message's content may also be a plain string.
# - Add up each tool's parts before you compare. To reach a target with the fewest tools, in what order would you take them, and when would you stop?

# %% [markdown] id="journalled-agent" exercise="04.4" minutes=15
# ## A bill four times too large
#
# A colleague tidied up the desk's agent, and gave it a journal for the auditors: the task and then each tool's output, each as a `user` message. The answers are still right. But the bill is almost four times what the formula gives.
#
# Run the next two cells, and read the picture and the trace before you read the code. Then mend `journalled_agent` so that it pays for nothing needless. It must still give the model every result whole, and return `"status"`, `"text"` and a `"journal"` that holds just what is described above.
#
# [In the lesson](lesson:04_context_and_cost#ledger-intro)

# %% id="journalled-agent-starter"
def journalled_agent(client, task, tools, run_tool):
    opening = [{"role": "user", "content": task}]
    messages, journal = opening, opening

    def reply():
        return client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)

    for step in range(20):
        stop, content = reply().stop_reason, reply().content
        if stop != "tool_use":
            text = "".join(block.text for block in content if block.type == "text")
            return {"status": "done" if stop == "end_turn" else stop, "text": text, "journal": journal}
        calls = [block for block in content if block.type == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": run_tool(c.name, c.input)} for c in calls]
        messages += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]
        journal += [{"role": "user", "content": each["content"]} for each in results]
    return {"status": "step_limit", "text": "", "journal": journal}

# %% id="journalled-agent-solution"
def journalled_agent(client, task, tools, run_tool):
    opening = [{"role": "user", "content": task}]
    messages, journal = list(opening), list(opening)

    for step in range(20):
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)
        stop, content = reply.stop_reason, reply.content
        if stop != "tool_use":
            return {"status": "done" if stop == "end_turn" else stop, "text": text_of(reply), "journal": journal}
        calls = [block for block in content if block.type == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": run_tool(c.name, c.input)} for c in calls]
        messages += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]
        journal += [{"role": "user", "content": each["content"]} for each in results]
    return {"status": "step_limit", "text": "", "journal": journal}

# %% id="journalled-agent-try"
archive = Archive(tickets=5)  # five reads and the answer
with record() as recording:
    journalled_agent(client, archive.task, archive.schemas("read_ticket"), archive.run_tool)
open_trace(recording, max_chars=200)
plot_context(recording)

# %% [markdown] id="journalled-agent-hints"
# - Four is two times two. How many steps should this job take, and how many does the picture show?
# - The user wrote one short line. Why, then, is the band of the user's messages so thick? Open a step and see what is new in it.
# - Count the requests that one round of the loop makes. Then print `messages is journal`: giving a list a second name does not copy it.

# %% [markdown] id="next"
# **Next:** [05. The prompt cache](lesson:05_prompt_cache), or the [contents](lesson:contents).
