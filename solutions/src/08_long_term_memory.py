# %% [markdown] id="title"
# # Exercises for 08. Long-term memory
#
# Run the first cell. Then, for each exercise, write the function and run the `check` under it. If you are stuck, run `hint("08.1")` in a new cell, with that exercise's number: each run gives one more hint. Everything here uses the simulator, so it is free.
#
# [Back to the lesson](lesson:08_long_term_memory)

# %% id="setup"
import re
import sqlite3

from course_lib import Agent, check, connect, hint, set_language
from course_lib.scenarios.project import Project
from course_lib.views import show

set_language(_("en"))
client = connect("sim")
TASK = _("Run the tests.")

# %% [markdown] id="current-facts" exercise="08.1" minutes=7
# ## What is true now?
#
# Some memories never overwrite anything. They keep a log of changes, so that you can see later what the agent believed, and when.
#
# Write `current_facts(log)`. Each change is a dict with a `time`, a `name` and a `value`. A value of `None` means "forget this name", whether it was known or not; any other value is a string. The log was merged from several machines, so it is in no order, but no two times are equal.
#
# Return a dict from name to value: the facts that hold after all the changes.
#
# [In the lesson](lesson:08_long_term_memory#names-intro)

# %% id="current-facts-starter"
def current_facts(log):
    ...  # your code

# %% id="current-facts-solution"
def current_facts(log):
    latest = {change["name"]: change["value"] for change in sorted(log, key=lambda change: change["time"])}
    return {name: value for name, value in latest.items() if value is not None}

# %% id="current-facts-try"
log = [
    {"time": 3, "name": "tests", "value": "pytest"},
    {"time": 1, "name": "tests", "value": "make test"},
    {"time": 2, "name": "port", "value": "8080"},
    {"time": 4, "name": "port", "value": None},
]
print(current_facts(log))  # should be {'tests': 'pytest'}

# %% [markdown] id="current-facts-hints"
# - For each name, only one change matters. Which?
# - Play the changes in the order in which they happened. sorted() takes a key.
# - A None is a change like any other, and must get its chance to win. Leave out the forgotten names afterwards, not before.

# %% [markdown] id="recall-for" exercise="08.2" minutes=12
# ## One store, many users
#
# A café's agent keeps notes on all its customers in one FTS5 table, made as in the cell below. `UNINDEXED` means that a column is stored and not searched: you compare it with `=`, as in any table.
#
# Write `recall_for(db, user, query, limit)`. Return a list of the texts of that user's notes that share at least one word with the query: the best `limit` of them by `rank`, best first.
#
# - Nobody ever gets another user's note.
# - A user's name and a query can be any text. A query with no words finds nothing.
# - No stemming is needed. Conditions in SQL are joined with `AND`, and `LIMIT ?` takes a number.
#
# [In the lesson](lesson:08_long_term_memory#fts-intro)

# %% id="recall-for-starter"
def recall_for(db, user, query, limit):
    ...  # your code

# %% id="recall-for-solution"
def recall_for(db, user, query, limit):
    match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
    if not match:
        return []
    sql = "SELECT text FROM notes WHERE notes MATCH ? AND user = ? ORDER BY rank LIMIT ?"
    return [text for (text,) in db.execute(sql, [match, user, limit])]

# %% id="recall-for-try"
db = sqlite3.connect(":memory:")
db.execute("CREATE VIRTUAL TABLE notes USING fts5(user UNINDEXED, text)")
db.executemany("INSERT INTO notes VALUES (?, ?)", [
    ("bob", _("Tea, always tea")),
    ("ann", _("Takes green tea with no sugar")),
    ("ann", _("Sits by the window")),
])
print(recall_for(db, "ann", _("Tea, or coffee?"), 1))  # should be the note on green tea

# %% [markdown] id="recall-for-hints"
# - There are three things to do: match, keep one user's rows, and cut to the limit. Does their order matter?
# - Suppose that a hundred notes of other users match better than any of Ann's. What is left of the top five once you filter it?
# - Let SQLite do the filtering, in the same WHERE as the MATCH, with a ? for each value. Quote each word of the query, as the lesson does.

# %% [markdown] id="hand-over" exercise="08.3" minutes=15
# ## A note for the next shift
#
# A run is about to be stopped for a fresh start. Write `hand_over(messages, max_chars)`, which returns the one string that the next agent will get.
#
# The history is made of plain dicts. A user message holds either a task, as a string, or a list of `tool_result` blocks, whose `content` is a string and whose `is_error` may be missing. The latest task is the open one; any before it are finished.
#
# - The note is the open task, and then the `content` of each result that came after it, in order, all joined with `"\n"`. Leave out the errors.
# - While the note is longer than `max_chars`, drop its oldest result.
# - The task is never dropped or cut, even if it alone is too long.
#
# [In the lesson](lesson:08_long_term_memory#fresh-intro)

# %% id="hand-over-starter"
def hand_over(messages, max_chars):
    ...  # your code

# %% id="hand-over-solution"
def hand_over(messages, max_chars):
    for message in messages:
        if message["role"] != "user":
            continue
        if isinstance(message["content"], str):
            task, results = message["content"], []
        else:
            results += [block["content"] for block in message["content"] if not block.get("is_error")]
    while results and len("\n".join([task, *results])) > max_chars:
        results.pop(0)
    return "\n".join([task, *results])

# %% id="hand-over-try"
tools = [Project().run_command]
stopped = Agent(client, tools=tools, max_steps=3).run(TASK)
note = hand_over(stopped.messages, max_chars=70)
print(note)
if note:
    fresh = Agent(client, tools=tools).run(note)
    print(_("The fresh agent:"), fresh.text, _("Steps:"), fresh.steps)  # 2 with a good note, 5 with the task alone

# %% [markdown] id="hand-over-hints"
# - The last user message is seldom the task. What tells a task from a message of results?
# - Walk through the history once. What should happen to the results collected so far when you meet a new task?
# - Keep the task apart from the list of results, and shorten only the list. Measure the joined text, since the line breaks count too.

# %% [markdown] id="memory-tools" exercise="08.4" minutes=15
# ## It learns the same lesson every day
#
# This project moved from `make test` to `pytest` on Tuesday. The agent noticed, and saved the correction. Yet on Wednesday, and every day since, it starts with `make test`.
#
# Run the next two cells, and mend `memory_tools`. It is given a database with the table `facts` already made, as below, and returns the two tools. A name must have one fact, the latest, and `recall` must still return up to five matches. Leave the table's definition as it is, and keep `db.commit()`, which makes a change permanent.
#
# Besides `INSERT`, SQL has `DELETE FROM facts WHERE ...` and `UPDATE facts SET text = ? WHERE ...`. Take no SQL on trust: `db.execute("SELECT * FROM facts").fetchall()` shows what the table really holds.
#
# [In the lesson](lesson:08_long_term_memory#stale-intro)

# %% id="memory-tools-starter"
def memory_tools(db):
    def remember(name: str, text: str):
        """Save a fact for later runs, in place of the fact with the same name."""
        db.execute("INSERT OR REPLACE INTO facts (name, text) VALUES (?, ?)", [name, text])
        db.commit()
        return _("Saved.")

    def recall(query: str):
        """Search the saved facts by their words."""
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) or '""'
        rows = db.execute("SELECT name, text FROM facts WHERE facts MATCH ? LIMIT 5", [match])
        return "\n".join(f"- {name}: {text}" for name, text in rows)

    return [remember, recall]

# %% id="memory-tools-solution"
def memory_tools(db):
    def remember(name: str, text: str):
        """Save a fact for later runs, in place of the fact with the same name."""
        # FTS5 has no unique names, so OR REPLACE never replaced
        db.execute("DELETE FROM facts WHERE name = ?", [name])
        db.execute("INSERT INTO facts (name, text) VALUES (?, ?)", [name, text])
        db.commit()
        return _("Saved.")

    def recall(query: str):
        """Search the saved facts by their words."""
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query)) or '""'
        rows = db.execute("SELECT name, text FROM facts WHERE facts MATCH ? LIMIT 5", [match])
        return "\n".join(f"- {name}: {text}" for name, text in rows)

    return [remember, recall]

# %% id="memory-tools-try"
db = sqlite3.connect(":memory:")
db.execute("CREATE VIRTUAL TABLE facts USING fts5(name, text)")
week = {_("Monday"): "make test", _("Tuesday"): "pytest", _("Wednesday"): "pytest"}
for day, command in week.items():
    run = Agent(client, tools=[Project(command).run_command, *memory_tools(db)]).run(TASK)
    print(day, _("| steps:"), run.steps)
show(run)

# %% [markdown] id="memory-tools-hints"
# - Read the first result in Wednesday's trace. How many facts came back, and under how many names?
# - OR REPLACE acts only when a new row breaks a rule that some column is unique. Does this table have such a rule?
# - Get rid of the old row yourself. Find it by its exact name: a search by words would catch facts with similar names too.

# %% [markdown] id="next"
# **Next:** [09. The system prompt and skills](lesson:09_skills). Or back to the [contents](lesson:contents).
