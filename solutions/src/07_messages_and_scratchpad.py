# %% [markdown] id="title"
# # Exercises for 07. Messages and scratchpad
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("07.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:07_messages_and_scratchpad)

# %% id="setup"
import json

from course_lib import Agent, check, connect, hint, model_id, record, set_language
from course_lib.agent import Layer
from course_lib.memory import Trim
from course_lib.scenarios.flaky import FlakyTest
from course_lib.scenarios.payments import PaymentLogs

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")
TASK = _("Find the failed payments of days 1 to 12.")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="lost-facts" exercise="07.1" minutes=10
# ## What did the trim cost?
#
# A trim never says what it lost, so measure it. Write `lost_facts(facts, before, after)`. The facts are strings, and `before` and `after` are histories made of dicts. Return, in the order of `facts`, those that were in `before` and are not in `after`.
#
# A fact is in a history if it is part of:
#
# - a message's text: its `content` is a string or a list of blocks;
# - a tool result: its `content` is a string or a list of text blocks;
# - the value of a call's argument, which is a string or a number.
#
# Thinking, ids and the names of fields don't count.
#
# [In the lesson](lesson:07_messages_and_scratchpad#picture-intro)

# %% id="lost-facts-starter"
def lost_facts(facts, before, after):
    ...  # your code

# %% id="lost-facts-solution"
def texts_in(content):
    if isinstance(content, str):
        return [content]
    texts = []
    for block in content:
        if block["type"] == "text":
            texts.append(block["text"])
        elif block["type"] == "tool_result":
            texts += texts_in(block["content"])
        elif block["type"] == "tool_use":
            texts += [str(value) for value in block["input"].values()]
    return texts


def lost_facts(facts, before, after):
    def holds(history, fact):
        return any(fact in text for message in history for text in texts_in(message["content"]))

    return [fact for fact in facts if holds(before, fact) and not holds(after, fact)]

# %% id="lost-facts-try"
before = [
    {"role": "user", "content": _("Where is order 4817?")},
    {"role": "assistant", "content": [{"type": "tool_use", "id": "toolu_55", "name": "track", "input": {"order": 4817}}]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "toolu_55", "content": _("In locker 903.")}]},
]
print(lost_facts(["4817", "903", "55"], before, before[:1]))  # should be ['903']

# %% [markdown] id="lost-facts-hints"
# - Split the job: first collect all the text that a history holds, then look for each fact in it.
# - str(history) holds too much. Go through the blocks, and choose what to take by each block's type.
# - A result's content has the same two shapes as a message's content, so one helper can call itself for it.

# %% [markdown] id="hypothesis-pad" exercise="07.2" minutes=10
# ## Stop testing the same thing
#
# An agent hunts for the reason why a test fails now and then. After each trim it forgets what it has ruled out, and tries it again. It needs a scratchpad made for hypotheses. (Our simulator is staged to try the first suspect that the request does not mention.)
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

# %% id="hypothesis-pad-starter"
def hypothesis_pad():
    ...  # your code

# %% id="hypothesis-pad-solution"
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

# %% id="hypothesis-pad-try"
def hunt(note=None, reminder=lambda: ""):
    def note_hypothesis(hypothesis: str, outcome: str) -> str:
        """Note how the test of a hypothesis came out."""
        return note(hypothesis, outcome)

    flaky = FlakyTest()
    pad = Layer()  # a layer of memory that does nothing yet
    pad.reminder = reminder  # the Agent puts this text back after each trim
    tools = [flaky.try_without, note_hypothesis] if note else [flaky.try_without]
    run = Agent(client, tools=tools, memory=[pad, Trim(2200)], max_steps=10).run(flaky.task)
    print(run.status, flaky.tried, run.text)


hunt()  # with no pad: Agent notices the repeats, and stops with the status stuck (lesson 11)
functions = hypothesis_pad()
if functions:
    hunt(*functions)  # with yours: each suspect should be tried once

# %% [markdown] id="hypothesis-pad-hints"
# - Both functions need the same store, and each pad needs its own. Where must it be created?
# - A dict remembers the order in which keys first came, and a new value for an old key does not move it.
# - Use the stripped, lower-case hypothesis as the key. The first spelling then has to be stored too, and only once.

# %% [markdown] id="fold-history" exercise="07.3" minutes=12
# ## It forgets only on long jobs
#
# `fold_history(client, tools, messages)` compacts a history made of dicts, whose first message is a list of text blocks that begins with the task. It should return a valid history that:
#
# - begins with the task and keeps the newest exchange;
# - says what happened in all the other exchanges of the run, once each, in summary;
# - is unchanged if the summary was cut or refused.
#
# It passed its tests on short jobs. On a long one, the agent's report left out the first week. Run the next two cells, and mend it so that it survives three compactions.
#
# [In the lesson](lesson:07_messages_and_scratchpad#library-intro)

# %% id="fold-history-starter"
def fold_history(client, tools, messages):
    first, *rest = [
        {**m, "content": [b for b in m["content"] if "thinking" not in b["type"]]} for m in messages
    ]
    task, old, newest = first["content"][0], rest[:-2], rest[-2:]
    ask = {"role": "user", "content": _("Summarise the work so far.")}
    history = [{"role": "user", "content": [task]}, *old, ask]
    reply = client.messages.create(
        model=MODEL, max_tokens=2048, tools=tools, tool_choice={"type": "none"}, messages=history
    )
    if reply.stop_reason != "end_turn":
        return messages
    summary = {"type": "text", "text": text_of(reply)}
    return [{"role": "user", "content": [task, summary]}, *newest]

# %% id="fold-history-solution"
def fold_history(client, tools, messages):
    first, *rest = [
        {**m, "content": [b for b in m["content"] if "thinking" not in b["type"]]} for m in messages
    ]
    task, old, newest = first["content"][0], rest[:-2], rest[-2:]
    ask = {"role": "user", "content": _("Summarise the work so far.")}
    history = [first, *old, ask]
    reply = client.messages.create(
        model=MODEL, max_tokens=2048, tools=tools, tool_choice={"type": "none"}, messages=history
    )
    if reply.stop_reason != "end_turn":
        return messages
    summary = {"type": "text", "text": text_of(reply)}
    return [{"role": "user", "content": [task, summary]}, *newest]

# %% id="fold-history-try"
logs = PaymentLogs()
messages = [{"role": "user", "content": [{"type": "text", "text": TASK}]}]
for day in range(1, 13):
    reply = client.messages.create(model=MODEL, max_tokens=1024, tools=logs.schemas(), messages=messages)
    result = {"type": "tool_result", "tool_use_id": reply.content[-1].id, "content": logs.read_log(day)}
    messages += [{"role": "assistant", "content": reply.to_dict()["content"]}, {"role": "user", "content": [result]}]
    if day % 4 == 0:
        messages = fold_history(client, logs.schemas(), messages)
        print(_(f"After day {day}:"), *(block["text"] for block in messages[0]["content"][1:]), sep="\n")

# %% [markdown] id="fold-history-hints"
# - The first summary is right. Compare the second with it: which days are missing, and where were they just before?
# - The model can summarise only what the request holds. Print `history` during the second compaction.
# - The earlier summary must reach the new history by exactly one road: through the model, or beside its reply.

# %% [markdown] id="my-agent" exercise="07.4" minutes=20
# ## Your agent makes room
#
# Below is `my_agent` as lesson 03 left it; paste your own over it if you like. Keep all that it does, and add a last argument, `budget=None`: a number of tokens, or `None` for no limit.
#
# After each `tool_use` reply, read from its `usage` how large the prompt was, cached tokens included ([lesson 05](lesson:05_prompt_cache#room-intro)).
#
# - **Within the budget,** or exactly at it: only append, as before.
# - **Over it:** run the calls and append as usual, and then clear. Every result but those in the newest message becomes a note of at most 100 characters that says it was cleared. The task and the calls stay. This is an edit, so the lesson's rule on thinking applies, to both of its kinds.
# - **Over it on two such replies in a row:** clearing did not help. Stop with the status `"no_room"`.
#
# Mind that `reply.content` holds the SDK's objects (`block.type`), while the results that you build are dicts (`block["type"]`).
#
# With a budget, your agent will name one failure of three, as `clear` did in the lesson. That is expected: clearing only makes room, and to keep facts it would need a scratchpad as well.
#
# [In the lesson](lesson:07_messages_and_scratchpad#clear-intro)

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


def my_agent(client, task, tools, run_tool, max_steps=10, budget=None):
    messages, room, was_over = [{"role": "user", "content": task}], 1024, False
    for step in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=room, tools=tools, messages=messages)
        if reply.stop_reason == "tool_use":
            over = budget is not None and prompt_size(reply.usage) > budget
            if over and was_over:
                return {"status": "no_room", "text": text_of(reply)}
            results = [result_for(block, tools, run_tool) for block in reply.content if block.type == "tool_use"]
            messages.append({"role": "assistant", "content": reply.content})
            messages.append({"role": "user", "content": results})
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
from inspect import signature


def run_tool(name, arguments):
    return logs.read_log(**arguments)


logs = PaymentLogs()
options = {"budget": 3000} if "budget" in signature(my_agent).parameters else {}
with record() as recording:
    print(my_agent(client, TASK, logs.schemas(), run_tool, max_steps=20, **options))
# with a budget, the size should fall each time it has passed 3000
print([each.response["usage"]["input_tokens"] for each in recording.exchanges if "usage" in each.response])

# %% [markdown] id="my-agent-hints"
# - There are three new pieces: the size of the prompt, a function that clears a history, and a memory of whether the last reply was over.
# - The size is the sum of three fields of `usage`. Clearing is an edit: which blocks does an edit make invalid, and in which messages?
# - Clear after you have appended. Then all messages between the first and the last change: the model's lose their thinking, and yours get stubs.

# %% [markdown] id="next"
# **Next:** [lesson 08](lesson:08_long_term_memory), or the [contents](lesson:contents).
