# %% [markdown] id="statement" minutes=15
# ## A note for the next shift
#
# A run is about to be stopped for a fresh start: a new agent will carry on with no history. Write `hand_over(messages, max_chars)`, which returns the one string that the next agent will get.
#
# The history is made of plain dicts. A user message holds either a task, as a string, or a list of `tool_result` blocks. A block's `content` is a string, and its `is_error` may be missing. The latest task is the open one; any before it are finished.
#
# - The note is the open task, and then the `content` of each result that came after it, in order, all joined with `"\n"`. Leave out the errors.
# - While the note is longer than `max_chars`, drop its oldest result.
# - The task is never dropped or cut, even if it alone is too long.
#
# [In the lesson](lesson:08_long_term_memory#fresh-intro)

# %% id="starter"
def hand_over(messages, max_chars):
    ...  # your code

# %% id="solution"
def hand_over(messages, max_chars):
    for message in messages:
        if message["role"] != "user":
            continue
        if isinstance(message["content"], str):
            task, results = message["content"], []
        else:
            results += [block["content"] for block in message["content"] if not block.get("is_error")]
    while results and len("\n".join([task, *results])) > max_chars:
        results.pop(0)
    return "\n".join([task, *results])

# %% id="try"
tools = [Project().run_command]
stopped = Agent(client, tools=tools, max_steps=3).run(TASK)
note = hand_over(stopped.messages, max_chars=70)
print(note)
if note:
    fresh = Agent(client, tools=tools).run(note)
    print(_("The fresh agent:"), fresh.text, _("Steps:"), fresh.steps)  # 2 with a good note, 5 with the task alone

# %% [markdown] id="hints"
# - The last user message is seldom the task. What tells a task from a message of results?
# - Walk through the history once. What should happen to the results collected so far when you meet a new task?
# - Keep the task apart from the list of results, and shorten only the list. Measure the joined text, since the line breaks count too.
