# %% [markdown] id="statement" minutes=10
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

# %% id="starter"
def lost_facts(facts, before, after):
    ...  # your code

# %% id="solution"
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

# %% id="try"
before = [
    {"role": "user", "content": _("Where is order 4817?")},
    {"role": "assistant", "content": [{"type": "tool_use", "id": "toolu_55", "name": "track", "input": {"order": 4817}}]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "toolu_55", "content": _("In locker 903.")}]},
]
print(lost_facts(["4817", "903", "55"], before, before[:1]))  # should be ['903']

# %% [markdown] id="hints"
# - Split the job: first collect all the text that a history holds, then look for each fact in it.
# - str(history) holds too much. Go through the blocks, and choose what to take by each block's type.
# - A result's content has the same two shapes as a message's content, so one helper can call itself for it.
