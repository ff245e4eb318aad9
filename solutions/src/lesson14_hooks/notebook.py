# %% [markdown] id="title"
# # Exercises for 14. Hooks
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("14.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:14_hooks)

# %% id="setup"
import json
import os
import re
from pathlib import Path

from course_lib import check, connect, hint, load_agent, model_id, restore, set_language

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


# include: text_of

# %% [markdown] id="next"
# **Next:** [15. Hub and spokes](lesson:15_hub_and_spokes), or the [contents](lesson:contents).
