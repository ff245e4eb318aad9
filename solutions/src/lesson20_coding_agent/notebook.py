# %% [markdown] id="title"
# # Exercises for 20. A coding agent on a real folder
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. A cell marked `%%try_it` shows your function at work. If you are stuck, run `hint("20.1")` in a new cell, with that exercise's number: each run gives one more hint. The files are all in temporary folders, and no real model is asked.||}}
#
# [Back to the lesson](lesson:20_coding_agent)

# %% id="setup"
import json
import os
import re
import tempfile
from pathlib import Path

from course_lib import check, hint, load_agent, model_id, restore, set_language

set_language(_("en"))
MODEL = model_id("balanced")


# include: text_of

# %% [markdown] id="next"
# **Next:** [21. What the API does for you](lesson:21_api_features), or the [contents](lesson:contents).
