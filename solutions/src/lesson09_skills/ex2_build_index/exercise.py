# %% [markdown] id="statement" minutes=10
# ## An index on a budget
#
# The index of skills is fixed overhead: it is sent with every request, and it grows with every skill. Write `build_index(skills, budget)`, which returns an index of at most `budget` characters, line breaks included.
#
# Each skill is a dict with a `name`, a sentence `about` what it is, and a sentence on `when` to use it.
#
# - Each skill gets one line, in the given order: `- name: about when`. Lines are joined by `"\n"`, with none at the end.
# - While the index is too long, drop the longest `about` that is left, which makes its line `- name: when`. If several are equally long, drop any of them. Drop no more than you must.
# - If it is too long even with every `about` gone, raise `ValueError`.
#
# [In the lesson](lesson:09_skills#attention)

# %% id="starter"
def build_index(skills, budget):
    ...  # your code

# %% id="solution"
def build_index(skills, budget):
    lines = {s["name"]: f"- {s['name']}: {s['about']} {s['when']}" for s in skills}
    waiting = sorted(skills, key=lambda s: len(s["about"]))
    while len(index := "\n".join(lines.values())) > budget:
        if not waiting:
            raise ValueError(_("The names and occasions alone exceed the budget."))
        longest = waiting.pop()
        lines[longest["name"]] = f"- {longest['name']}: {longest['when']}"
    return index

# %% id="try"
entries = [
    {"name": "customs", "about": _("Delivery abroad."), "when": _("Use for duty and import tax.")},
    {"name": "preorder", "about": _("Books that have not been published yet."), "when": _("Use when a release slips.")},
]
print(build_index(entries, 110))  # only preorder should lose its `about`

# %% [markdown] id="hints"
# - Never cut the finished text. Choose a long or a short line for each skill, and join them afresh.
# - There are two orders here: the one in which lines are printed, and the one in which they are shortened.
# - Sort a copy of the list by the length of `about`. Measure the joined text before each drop, and once more after the last.
