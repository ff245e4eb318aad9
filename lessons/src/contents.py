# %% [markdown] id="title"
# # How LLM agents work
#
# An agent is a loop of four lines around a language model. In this course you write that loop, break it in the ways that real ones break, and mend it. You need Python functions, dicts and exceptions. You need no API key.
#
# **Start with [lesson 00](lesson:00_one_call).**{{ In any notebook, **Shift+Enter** runs a cell and moves to the next.||}} Allow 30 to 45 minutes for a lesson, and about 50 for its exercises. Lesson 17 is a project of several hours.
#
# ## Contents
#
# The course has six parts: **I. The loop** (lessons 00 to 03), **II. Context** (04 to 06), **III. Memory** (07 to 10), **IV. When the loop breaks** (11 to 14), **V. Many agents** (15 to 18) and **VI. Your own agent** (19 to 21).
#
# ✓ solved, ✗ tried, ○ not started.{{ Each answer that passes is kept, even if you don't save the notebook: `restore("01.2")` in a new cell of that notebook brings it back.||}}

# %% id="contents"
from course_lib import set_language
from course_lib.views import show_contents, show_glossary

set_language(_("en"))
show_contents()

# %% [markdown] id="real-model"
# ## Using a real model
#
# Whatever answers a lesson's requests is its **backend**. That is a simulator until you say otherwise. {{To change it, put two lines at the very top of a lesson's first code cell, restart the kernel, and run the lesson again:||To change it, you need the course on your own computer: download its repository, and there run `python run.py start`. Then put two lines before a lesson's code, and run the lesson afresh:}}
#
# ```python
# import os
# os.environ["COURSE_BACKEND"] = "local"  # or "claude"
# ```
#
# | backend | what it needs | what it costs |
# |---|---|---|
# | `local` | [Ollama](https://ollama.com) with a model that can call tools, started with `OLLAMA_CONTEXT_LENGTH=16384` | nothing |
# | `claude` | `ANTHROPIC_API_KEY`, set in the terminal before you start the course | money: requests stop at \$1 in 24 hours, for all lessons together |
#
# If something is missing, the first request says what it is and how to mend it. Checks always use the simulator, so they stay free.
#
# ## Glossary

# %% id="glossary"
show_glossary()
