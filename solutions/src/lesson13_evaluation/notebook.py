# %% [markdown] id="title"
# # Exercises for 13. Evaluation
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work, and stops it if it crashes or hangs. If you are stuck, run `hint("13.1")` in a new cell, with that exercise's number: each run gives one more hint. Nothing here uses a model, so it is free.||}}
#
# [Back to the lesson](lesson:13_evaluation)

# %% id="setup"
import copy
from itertools import combinations

from course_lib import check, hint, restore, set_language

set_language(_("en"))

# %% [markdown] id="next"
# **Next:** [14. Hooks](lesson:14_hooks), or the [contents](lesson:contents).
