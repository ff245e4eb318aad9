# %% [markdown] id="title"
# # Exercises for 15. Hub and spokes
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("15.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:15_hub_and_spokes)

# %% id="setup"
import json

from course_lib import check, connect, hint, load_agent, model_id, restore, set_language, tool
from course_lib.scenarios.research import Papers

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


# include: text_of

# %% [markdown] id="next"
# **Next:** [lesson 16](lesson:16_when_spokes_fail), or the [contents](lesson:contents).
