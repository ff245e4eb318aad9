# %% [markdown] id="statement" minutes=5
# ## Where did they part?
#
# You have found two saved histories, and want to know the length of their trunk, the start that they share.
#
# Write `fork_point(first, second)`, which returns how many messages the two lists have in common at their start. Messages are the same if they are equal as dicts. The lists may have any lengths, including zero.
#
# [In the lesson](lesson:10_resume_and_fork#fork-intro)

# %% id="starter"
def fork_point(first, second):
    ...  # your code

# %% id="solution"
def fork_point(first, second):
    shared = 0
    while shared < min(len(first), len(second)) and first[shared] == second[shared]:
        shared += 1
    return shared

# %% id="try"
trunk = [user(_("What is the fix?")), assistant(_("Update the app."))]
short = [*trunk, user(_("Draft a short letter."))]
formal = [*trunk, user(_("Draft a formal letter."))]
print(fork_point(short, formal), fork_point(trunk, short))  # both should be 2

# %% [markdown] id="hints"
# - Walk along both lists together, and stop at the first pair that differs.
# - There may be no such pair: a trunk and its own branch never differ.
# - Keep a count. Go on while it is less than both lengths and the messages at that place are equal.
