# %% [markdown] id="title"
# # Exercises for 05. The prompt cache
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("05.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:05_prompt_cache)

# %% id="setup"
from course_lib import check, connect, hint, model_id, record, restore, set_language
from course_lib.scenarios.shift import Shift
from course_lib.views import plot_cache

set_language(_("en"))
MODEL = model_id("balanced")
MARK = {"type": "ephemeral"}


# include: text_of

# %% [markdown] id="next"
# **Next:** [lesson 06](lesson:06_anatomy_of_a_task), or the [contents](lesson:contents).
