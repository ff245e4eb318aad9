# %% [markdown] id="statement" minutes=12
# ## The costliest result
#
# In the lesson's run, Vera's draft was the largest tool result. Was it the one that cost the most? Write `costliest_result(requests, count)` to find out, for any agent.
#
# - `requests` has an entry for each request of a run: the list of messages that it sent, as plain dicts. A message's content is a string or a list of blocks.
# - The `"content"` of a `tool_result` block is always a string here, and `count(text)` gives its size in tokens. An error is a result like any other.
# - Some agents drop old results from the history, or replace their text with a short note. Count what each request really held.
#
# Return a pair: the `tool_use_id` of the result whose text took the most tokens over the whole run, and that number of tokens. There are no ties. If no result was sent, return `None`. You may use {{`blocks_of` from the first cell||`blocks_of`, which is already defined}}.
#
# [In the lesson](lesson:06_anatomy_of_a_task#bill-intro)

# %% id="starter"
def costliest_result(requests, count):
    ...  # your code

# %% id="solution"
from collections import Counter


def costliest_result(requests, count):
    totals = Counter()
    for messages in requests:
        for result in blocks_of(messages, "tool_result"):
            totals[result["tool_use_id"]] += count(result["content"])
    return totals.most_common(1)[0] if totals else None

# %% id="try"
with record() as recording:
    messages = attempt(client, Blog())  # the lesson's run: attempt is its loop, ready-made
requests = [exchange.request["messages"] for exchange in recording.exchanges]

found = costliest_result(requests, count_tokens)  # it should not be the draft
if found:
    inputs = {call["id"]: call["input"] for call in blocks_of(messages, "tool_use")}
    print(inputs[found[0]], found[1])

# %% [markdown] id="hints"
# - A result of 3,000 tokens arrives after request 1 of 13. How many times is it sent?
# - Don't multiply by the number of requests that remain: the result may not be in all of them, or not whole.
# - Keep a total for each tool_use_id. Go through every result of every request, and add the size that it has there.
