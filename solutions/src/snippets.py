# %% id="text_of"
def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% id="result_for"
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

# %% id="prompt_size"
def prompt_size(usage):
    return usage.input_tokens + (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)

# %% id="cleared"
def cleared(messages):
    shorter = messages[:1]
    for message in messages[1:-1]:
        if message["role"] == "assistant":
            content = [block for block in message["content"] if block.type not in ("thinking", "redacted_thinking")]
        else:
            content = [{**result, "content": _("[Cleared to save room.]")} for result in message["content"]]
        shorter.append({**message, "content": content})
    return shorter + messages[-1:]

# %% id="cleared-12"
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

# %% id="stale"
def stale(rounds):
    """How many of the latest rounds in a row brought nothing new."""
    seen, count = set(), 0
    for calls in rounds:
        count = count + 1 if seen.issuperset(calls) else 0
        seen.update(calls)
    return count

# %% id="circuit-and-tries"
errors = [{text if failed else None for action, text, failed in calls} for calls in rounds[-3:]]
if len(errors) == 3 and None not in errors[0] and errors[0] == errors[1] == errors[2]:
    return "circuit_open"
tries = {}
for calls in rounds:
    for action, text, failed in calls:
        tries[action] = tries.get(action, 0) + 1 if failed else 0

# %% id="wall"
def wall(rounds):
    """A round is a list of (action, text, failed), one for each call of a reply."""
    # include: circuit-and-tries
    if max(tries.values(), default=0) >= 5:
        return "too_many_tries"
    return "stuck" if stale(rounds) >= 5 else None

# %% id="guarded"
def guarded(run_tool, hooks):
    ran = []

    def run(name, arguments):
        for hook in hooks:
            if (reason := hook(name, arguments, list(ran))) is not None:
                raise PermissionError(reason)
        ran.append(name)
        return run_tool(name, arguments)

    return run

# %% id="no_leaks"
def no_leaks(untrusted, sending):
    def hook(name, arguments, ran):
        if name in sending and set(ran) & set(untrusted):
            return _("Nothing may be sent after reading untrusted text.")

    return hook

# %% id="with_task"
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
