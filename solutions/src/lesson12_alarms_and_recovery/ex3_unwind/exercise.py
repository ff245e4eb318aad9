# %% [markdown] id="statement" minutes=12
# ## A rollback that made it worse
#
# An agent's tools note each write in a journal: the `path`, the text `before` and the text `after`, with `None` for "no such file". `files` is a dict of texts by path. When a run is stopped, `unwind(journal, files)` puts `files` back as it was before the run. It changes that dict in place.
#
# There is one exception. If a file is not as the agent last left it, a person has changed it since. Such a file must not be touched at all. The function returns the sorted paths of those files, each once.
#
# After last night's rollback, a setting had a value that nobody chose, and a file was missing. {{Run the cells below,||Read the output below,}} and mend `unwind`.
#
# [In the lesson](lesson:12_alarms_and_recovery#recover-intro)

# %% id="starter"
def unwind(journal, files):
    last = {entry["path"]: entry["after"] for entry in journal}
    changed = {path for path in last if files.get(path) != last[path]}
    for entry in journal:
        if entry["path"] in changed:
            continue
        if entry["before"]:
            files[entry["path"]] = entry["before"]
        else:
            files.pop(entry["path"], None)
    return sorted(changed)

# %% id="solution"
def unwind(journal, files):
    last = {entry["path"]: entry["after"] for entry in journal}
    changed = {path for path in last if files.get(path) != last[path]}
    for entry in reversed(journal):
        if entry["path"] in changed:
            continue
        if entry["before"] is not None:
            files[entry["path"]] = entry["before"]
        else:
            files.pop(entry["path"], None)
    return sorted(changed)

# %% id="try"
journal = [
    {"path": "till.ini", "before": "cents=2", "after": "cents=3"},
    {"path": "__init__.py", "before": "", "after": "import debug"},
    {"path": "debug.py", "before": None, "after": "print(1)"},
    {"path": "till.ini", "before": "cents=3", "after": "cents=4"},
]
files = {"till.ini": "cents=4", "__init__.py": "import debug", "debug.py": "print(1)"}
print(unwind(journal, files), files)

# %% [markdown] id="hints"
# - From the journal alone, write down the files as they were before the run. Compare that with the output: there are two differences.
# - One file was written twice. Which of its entries is applied last, and which should be?
# - Undo the latest write first, as you take off your shoes before your socks. And an empty file is not the same as no file, though `if` treats them alike.
