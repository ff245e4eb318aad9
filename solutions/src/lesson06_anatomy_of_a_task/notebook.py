# %% [markdown] id="title"
# # Exercises for 06. Anatomy of a task
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("06.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:06_anatomy_of_a_task)

# %% id="setup"
import re

from course_lib import check, connect, hint, record, restore, set_language
from course_lib.scenarios.blog import Blog, attempt
from course_lib.tokens import count_tokens
from course_lib.views import open_trace

set_language(_("en"))
client = connect("sim")


def blocks_of(messages, kind):
    """All the blocks of one type in a history of plain dicts, in order."""
    lists = [message["content"] for message in messages if isinstance(message["content"], list)]
    return [block for blocks in lists for block in blocks if block["type"] == kind]

# %% [markdown] id="next"
# **Next:** [lesson 07](lesson:07_messages_and_scratchpad), or the [contents](lesson:contents).
