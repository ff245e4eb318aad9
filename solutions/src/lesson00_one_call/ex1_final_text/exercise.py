# %% [markdown] id="statement" minutes=7
# ## The final text
#
# A model can write a draft, think again, and only then give its answer. `text_of` would glue the draft to the answer.
#
# Write `final_text(reply)`. It returns the text blocks at the **end** of `reply.content`, those after the last block of any other type, joined with nothing between them. If the reply does not end with text, it returns `None`.
#
# | the reply's blocks | result |
# |---|---|
# | thinking, text `"Bill"`, text `"ing"` | `"Billing"` |
# | text `"Delivery?"`, thinking, text `"Billing"` | `"Billing"` |
# | text `"Delivery?"`, thinking | `None` |
# | none at all | `None` |
#
# [In the lesson](lesson:00_one_call#blocks)

# %% id="starter"
def final_text(reply):
    ...  # your code

# %% id="solution"
def final_text(reply):
    text = ""
    for block in reply.content:
        text = text + block.text if block.type == "text" else ""
    return text or None

# %% id="try"
from types import SimpleNamespace as Object

thinking = Object(type="thinking", thinking="")
draft, answer = Object(type="text", text=_("Delivery?")), Object(type="text", text=_("Billing"))
for blocks in ([draft, thinking, answer], [draft, thinking]):  # should give 'Billing', and then None
    print([block.type for block in blocks], "→", repr(final_text(Object(content=blocks))))

# %% [markdown] id="hints"
# - Only a block whose `type` is "text" has a `.text`. Look at the type before anything else.
# - Go through the blocks in order, collecting text. What should happen to what you have collected when a block of another type comes?
# - Start collecting afresh at each block that is not text. At the end, an empty collection means None.
