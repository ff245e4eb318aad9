# %% [markdown] id="title"
# # Exercises for 19. Testing your agent
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("19.1")` in a new cell, with that exercise's number: each run gives one more hint. Nothing here uses a real model, so it is free.||}}
#
# These exercises need neither pytest nor the SDK. A model is a function from a history to a reply, and a reply is a dict.
#
# [Back to the lesson](lesson:19_testing)

# %% id="setup"
import copy
from datetime import date

from course_lib import check, hint, restore, set_language

set_language(_("en"))


def says(text, stop_reason="end_turn"):
    """A reply that holds a text."""
    return {"stop_reason": stop_reason, "content": [{"type": "text", "text": text}]}


def asks(*tickets, stop_reason="tool_use"):
    """A reply that calls read_ticket once for each of these numbers."""
    content = [
        {"type": "tool_use", "id": f"call_{place}_{ticket}", "name": "read_ticket", "input": {"ticket_id": ticket}}
        for place, ticket in enumerate(tickets)
    ]
    return {"stop_reason": stop_reason, "content": content}


class Script:
    """A scripted model. It gives its replies in order, and keeps each history that it was sent in `requests`."""

    def __init__(self, *replies):
        self.replies, self.requests = replies, []

    def __call__(self, messages):
        self.requests.append(copy.deepcopy(messages))
        assert len(self.requests) <= len(self.replies), _("the script ran out of replies")
        return self.replies[len(self.requests) - 1]

# %% [markdown] id="next"
# **Next:** [20. A coding agent on a real folder](lesson:20_coding_agent), or the [contents](lesson:contents).
