# %% [markdown] id="statement" minutes=10
# ## Stop testing the same thing
#
# An agent hunts for the reason why a test fails now and then. After each trim it forgets what it has ruled out, and tries it again. It needs a scratchpad made for hypotheses. (Our simulator is scripted to try the first hypothesis that the request does not mention.)
#
# Write `hypothesis_pad()`, which makes a new, empty pad and returns two functions, `note, reminder`.
#
# - `note(hypothesis, outcome)` is the model's tool. It stores the outcome and returns a few words of confirmation.
# - `reminder()` returns the text to put back after a trim: a line `hypothesis: outcome` for each hypothesis, in the order in which they were first noted. An empty pad gives `""`.
# - A hypothesis that is noted again keeps its place and its first spelling, and gets the new outcome. Case and surrounding spaces don't make it a different one.
#
# <details><summary>New to functions that return functions?</summary>
#
# A function defined inside another can use the outer one's variables, even after the outer one has returned. Each call of the outer function makes new ones.
#
# ```python
# def basket():
#     items = []
#
#     def add(item):
#         items.append(item)
#         return len(items)
#
#     return add  # no brackets: the function itself
# ```
#
# </details>
#
# [In the lesson](lesson:07_messages_and_scratchpad#pad-intro)

# %% id="starter"
def hypothesis_pad():
    ...  # your code

# %% id="solution"
def hypothesis_pad():
    spellings, outcomes = {}, {}

    def note(hypothesis, outcome):
        key = hypothesis.strip().lower()
        spellings.setdefault(key, hypothesis.strip())
        outcomes[key] = outcome
        return _("Noted.")

    def reminder():
        return "\n".join(f"{spellings[key]}: {outcome}" for key, outcome in outcomes.items())

    return note, reminder

# %% id="try"
def hunt(note=None, reminder=lambda: ""):
    def note_hypothesis(hypothesis: str, outcome: str) -> str:
        """Note how the test of a hypothesis came out."""
        return note(hypothesis, outcome)

    flaky, newest = FlakyTest(), []
    functions = {"try_without": flaky.try_without} | ({"note_hypothesis": note_hypothesis} if note else {})
    tools = [tool(each).schema for each in functions.values()]
    for step in range(8):
        # the harshest trim: only the task, the pad's text and the newest exchange are left
        opening = {"role": "user", "content": [{"type": "text", "text": t} for t in (flaky.task, reminder()) if t]}
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=[opening, *newest])
        if reply.stop_reason != "tool_use":
            break
        calls = [block for block in reply.content if block.type == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": functions[c.name](**c.input)} for c in calls]
        newest = [{"role": "assistant", "content": calls}, {"role": "user", "content": results}]
    print(flaky.tried, text_of(reply))


hunt()  # with no pad, it goes round in circles
pad = hypothesis_pad()
if pad:
    hunt(*pad)  # with yours: each hypothesis should be tried once

# %% [markdown] id="hints"
# - Both functions need the same store, and each pad needs its own. Where must it be created?
# - A dict remembers the order in which keys first came, and a new value for an old key does not move it.
# - Use the stripped, lower-case hypothesis as the key. The first spelling then has to be stored too, and only once.
