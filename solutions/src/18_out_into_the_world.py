# %% [markdown] id="title"
# # Exercises for 18. Out into the world
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("18.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:18_out_into_the_world)

# %% id="setup"
import json
import re

from course_lib import check, connect, hint, model_id, set_language
from course_lib.scenarios.desk import Desk

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


def text_of(reply):
    return "".join(block.text for block in reply.content if block.type == "text")

# %% [markdown] id="assemble-stream" exercise="18.1" minutes=15
# ## Put a stream together
#
# You are writing a gateway that has a stream's events and no SDK to join them. Write `assemble_stream(events)`. It gets a list of dicts, and returns `{"content": [...], "stop_reason": ...}`, with the blocks as dicts, just as they would be without streaming.
#
# | event's `type` | what it holds |
# |---|---|
# | `content_block_start` | `index`, and `content_block`: the block, still empty |
# | `content_block_delta` | `index`, and a `delta` with a `type` and one more key: `text`, `thinking`, `signature` or `partial_json` |
# | `message_delta` | `delta["stop_reason"]` |
# | `message_stop` | nothing: the reply is whole |
# | any other | nothing that you need |
#
# - A piece of `text`, `thinking` or `signature` is added to the block's field of the same name.
# - A call's pieces of `partial_json`, joined, are the JSON of its `input`. If they join to nothing, the input is `{}`. No reply here is cut by `max_tokens`.
# - If there is no `message_stop`, raise `EOFError`, wherever the stream broke off, even before its first event.
#
# [In the lesson](lesson:18_out_into_the_world#stream-intro)

# %% id="assemble-stream-starter"
def assemble_stream(events):
    ...  # your code

# %% id="assemble-stream-solution"
def assemble_stream(events):
    blocks, stop_reason, whole = {}, None, False
    for event in events:
        if event["type"] == "content_block_start":
            blocks[event["index"]] = dict(event["content_block"])
        elif event["type"] == "content_block_delta":
            block = blocks[event["index"]]
            for key, piece in event["delta"].items():
                if key != "type":
                    block[key] = block.get(key, "") + piece
        elif event["type"] == "message_delta":
            stop_reason = event["delta"]["stop_reason"]
        elif event["type"] == "message_stop":
            whole = True
    if not whole:
        raise EOFError(_("The stream ended early."))
    for block in blocks.values():
        if block["type"] == "tool_use":
            block["input"] = json.loads(block.pop("partial_json", "") or "{}")
    return {"content": list(blocks.values()), "stop_reason": stop_reason}

# %% id="assemble-stream-try"
messages = [{"role": "user", "content": _("Close ticket 201.")}]
tools = Desk().schemas("close_ticket")
stream = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages, stream=True)
events = [event.to_dict() for event in stream]
print(assemble_stream(events))
try:
    print(_("accepted:"), assemble_stream(events[:-1]))
except EOFError:
    print(_("without its last event: EOFError, as it should be"))

# %% [markdown] id="assemble-stream-hints"
# - Print the events of the cell above. Which of them change a block, and which change the reply?
# - A scrap of JSON can't be parsed alone. Collect a call's scraps as text, separately for each `index`.
# - Work in three stages: collect, make sure that `message_stop` came, and only then parse. `json.loads("")` raises, and no helper key may stay in a block.

# %% [markdown] id="run-on-budget" exercise="18.2" minutes=10
# ## Under budget, and not done
#
# The night job has moved to `tool_runner`, and a colleague has put a money wall around it. `cost_of(reply)` gives a reply's price. The function returns all that was spent, and a status:
#
# | status | when |
# |---|---|
# | `"done"` | the model finished, even if its last reply went over the budget |
# | `"money_limit"` | the total reached `max_dollars` and the model wanted to go on (`tool_use` or `pause_turn`); the runner goes no further |
# | `"step_limit"` | the model wanted to go on, there was money left, and the runner stopped |
# | the last `stop_reason` | any other ending |
#
# This morning the log says "done", most of the budget is unspent, and tickets are open. Run the next two cells, and mend `run_on_budget`. The runner always yields at least one reply; use it only in a `for` loop.
#
# [In the lesson](lesson:18_out_into_the_world#stepwise-intro)

# %% id="run-on-budget-starter"
def run_on_budget(runner, cost_of, max_dollars):
    dollars, status = 0, "done"
    for reply in runner:
        dollars += cost_of(reply)
        if reply.stop_reason not in ("end_turn", "tool_use", "pause_turn"):
            status = reply.stop_reason
        elif dollars >= max_dollars:
            status = "money_limit"
            break
    return {"status": status, "dollars": dollars}

# %% id="run-on-budget-solution"
def run_on_budget(runner, cost_of, max_dollars):
    dollars = 0
    for reply in runner:
        dollars += cost_of(reply)
        if reply.stop_reason not in ("tool_use", "pause_turn"):
            return {"status": "done" if reply.stop_reason == "end_turn" else reply.stop_reason, "dollars": dollars}
        if dollars >= max_dollars:
            return {"status": "money_limit", "dollars": dollars}
    return {"status": "step_limit", "dollars": dollars}

# %% id="run-on-budget-try"
from anthropic import beta_tool


def a_cent_each(reply):
    print(reply.stop_reason, repr(text_of(reply)))
    return 0.01


desk = Desk()
messages = [{"role": "user", "content": _("Close tickets 201 to 206.")}]
runner = client.beta.messages.tool_runner(
    model=MODEL, max_tokens=1024, max_iterations=4, tools=[beta_tool(desk.close_ticket)], messages=messages
)
print(run_on_budget(runner, a_cent_each, max_dollars=0.50))
print(_("still open:"), [number for number in range(201, 207) if not desk.tickets[number].closed])

# %% [markdown] id="run-on-budget-hints"
# - The wall never fired last night. What ended the `for` loop, then?
# - "done" is what this function says when nothing else has happened. It should have to be earned. And can the wall fire on a run that has finished?
# - Return from inside the loop as soon as a reply settles the matter, and look at its stop reason before the money. What does it mean to reach the line after the loop?

# %% [markdown] id="bridge-mcp" exercise="18.3" minutes=15
# ## Two servers, one agent
#
# Your agent now needs several MCP servers, whose authors have never met. Two of them have a tool called `search`.
#
# Write `bridge_mcp(servers)`, which returns the pair `tools, run_tool`. `servers` is a dict from a name to a connection. A connection has `list_tools()` and `call_tool(name, arguments)`, which return dicts with the protocol's own keys, as in the cell below.
#
# - Offer each tool as `SERVER__TOOL`, with two underscores. MCP allows names that the API rejects, so replace each character other than a Latin letter, a digit, `_` or `-` with `_`. If two tools still get one name, raise `ValueError`.
# - A definition has exactly `name`, `description` (`""` if the server gave none) and `input_schema`.
# - `run_tool(name, arguments)` calls the right server with the tool's original name, and returns the result's text blocks joined by `"\n"`.
# - If the result's `isError` is true, raise an exception that holds that text. A result with no `isError` is a success.
#
# [In the lesson](lesson:18_out_into_the_world#bridge-intro)

# %% id="bridge-mcp-starter"
def bridge_mcp(servers):
    ...  # your code

# %% id="bridge-mcp-solution"
def bridge_mcp(servers):
    tools, routes = [], {}
    for label, server in servers.items():
        for each in server.list_tools()["tools"]:
            name = re.sub(r"[^a-zA-Z0-9_-]", "_", f"{label}__{each['name']}")
            if name in routes:
                raise ValueError(_(f"Two tools are named {name}."))
            routes[name] = (server, each["name"])
            about = each.get("description", "")
            tools.append({"name": name, "description": about, "input_schema": each["inputSchema"]})

    def run_tool(name, arguments):
        server, original = routes[name]
        result = server.call_tool(original, arguments)
        text = "\n".join(block["text"] for block in result["content"] if block["type"] == "text")
        if result.get("isError"):
            raise RuntimeError(text)
        return text

    return tools, run_tool

# %% id="bridge-mcp-try"
class Connection:
    def __init__(self, found):
        self.found = found

    def list_tools(self):
        schema = {"type": "object", "properties": {"query": {"type": "string"}}}
        return {"tools": [{"name": "search", "description": _("Search by words."), "inputSchema": schema}]}

    def call_tool(self, name, arguments):
        return {"content": [{"type": "text", "text": f"{name}: {self.found}"}], "isError": False}


tools, run_tool = bridge_mcp({"desk": Connection(_("ticket 103")), "shop.eu": Connection(_("order 5521"))})
for each in tools:
    print(each["name"], "→", run_tool(each["name"], {"query": _("parcel")}))

# %% [markdown] id="bridge-mcp-hints"
# - The model knows a tool by one name, and its server knows it by another.
# - The original can't be worked out from the new name: dots are gone, and a name may hold `__` of its own. Write it down while you still have it.
# - Keep a dict from each new name to its connection and its original name. It also tells you when a name is taken. `re.sub` with a negated class, `[^...]`, does the replacing.

# %% [markdown] id="my-agent" exercise="18.4" minutes=20
# ## Your agent passes the stress test
#
# Below is `my_agent` as lesson 15 left it; paste your own over it if you like. It began as four lines. Keep all that it does, and make it pass every case of `stress`.
#
# This time the test writes the statement. Run the next two cells: for each failure they say what was staged, what a sound agent does, and what yours did. Two facts will help:
#
# - A model sometimes writes a text block with no text, and the API rejects that block when it is sent back.
# - A few pauses in a row are normal. After ten in a row, give up, with the status `"pause_turn"`. Here `check` is stricter than `stress`: it looks at both the number and the status.
#
# Your agent need not stream. When it passes, save this notebook: `course stress --file` with its path gives the same scorecard in a terminal.
#
# [In the lesson](lesson:18_out_into_the_world#yardstick-intro)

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
    pauses = 0

    def ended(status, text=""):
        return {"status": status, "text": text, "messages": messages}

    for step in range(max_steps):
        try:
            reply = client.messages.create(model=MODEL, max_tokens=room, tools=tools, messages=messages)
        except Exception as error:  # the SDK has already retried what was worth retrying
            return ended("api_error", str(error))
        content = [block for block in reply.content if block.type != "text" or block.text]
        pauses = pauses + 1 if reply.stop_reason == "pause_turn" else 0
        if reply.stop_reason == "tool_use":
            over = budget is not None and prompt_size(reply.usage) > budget
            if over and was_over:
                return ended("no_room", text_of(reply))
            calls = [block for block in reply.content if block.type == "tool_use"]
            results = [result_for(call, tools, run_tool) for call in calls]
            messages.append({"role": "assistant", "content": content})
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
        elif reply.stop_reason == "pause_turn" and pauses < 10:
            messages.append({"role": "assistant", "content": content})
        elif reply.stop_reason == "max_tokens" and room < 16_000:
            room = min(room * 2, 16_000)
        elif reply.stop_reason == "end_turn":
            if content:
                messages.append({"role": "assistant", "content": content})
            return ended("done", text_of(reply))
        else:
            return ended(reply.stop_reason, text_of(reply))
    return ended("step_limit")

# %% id="my-agent-try"
from course_lib.stress import stress

card = stress(my_agent)
print(*card.failures, card.summary, sep="\n")

# %% [markdown] id="my-agent-hints"
# - Mend one case at a time. `stress(my_agent, ["empty-blocks"])` runs just that one.
# - Find every place where a reply goes into the history. Thinking and calls must go back whole, and so must text that has something in it.
# - Filter the reply's blocks once, straight after the request. Count pauses in a variable that any other stop reason sets back to zero.

# %% [markdown] id="next"
# **Next:** [an agent of your own](lesson:18_out_into_the_world#brief), or the [contents](lesson:contents).
