# %% [markdown] id="statement" minutes=7
# ## What is true now?
#
# Some memories never overwrite anything. They keep a log of changes, so that you can see later what the agent believed, and when.
#
# Write `current_facts(log)`. Each change is a dict with a `time`, a `name` and a `value`. A value of `None` means "forget this name", whether it was known or not; any other value is a string. The log was merged from several machines, so it is in no order, but no two times are equal.
#
# Return a dict from name to value: the facts that hold after all the changes.
#
# [In the lesson](lesson:08_long_term_memory#names-intro)

# %% id="starter"
def current_facts(log):
    ...  # your code

# %% id="solution"
def current_facts(log):
    latest = {change["name"]: change["value"] for change in sorted(log, key=lambda change: change["time"])}
    return {name: value for name, value in latest.items() if value is not None}

# %% id="try"
log = [
    {"time": 3, "name": "tests", "value": "pytest"},
    {"time": 1, "name": "tests", "value": "make test"},
    {"time": 2, "name": "port", "value": "8080"},
    {"time": 4, "name": "port", "value": None},
]
print(current_facts(log))  # should be {'tests': 'pytest'}

# %% [markdown] id="hints"
# - For each name, only one change matters. Which?
# - Play the changes in the order in which they happened. sorted() takes a key.
# - A None is a change like any other, and must get its chance to win. Leave out the forgotten names afterwards, not before.
