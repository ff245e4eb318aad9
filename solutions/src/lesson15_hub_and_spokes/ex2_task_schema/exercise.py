# %% [markdown] id="statement" minutes=8
# ## The wrong subagent, every time
#
# `task_schema(spokes)` builds the schema of a `Task` tool. Each subagent is a dict with a `name`, a `description` and a `prompt`. The coordinator must be able to choose among the subagents, and unable to call one that doesn't exist. The prompts are long and are meant for the subagents, so they stay out of the schema.
#
# Since someone tidied this function, customers who want their money back are sent to the subagent that tracks parcels. Nobody has touched the subagents. {{Run the cells below,||Read the output below,}} and mend it.
#
# [In the lesson](lesson:15_hub_and_spokes#team-intro)

# %% id="starter"
def task_schema(spokes):
    lines = [_("Hand a job to one of these agents.")]
    for spoke in spokes:
        about = " ".join(spoke["description"].split())
        about = about.partition(". ")[0]
        lines.append(f"- {spoke['name']}: {about}")
    arguments = {"agent": {"type": "string", "enum": [spoke["name"] for spoke in spokes]}, "brief": {"type": "string"}}
    inputs = {"type": "object", "properties": arguments, "required": ["agent", "brief"]}
    return {"name": "Task", "description": "\n".join(lines), "input_schema": inputs}

# %% id="solution"
def task_schema(spokes):
    lines = [_("Hand a job to one of these agents.")]
    for spoke in spokes:
        about = " ".join(spoke["description"].split())
        lines.append(f"- {spoke['name']}: {about}")
    arguments = {"agent": {"type": "string", "enum": [spoke["name"] for spoke in spokes]}, "brief": {"type": "string"}}
    inputs = {"type": "object", "properties": arguments, "required": ["agent", "brief"]}
    return {"name": "Task", "description": "\n".join(lines), "input_schema": inputs}

# %% id="try"
spokes = [
    {"name": "desk_1", "description": _("Helps customers. Tracks a parcel that is late."), "prompt": _("Be brief.")},
    {"name": "desk_2", "description": _("Helps customers. Returns money for an order."), "prompt": _("Be careful.")},
]
for job in (_("Delegate: my parcel is late."), _("Delegate: I want my money back.")):
    messages = [{"role": "user", "content": job}]
    reply = client.messages.create(model=MODEL, max_tokens=1024, tools=[task_schema(spokes)], messages=messages)
    print(reply.content[-1].input)

# %% [markdown] id="hints"
# - The coordinator never sees the list `spokes`. What does it see?
# - Print `task_schema(spokes)["description"]`, and try to choose a subagent from that alone.
# - The part of a description that tells one subagent from another can be anywhere in it. Is it safe to shorten one at all?
