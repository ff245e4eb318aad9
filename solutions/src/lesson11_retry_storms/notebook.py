# %% [markdown] id="title"
# # Exercises for 11. Retry storms and walls
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("11.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:11_retry_storms)

# %% id="setup"
import json
import math
import re

from course_lib import check, connect, hint, load_agent, model_id, restore, set_language

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


# include: text_of

# %% [markdown] id="next"
# **Next:** [lesson 12](lesson:12_alarms_and_recovery), or the [contents](lesson:contents).
