# %% [markdown] id="statement" minutes=20
# ## Five planted bugs
#
# `loop(model, read_ticket, max_steps)` runs an agent, and returns its status and its final text, such as `("done", "Hello")`. It makes five promises:
#
# 1. Every call of a reply gets its result. The next request ends with a message whose `content` is a list of them, each a dict with `tool_use_id`, `content` (what the tool returned) and `is_error`.
# 2. If `read_ticket(number)` raises `LookupError`, the run goes on, and that result's `is_error` is `True`. Its wording is not promised.
# 3. If a reply stops with `max_tokens`, none of its calls is run, and the status is `"max_tokens"`.
# 4. It makes at most `max_steps` requests. If they are not enough, the status is `"step_limit"`.
# 5. Every request holds the whole history: the task, and then two messages for each earlier step.
#
# Write `test_loop(loop)` with plain `assert`s. It must pass any loop that keeps the promises, and raise for each of five loops that break one. The bugs are quiet: most of them show in neither the status nor the text.
#
# You supply both the model and the tool. `Script(asks(1, 2), says("Hello"))` is a ready-made model that asks for tickets 1 and 2 in one reply, and then answers. Its `requests` lists the histories that it was sent. `asks` also takes `stop_reason=`.
#
# [In the lesson](lesson:19_testing#bugs-intro)

# %% id="starter"
def test_loop(loop):
    model = Script(asks(1), says("Hello"))
    assert loop(model, lambda number: f"ticket {number}", 5) == ("done", "Hello")
    ...  # your code

# %% id="solution"
def test_loop(loop):
    read = []

    def read_ticket(number):
        read.append(number)
        if number == 404:
            raise LookupError(number)
        return f"ticket {number}"

    model = Script(asks(1, 2), asks(404), says("Hello"))
    assert loop(model, read_ticket, 5) == ("done", "Hello")
    assert [result["content"] for result in model.requests[1][-1]["content"]] == ["ticket 1", "ticket 2"]
    assert model.requests[2][-1]["content"][0]["is_error"]
    assert [len(messages) for messages in model.requests] == [1, 3, 5]

    assert loop(Script(asks(3, stop_reason="max_tokens")), read_ticket, 5)[0] == "max_tokens"
    assert 3 not in read

    model = Script(*[asks(number) for number in range(10)])
    assert loop(model, read_ticket, 4)[0] == "step_limit"
    assert len(model.requests) == 4

# %% id="try"
def right_loop(model, read_ticket, max_steps):
    messages = [{"role": "user", "content": "Read the tickets."}]
    for step in range(max_steps):
        reply = model(messages)
        if reply["stop_reason"] != "tool_use":
            text = "".join(block.get("text", "") for block in reply["content"])
            return "done" if reply["stop_reason"] == "end_turn" else reply["stop_reason"], text
        results = []
        for call in (block for block in reply["content"] if block["type"] == "tool_use"):
            try:
                output, failed = read_ticket(call["input"]["ticket_id"]), False
            except LookupError as error:
                output, failed = repr(error), True
            result = {"type": "tool_result", "tool_use_id": call["id"]}
            results.append(result | {"content": output, "is_error": failed})
        messages = [*messages, {"role": "assistant", "content": reply["content"]}]
        messages.append({"role": "user", "content": results})
    return "step_limit", ""


def broken_loop(model, read_ticket, max_steps):  # plant other bugs here
    return right_loop(model, read_ticket, max_steps + 1)


test_loop(right_loop)
print(_("The right loop passes."))
try:
    test_loop(broken_loop)
    print(_("The broken loop passes too: its bug has survived."))
except Exception:
    print(_("The broken loop is caught."))

# %% [markdown] id="hints"
# - A script says the same whatever it is sent, so the way a run ends tells you little. Look at `model.requests`, and give the loop a `read_ticket` that notes its calls in a list.
# - A bug shows only if your script goes down its path. You need a reply with two calls, a ticket that raises, a cut reply with a call in it, and more replies than `max_steps` allows.
# - The results in the second request are `model.requests[1][-1]["content"]`. A loop that keeps only the task and the latest step looks right until its third request.
