# %% [markdown] id="title"
# # Exercises for 18. Out into the world
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("18.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:18_out_into_the_world)

# %% id="setup"
import json
import re

from course_lib import check, connect, hint, load_agent, model_id, restore, set_language
from course_lib.scenarios.desk import Desk

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


# include: text_of

# %% [markdown] id="next"
# **Next:** [19. Testing your agent](lesson:19_testing), or the [contents](lesson:contents).
