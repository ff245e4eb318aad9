# %% [markdown] id="title"
# # Exercises for 10. Resume and fork
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("10.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:10_resume_and_fork)

# %% id="setup"
import copy

from course_lib import check, connect, hint, model_id, record, restore, set_language
from course_lib.scenarios.desk import Desk
from course_lib.scenarios.post import Journal, Post, Power, PowerCut
from course_lib.views import show

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}

# %% [markdown] id="next"
# **Next:** [lesson 11](lesson:11_retry_storms), or the [contents](lesson:contents).
