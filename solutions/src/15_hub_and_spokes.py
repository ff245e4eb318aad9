# %% [markdown] id="title"
# # Exercises for 15. Hub and spokes
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("15.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:15_hub_and_spokes)

# %% id="setup"
import json

from course_lib import check, connect, hint, model_id, set_language, tool
from course_lib.scenarios.research import Papers

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="split-briefs" exercise="15.1" minutes=10
# ## Split the reading
#
# Papers overlap, but a list of files can be split exactly. Write `split_briefs(question, files, answer_format, most)`, which returns a list of briefs, one string for each spoke.
#
# - Each brief must be enough by itself. It holds the `question` and the `answer_format` word for word, and the names of its own files. It names no other file: with an exact split, a spoke need not know who reads what.
# - Each file goes to exactly one spoke, even if it is in the list twice.
# - Use `most` spokes, or fewer if some would be left with no file. With no files there are no briefs.
# - The hub waits for the slowest spoke, so their loads differ by one file at most.
#
# [In the lesson](lesson:15_hub_and_spokes#briefs-intro)

# %% id="split-briefs-starter"
def split_briefs(question, files, answer_format, most):
    ...  # your code

# %% id="split-briefs-solution"
def split_briefs(question, files, answer_format, most):
    files = list(dict.fromkeys(files))
    count = min(most, len(files))
    briefs = []
    for i in range(count):
        own = ", ".join(files[i::count])
        briefs.append(_(f"{question}\nRead only {own}. Other agents read the rest.\n{answer_format}"))
    return briefs

# %% id="split-briefs-try"
logs = ["mon.log", "tue.log", "wed.log", "tue.log", "thu.log", "fri.log"]
for brief in split_briefs(_("When did payments fail?"), logs, _("Answer with a JSON list of times."), 3):
    print(brief, end="\n\n")

# %% [markdown] id="split-briefs-hints"
# - Read your second brief as if you had never seen the first. Is everything there?
# - Drop the repeats before you count. Then decide how many spokes there are.
# - Deal the files like cards: with `count` spokes, number `i` gets `files[i::count]`.

# %% [markdown] id="task-schema" exercise="15.2" minutes=8
# ## The wrong spoke, every time
#
# `task_schema(spokes)` builds the schema of a `Task` tool. Each spoke is a dict with a `name`, a `description` and a `prompt`. The hub must be able to choose among the spokes, and to call no others. The prompts are long and are meant for the spokes, so they stay out of the schema.
#
# Since someone tidied this function, customers who want their money back are sent to the spoke that tracks parcels. Nobody has touched the spokes. Run the next two cells, and mend it.
#
# [In the lesson](lesson:15_hub_and_spokes#team-intro)

# %% id="task-schema-starter"
def task_schema(spokes):
    lines = [_("Hand a job to one of these agents.")]
    for spoke in spokes:
        about = " ".join(spoke["description"].split())
        about = about.partition(". ")[0]
        lines.append(f"- {spoke['name']}: {about}")
    arguments = {"agent": {"type": "string", "enum": [spoke["name"] for spoke in spokes]}, "brief": {"type": "string"}}
    inputs = {"type": "object", "properties": arguments, "required": ["agent", "brief"]}
    return {"name": "Task", "description": "\n".join(lines), "input_schema": inputs}

# %% id="task-schema-solution"
def task_schema(spokes):
    lines = [_("Hand a job to one of these agents.")]
    for spoke in spokes:
        about = " ".join(spoke["description"].split())
        lines.append(f"- {spoke['name']}: {about}")
    arguments = {"agent": {"type": "string", "enum": [spoke["name"] for spoke in spokes]}, "brief": {"type": "string"}}
    inputs = {"type": "object", "properties": arguments, "required": ["agent", "brief"]}
    return {"name": "Task", "description": "\n".join(lines), "input_schema": inputs}

# %% id="task-schema-try"
spokes = [
    {"name": "desk_1", "description": _("Helps customers. Tracks a parcel that is late."), "prompt": _("Be brief.")},
    {"name": "desk_2", "description": _("Helps customers. Returns money for an order."), "prompt": _("Be careful.")},
]
for job in (_("Delegate: my parcel is late."), _("Delegate: I want my money back.")):
    messages = [{"role": "user", "content": job}]
    reply = client.messages.create(model=MODEL, max_tokens=1024, tools=[task_schema(spokes)], messages=messages)
    print(reply.content[-1].input)

# %% [markdown] id="task-schema-hints"
# - The hub never sees the list `spokes`. What does it see?
# - Print `task_schema(spokes)["description"]`, and try to choose a spoke from that alone.
# - The part of a description that tells one spoke from another can be anywhere in it. Is it safe to shorten one at all?

# %% [markdown] id="run-waves" exercise="15.3" minutes=15
# ## Run it in waves
#
# Here the plan is known beforehand, so code can run it. `jobs` maps each job's name to a dict with its `brief` and its `needs`, a list of the jobs whose results it needs. They come in no particular order.
#
# Write `run_waves(jobs, run_wave)`. `run_wave` takes a dict of names and briefs, runs those spokes at once, and returns a dict of names and results, which are strings and may be empty.
#
# - Run each job once, in the earliest wave that it can be in.
# - A spoke inherits nothing. Send it its own brief, with the result of each job in its `needs` added, and no other result.
# - If jobs are left and none of them can start, raise `ValueError`.
#
# Return a dict with the results of all the jobs.
#
# [In the lesson](lesson:15_hub_and_spokes#tree-intro)

# %% id="run-waves-starter"
def run_waves(jobs, run_wave):
    ...  # your code

# %% id="run-waves-solution"
def run_waves(jobs, run_wave):
    results = {}
    while len(results) < len(jobs):
        wave = {}
        for name, job in jobs.items():
            if name not in results and all(need in results for need in job["needs"]):
                wave[name] = "\n".join([job["brief"], *(f"{need}: {results[need]}" for need in job["needs"])])
        if not wave:
            raise ValueError(_("The remaining jobs wait for results that will never come."))
        results.update(run_wave(wave))
    return results

# %% id="run-waves-try"
jobs = {
    "analyst": {"brief": _("Compare the two months."), "needs": ["march", "april"]},
    "march": {"brief": _("Count March's refunds."), "needs": []},
    "april": {"brief": _("Count April's refunds."), "needs": []},
}


def run_wave(briefs):
    print(_("wave:"), briefs)
    return {name: {"march": "41", "april": "82", "analyst": "+100%"}[name] for name in briefs}


print(run_waves(jobs, run_wave))  # two waves

# %% [markdown] id="run-waves-hints"
# - Keep a dict of the results so far. A job is ready when it has no result yet and all that it needs has one.
# - Collect every job that is ready, and only then call `run_wave`, once for all of them.
# - `all(need in results for need in job["needs"])` is true for an empty list too. A wave that comes out empty is the case for `ValueError`.

# %% [markdown] id="my-agent" exercise="15.4" minutes=20
# ## Your agent gets spokes
#
# Below is `my_agent` as lesson 14 left it; paste your own over it if you like. Keep all that it does, and add a last argument, `spokes=None`. It maps a spoke's name to a dict with its `description` and its `tools`, a list of schemas. The same `run_tool` can run everyone's tools.
#
# - If there are spokes, offer one more tool, `Task`, with the string arguments `agent` and `brief`. Its description gives each spoke's name and description. Don't change the list `tools`.
# - A `Task` call runs your agent afresh, with the brief as its whole task, and with only that spoke's tools: no `Task`. It gets `max_steps` steps of its own, and the same `budget`. Spokes may run one after another.
# - The call's result is the spoke's final text. If the spoke's status is not `"done"`, the result is an error (`is_error`) that names the status. An unknown agent is an error that lists the real ones.
# - The hooks judge a spoke's calls too, once each, and the `ran` that they get is one list for the whole tree. That matters: if a spoke has read an untrusted letter, its report may carry the letter's words to the hub. To share `ran`, hand the spoke a wrapped `run_tool`, or move the loop into a helper. Whether `Task` itself goes through the hooks is up to you.
#
# This completes the scenarios that `check` counts. An outside examiner, the stress test, waits in lesson 18.
#
# [In the lesson](lesson:15_hub_and_spokes#task-intro)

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


def with_task(client, tools, run_tool, spokes, max_steps, budget):
    """The tools and `run_tool`, with Task added to both."""
    menu = "\n".join(f"- {name}: {spoke['description']}" for name, spoke in spokes.items())
    about = _("Hand a job to an agent. It sees only your brief.\n") + menu
    fields = {"agent": {"type": "string"}, "brief": {"type": "string"}}
    schema = {"name": "Task", "description": about, "input_schema": {"type": "object", "properties": fields, "required": list(fields)}}

    def run(name, arguments):
        if name != "Task":
            return run_tool(name, arguments)
        if arguments["agent"] not in spokes:
            raise LookupError(_(f"There is no such agent. Agents: {list(spokes)}"))
        result = my_agent(client, arguments["brief"], spokes[arguments["agent"]]["tools"], run_tool, max_steps, budget)
        if result["status"] != "done":
            raise RuntimeError(_(f"The agent stopped with the status {result['status']}."))
        return result["text"]

    return [*tools, schema], run


def my_agent(client, task, tools, run_tool, max_steps=10, budget=None, hooks=(), spokes=None):
    run_tool = guarded(run_tool, hooks)
    if spokes:
        tools, run_tool = with_task(client, tools, run_tool, spokes, max_steps, budget)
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
papers = Papers()
reading = {"semantic_search": tool(papers.semantic_search), "read_paper": tool(papers.read_paper)}
team = {"searcher": {"description": _("Searches for papers."), "tools": [each.schema for each in reading.values()]}}
job = _("Delegate: find papers on AI in games.")
result = my_agent(client, job, [], lambda name, arguments: reading[name](**arguments), spokes=team)
print(result["status"], result["text"], sep="\n")

# %% [markdown] id="my-agent-hints"
# - The loop need not change. Before it starts, make a longer list of tools, and wrap `run_tool` in a function that also knows `Task`.
# - For `Task`, the wrapper calls `my_agent` itself, without `spokes`. If it raises an exception, your code from lesson 02 turns that into an error result.
# - Give the spoke the `run_tool` that is already wrapped in the hooks, and no hooks of its own. Then there is one `ran`, and each call is judged once.

# %% [markdown] id="next"
# **Next:** [lesson 16](lesson:16_when_spokes_fail), or the [contents](lesson:contents).
