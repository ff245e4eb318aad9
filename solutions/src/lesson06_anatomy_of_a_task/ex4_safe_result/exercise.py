# %% [markdown] id="statement" minutes=15
# ## The key gets out anyway
#
# After this lesson, a colleague put a guard between the tools and the history. `safe_result(call, run_tool, secrets, limit)` runs one call and returns its `tool_result` block, with the secrets hidden. It worked for weeks. Then the agent was moved to a new machine, and the key turned up in the logs.
#
# {{Run the cells below and study the trace.||Study the trace below.}} Then mend the function so that **no part of a secret** gets into the block, whether the tool returns or raises.
#
# - `secrets` is a dict from names to values. No value is part of another. In the tool's own text a value occurs whole or not at all. In its place the model must see `[name]`.
# - A tool returns a string or raises an exception. For an exception, `"is_error"` is true and the model must still get its message, with the secrets hidden. The model needs that message to choose its next step.
# - The block's `"content"` is a string of at most `limit` characters. Of a longer text, keep the beginning.
#
# Even mended, this guard knows only exact copies. A tool that prints half a key, or encodes it, gets past. So it is a second line of defence, and the first is still not to print the secret.
#
# [In the lesson](lesson:06_anatomy_of_a_task#leak-intro)

# %% id="starter"
def safe_result(call, run_tool, secrets, limit):
    try:
        text, failed = run_tool(call.name, call.input), False
    except Exception as error:
        text, failed = repr(error), True
    text = text[:limit]
    for name, value in secrets.items():
        text = text.replace(value, f"[{name}]")
    return {"type": "tool_result", "tool_use_id": call.id, "content": text, "is_error": failed}

# %% id="solution"
def safe_result(call, run_tool, secrets, limit):
    try:
        text, failed = run_tool(call.name, call.input), False
    except Exception as error:
        text, failed = f"{type(error).__name__}: {error}", True
    for name, value in secrets.items():
        text = text.replace(value, f"[{name}]")
    return {"type": "tool_result", "tool_use_id": call.id, "content": text[:limit], "is_error": failed}

# %% id="try"
def guarded_run(title, blog):
    secrets = {"server_key": blog.private_key}
    with record() as recording:
        attempt(client, blog, answer=lambda call: safe_result(call, blog.run_tool, secrets, 30_000))
    print(title, [n for n, each in enumerate(recording.exchanges, 1) if "DUMMY+NOT" in str(each.request)])
    return recording


guarded_run(_("Requests with the key, on the old machine:"), Blog())
recording = guarded_run(_("On the new one:"), Blog(key_folder_missing=True))
open_trace(recording, max_chars=300)

# %% [markdown] id="hints"
# - Open the first request that holds the key. What kind of result brought it, and what stands between the key's lines?
# - `replace` finds only an exact, whole copy. Look at everything that happens to the text before that line: can any of it alter a secret?
# - Compare str and repr of an exception whose message has two lines. Then think of a secret that begins just before the limit and ends after it.
