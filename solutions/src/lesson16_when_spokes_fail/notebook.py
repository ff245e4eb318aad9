# %% [markdown] id="title"
# # Exercises for 16. When spokes fail
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("16.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:16_when_spokes_fail)

# %% id="setup"
from course_lib import check, hint, restore, set_language

set_language(_("en"))

# %% [markdown] id="next"
# **Next:** [the capstone](lesson:17_refund_desk), or the [contents](lesson:contents).
