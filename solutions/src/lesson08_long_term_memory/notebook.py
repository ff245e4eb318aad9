# %% [markdown] id="title"
# # Exercises for 08. Long-term memory
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("08.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:08_long_term_memory)

# %% id="setup"
import re
import sqlite3

from course_lib import Agent, check, connect, hint, restore, set_language
from course_lib.scenarios.project import Project
from course_lib.views import show

set_language(_("en"))
client = connect("sim")
TASK = _("Run the tests.")

# %% [markdown] id="next"
# **Next:** [09. The system prompt and skills](lesson:09_skills). Or back to the [contents](lesson:contents).
