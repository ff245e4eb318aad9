# %% [markdown] id="statement" minutes=15
# ## A cache that only half works
#
# `serve_shift` does a help desk's jobs one after another, a few minutes apart. Each request carries the same long handbook, so nearly everything ought to come from the cache. Only about 60% does.
#
# {{Run the cells below and read the picture first.||Read the picture below first.}} Then mend the function, so that **at least 80%** of all the tokens sent are read from the cache. Each job must keep a conversation of its own, and the model must still get all the tools, the whole handbook in `system`, and the job's time. Return the list of final answers, as now.
#
# [In the lesson](lesson:05_prompt_cache#clock-intro)

# %% id="starter"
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

# %% id="solution"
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

# %% id="try"
shift = Shift()
with record() as recording:  # a new client, so an empty cache
    answers = serve_shift(connect("sim"), shift.jobs, shift.tools, shift.run_tool, shift.handbook)
for job, answer in zip(shift.jobs, answers, strict=False):
    print(job["time"], job["task"], "→", answer[:60])
plot_cache(recording)

# %% [markdown] id="hints"
# - Which requests write everything anew? What do they have in common?
# - Compare the first requests of two jobs{{: they are in `recording.exchanges[n].request`, and your `first_cache_break` can help||: they are in `recording.exchanges[n].request`, and your `first_cache_break` can help||, part by part}}. There is more than one cause.
# - Everything up to a breakpoint must be the same in every job, in the same order. And an entry is saved only where a breakpoint stands.
