# %% [markdown] id="title"
# # Exercises for 07. Messages and scratchpad
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("07.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:07_messages_and_scratchpad)

# %% id="setup"
import json

from course_lib import check, connect, hint, load_agent, model_id, record, restore, set_language, tool
from course_lib.scenarios.flaky import FlakyTest
from course_lib.scenarios.payments import PaymentLogs

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")
TASK = _("Find the failed payments of days 1 to 12.")


# include: text_of

# %% [markdown] id="next"
# **Next:** [lesson 08](lesson:08_long_term_memory), or the [contents](lesson:contents).
