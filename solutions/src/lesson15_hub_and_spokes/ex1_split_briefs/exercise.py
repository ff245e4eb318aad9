# %% [markdown] id="statement" minutes=10
# ## Split the reading
#
# Papers overlap, but a list of files can be split exactly. Write `split_briefs(question, files, answer_format, most)`, which returns a list of briefs, one string for each subagent.
#
# - Each brief must be enough by itself. It holds the `question` and the `answer_format` word for word, and the names of its own files. It names no other file: with an exact split, a subagent need not know who reads what.
# - Each file goes to exactly one subagent, even if it is in the list twice.
# - Use `most` subagents, or fewer if some would be left with no file. With no files there are no briefs.
# - The coordinator waits for the slowest subagent, so their loads differ by one file at most.
#
# [In the lesson](lesson:15_hub_and_spokes#briefs-intro)

# %% id="starter"
def split_briefs(question, files, answer_format, most):
    ...  # your code

# %% id="solution"
def split_briefs(question, files, answer_format, most):
    files = list(dict.fromkeys(files))
    count = min(most, len(files))
    briefs = []
    for i in range(count):
        own = ", ".join(files[i::count])
        briefs.append(_(f"{question}\nRead only {own}. Other agents read the rest.\n{answer_format}"))
    return briefs

# %% id="try"
logs = ["mon.log", "tue.log", "wed.log", "tue.log", "thu.log", "fri.log"]
for brief in split_briefs(_("When did payments fail?"), logs, _("Answer with a JSON list of times."), 3):
    print(brief, end="\n\n")

# %% [markdown] id="hints"
# - Read your second brief as if you had never seen the first. Is everything there?
# - Drop the repeats before you count. Then decide how many subagents there are.
# - Deal the files like cards: with `count` subagents, number `i` gets `files[i::count]`.
