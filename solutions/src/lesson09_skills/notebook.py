# %% [markdown] id="title"
# # Exercises for 09. The system prompt and skills
#
# {{Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("09.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.||}}
#
# [Back to the lesson](lesson:09_skills)

# %% id="setup"
from course_lib import check, connect, hint, model_id, record, restore, set_language
from course_lib.scenarios.desk_skills import skills_folder
from course_lib.views import show

set_language(_("en"))
client = connect("sim")
MODEL = model_id("balanced")
LOAD_SKILL = {
    "name": "load_skill",
    "description": _("Return the instructions of one skill, by its name in the index."),
    "input_schema": {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]},
}


# include: text_of

# %% [markdown] id="next"
# **Next:** [lesson 10](lesson:10_resume_and_fork). Or back to the [contents](lesson:contents).
