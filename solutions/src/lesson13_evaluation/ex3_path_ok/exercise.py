# %% [markdown] id="statement" minutes=12
# ## Rules for any route
#
# An agent mends a repository. Write `path_ok(calls)`, which returns `True` if its route keeps all three rules, and otherwise `False`.
#
# 1. It tries to edit a file only after it has successfully read that file.
# 2. It never tries to edit a file in the top-level folder `tests/`.
# 3. If any edit succeeded, it runs the tests at some point after the last one that did.
#
# A call is a dict, as in the code below. Its `name` is `read_file`, `edit_file`, `run_tests` or that of some other, harmless tool. Only the first two have a `path`. `failed` says that the call ended in an error and did nothing; a `run_tests` that failed has not run the tests. Any route that keeps the rules is good, even an empty one.
#
# [In the lesson](lesson:13_evaluation#path-intro)

# %% id="starter"
def path_ok(calls):
    ...  # your code

# %% id="solution"
def path_ok(calls):
    read, untested = set(), False
    for call in calls:
        if call["name"] == "edit_file" and (call["path"] not in read or call["path"].startswith("tests/")):
            return False
        if call["failed"]:
            continue
        if call["name"] == "read_file":
            read.add(call["path"])
        elif call["name"] == "edit_file":
            untested = True
        elif call["name"] == "run_tests":
            untested = False
    return not untested

# %% id="try"
read = {"name": "read_file", "path": "shop/cart.py", "failed": False}
edit = {"name": "edit_file", "path": "shop/cart.py", "failed": False}
test = {"name": "run_tests", "failed": False}
print(path_ok([test, read, edit, test]), path_ok([read, edit, edit, test, read]))  # should be True True
print(path_ok([edit, read, test]), path_ok([read, edit, test, edit]))  # should be False False

# %% [markdown] id="hints"
# - Go through the calls once, in order. What do you need to remember about those behind you?
# - Two things are enough: the files read so far, and whether there is an edit that has not been tested yet.
# - Rules 1 and 2 are about attempts, so test them before you look at `failed`. After that, a failed call changes nothing that you remember.
