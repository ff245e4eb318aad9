# %% [markdown] id="title"
# # Exercises for 03. stop_reason
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("03.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:03_stop_reason)

# %% id="setup"
import json

from course_lib import check, connect, hint, load_agent, model_id, record, restore, set_language
from course_lib.scenarios.desk import Desk
from course_lib.views import show

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


# include: text_of

# %% [markdown] id="next"
# **Next:** [04. Context and cost](lesson:04_context_and_cost), or the [contents](lesson:contents).
