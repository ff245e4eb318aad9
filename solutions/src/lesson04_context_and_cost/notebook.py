# %% [markdown] id="title"
# # Exercises for 04. Context and cost
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("04.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:04_context_and_cost)

# %% id="setup"
from course_lib import check, connect, hint, model_id, record, restore, set_language
from course_lib.scenarios.archive import Archive
from course_lib.tokens import count_tokens
from course_lib.views import open_trace, plot_context

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")


# include: text_of

# %% [markdown] id="next"
# **Next:** [05. The prompt cache](lesson:05_prompt_cache), or the [contents](lesson:contents).
