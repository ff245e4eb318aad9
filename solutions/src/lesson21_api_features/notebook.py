# %% [markdown] id="title"
# # Exercises for 21. What the API does for you
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("21.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:21_api_features)

# %% id="setup"
import base64

from course_lib import check, connect, hint, model_id, restore, set_language

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


# include: text_of

# %% [markdown] id="next"
# **Next:** [an agent of your own](lesson:21_api_features#brief), or the [contents](lesson:contents).
