# %% [markdown] id="statement" minutes=15
# ## Who broke the cache?
#
# `usage` says that a request missed the cache, but not why. Write `first_cache_break(before, after)`. It takes two requests as dicts, and returns the earliest place where `after` fails to repeat `before`. That place is `"model"`, `"tools"`, `"system"`, or a message's index, counted from 0, in the form `"messages.3"`. If `after` only adds messages, it returns `None`.
#
# Compare what the model would read:
#
# - A `cache_control` key on a tool or a block makes no difference. Nor do the request's other keys, such as `max_tokens`. Everything else in a tool or a message counts, its role included.
# - A string, as `system` or as a message's `content`, is the same as a list of one text block.
# - `tools` and `system` may be absent. `after` has at least as many messages as `before`.
#
# Leave both requests unchanged.
#
# [In the lesson](lesson:05_prompt_cache#widget-intro)

# %% id="starter"
def first_cache_break(before, after):
    ...  # your code

# %% id="solution"
def as_read(blocks):
    if isinstance(blocks, str):
        blocks = [{"type": "text", "text": blocks}]
    return [{key: value for key, value in block.items() if key != "cache_control"} for block in blocks]


def first_cache_break(before, after):
    if before["model"] != after["model"]:
        return "model"
    for part in ("tools", "system"):
        if as_read(before.get(part, [])) != as_read(after.get(part, [])):
            return part
    for index, (old, new) in enumerate(zip(before["messages"], after["messages"], strict=False)):
        if old["role"] != new["role"] or as_read(old["content"]) != as_read(new["content"]):
            return f"messages.{index}"
    return None

# %% id="try"
marked = {"role": "user", "content": [{"type": "text", "text": "2 + 2?", "cache_control": MARK}]}
history = [{"role": "user", "content": "2 + 2?"}, {"role": "assistant", "content": "4"}, marked]
before = {"model": MODEL, "system": "10:20", "messages": [marked]}
print(first_cache_break(before, {"model": MODEL, "system": "10:20", "messages": history}))  # None
print(first_cache_break(before, {"model": MODEL, "system": "10:21", "messages": history}))  # system

# %% [markdown] id="hints"
# - In what order does the model read the parts of a request? The order of the dict's keys has nothing to do with it.
# - Do not compare the parts as they are. Bring each to one plain form first, and compare those.
# - One helper can serve tools, system and content: it wraps a string in a block, and builds new dicts without the marker. `zip` stops at the end of the shorter list.
