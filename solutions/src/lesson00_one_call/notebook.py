# %% [markdown] id="title"
# # Exercises for 00. One call
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("00.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:00_one_call)

# %% id="setup"
import anthropic

from course_lib import check, connect, hint, model_id, restore, set_language

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


# include: text_of

# %% [markdown] id="next"
# **Next:** [01. The loop](lesson:01_the_loop), or the [contents](lesson:contents).
