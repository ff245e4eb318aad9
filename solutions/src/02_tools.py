# %% [markdown] id="title"
# # Exercises for 02. Tools
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("02.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:02_tools)

# %% id="setup"
import json

from course_lib import Agent, check, connect, hint, model_id, set_language
from course_lib.scenarios.desk import Desk
from course_lib.views import show

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="booking-schema" exercise="02.1" minutes=10
# ## Describe a tool
#
# The desk has a new function. When a customer asks to talk to someone, it books a phone call and gives back a booking number. Write `booking_schema()`, which returns its definition, under the name `book_call`.
#
# | argument | what it is | required |
# |---|---|---|
# | `ticket_id` | a whole number | yes |
# | `slot` | `"morning"`, `"afternoon"` or `"evening"`, and nothing else | yes |
# | `topics` | a list of strings | yes |
# | `note` | a string | no |
#
# In the description, say in whole sentences what the tool does, when to use it, and what it returns. (The check looks for those three by their words, in English or Russian. It is no judge of style.)
#
# [In the lesson](lesson:02_tools#by-hand-intro)

# %% id="booking-schema-starter"
def booking_schema():
    ...  # your code

# %% id="booking-schema-solution"
def booking_schema():
    return {
        "name": "book_call",
        "description": _("Books a phone call about a ticket. Use it when the customer asks to talk to a person. Returns the booking number."),
        "input_schema": {
            "type": "object",
            "properties": {
                "ticket_id": {"type": "integer"},
                "slot": {"type": "string", "enum": ["morning", "afternoon", "evening"]},
                "topics": {"type": "array", "items": {"type": "string"}},
                "note": {"type": "string"},
            },
            "required": ["ticket_id", "slot", "topics"],
        },
    }

# %% [markdown] id="booking-schema-hints"
# - A definition has three keys: name, description and input_schema. The schema's own type is "object".
# - A fixed choice is a string with an "enum". A list is an "array", and its "items" is a small schema of its own.
# - An optional argument is in "properties" like the others. It is just left out of "required". For the description, three sentences do: what it does, "Use it when...", "Returns...".

# %% [markdown] id="answer-calls" exercise="02.2" minutes=10
# ## Two tickets, one result
#
# `answer_calls(calls, run_tool)` returns the user message that answers a reply's calls. Models sometimes repeat a call within one reply, and a letter must not be sent twice, so it runs **identical** calls only once: those with the same name and equal arguments.
#
# Since it went live, the agent has been telling customers about other people's problems. Run the next two cells, and mend the function. Identical calls must still run once.
#
# [In the lesson](lesson:02_tools#parallel-intro)

# %% id="answer-calls-starter"
def answer_calls(calls, run_tool):
    outputs, results = {}, []
    for call in calls:
        key = call.name
        if key not in outputs:
            outputs[key] = run_tool(call.name, call.input)
        results.append({"type": "tool_result", "tool_use_id": call.id, "content": outputs[key]})
    return {"role": "user", "content": results}

# %% id="answer-calls-solution"
def answer_calls(calls, run_tool):
    outputs, results = {}, []
    for call in calls:
        key = (call.name, json.dumps(call.input, sort_keys=True))
        if key not in outputs:
            outputs[key] = run_tool(call.name, call.input)
        results.append({"type": "tool_result", "tool_use_id": call.id, "content": outputs[key]})
    return {"role": "user", "content": results}

# %% id="answer-calls-try"
desk = Desk()
messages = [{"role": "user", "content": _("Compare tickets 102 and 103.")}]
reply = client.messages.create(model=MODEL, max_tokens=1024, tools=desk.schemas("read_ticket"), messages=messages)
calls = [block for block in reply.content if block.type == "tool_use"]
show([*messages, {"role": "assistant", "content": reply.content}, answer_calls(calls, desk.run_tool)])

# %% [markdown] id="answer-calls-hints"
# - Compare each call in the trace with its result. How many times did the tool really run?
# - When does this code take two calls to be the same, and when does the statement?
# - A dict can't be a key, and two equal dicts may list their keys in different orders. json.dumps(d, sort_keys=True) gives equal dicts the same string.

# %% [markdown] id="read-page" exercise="02.3" minutes=10
# ## Page by page
#
# A cap loses whatever lies past it. A paged tool lets the model come back for more. Write `read_page(text, offset, size)`:
#
# - It returns the `size` characters of `text` that start at `offset`, or as many as are left.
# - If any text remains after them, it adds a newline and `next_offset=N`, where `N` is where the next page starts.
# - If `offset` is negative or greater than the length of the text, it raises a `ValueError` whose message gives that length.
#
# So `read_page("abcde", 0, 3)` is `"abc\nnext_offset=3"`, and `read_page("abcde", 3, 3)` is `"de"`.
#
# [In the lesson](lesson:02_tools#cap-intro)

# %% id="read-page-starter"
def read_page(text, offset, size):
    ...  # your code

# %% id="read-page-solution"
def read_page(text, offset, size):
    if not 0 <= offset <= len(text):
        raise ValueError(_(f"The offset must be from 0 to {len(text)}, the length of the text."))
    end = offset + size
    return text[offset:end] + (f"\nnext_offset={end}" if end < len(text) else "")

# %% id="read-page-try"
manual = _("Open at nine. Count the till. Water the fern. Dust the atlases. The alarm code is 7431. Lock up at six.")


def read_manual(offset: int):
    """Read a page of the shop's manual. Start at offset 0."""
    return read_page(manual, offset, 40)


show(Agent(client, tools=[read_manual]).run(_("What is the alarm code?")))

# %% [markdown] id="read-page-hints"
# - Work out once where the page ends. The slice and the marker both need that number.
# - A slice does not include its end, so the next page starts exactly there.
# - Try a text whose length is exactly two pages. The second page must have no marker.

# %% [markdown] id="my-agent" exercise="02.4" minutes=15
# ## Your agent survives its tools
#
# Below is `my_agent` as lesson 01 left it; paste your own over it if you like. Keep all that it does, and make it survive whatever a tool does.
#
# - Every call in a reply gets its result, even if another fails.
# - If `run_tool` raises, the result has `"is_error": True`, and gives the exception's type name and its message.
# - A call to a name that is not in `tools` never reaches `run_tool`. Its result is an error that lists the tools that exist.
# - `run_tool` may now return any value: a dict, a number, a time. Send a string as it is, and anything else as text.
# - Of an output longer than 20,000 characters, send the first 20,000 and a short note that it was cut.
#
# [In the lesson](lesson:02_tools#errors-intro)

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


def my_agent(client, task, tools, run_tool, max_steps=10):
    messages = [{"role": "user", "content": task}]
    for step in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)
        if reply.stop_reason != "tool_use":
            return {"status": "done", "text": text_of(reply)}
        results = [result_for(block, tools, run_tool) for block in reply.content if block.type == "tool_use"]
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": results})
    return {"status": "step_limit", "text": ""}

# %% [markdown] id="my-agent-hints"
# - Leave the loop alone. Move the work on one call into a helper that always returns a result block and never raises.
# - The `try` goes around one call and not around all of them. Remember that str(TimeoutError()) is empty.
# - In order: is the name among those in `tools`; run it; str() the value, or describe the exception with type(error).__name__; cut the text if it is too long.

# %% [markdown] id="next"
# **Next:** [03. stop_reason](lesson:03_stop_reason), or the [contents](lesson:contents).
