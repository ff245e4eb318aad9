# %% [markdown] id="statement" minutes=15
# ## It learns the same lesson every day
#
# This project moved from `make test` to `pytest` on Tuesday. The agent noticed, and saved the correction. Yet on Wednesday, and every day since, it starts with `make test`.
#
# {{Run the cells below,||Read the output below,}} and mend `memory_tools`. It is given a database with the table `facts` already made, as below, and returns two tools, `remember` and `recall`. A name must have one fact, the latest, and `recall` must still return up to five matches. Leave the table's definition as it is, and keep `db.commit()`, which makes a change permanent.
#
# Besides `INSERT`, SQL has `DELETE FROM facts WHERE ...` and `UPDATE facts SET text = ? WHERE ...`. Don't assume that a command did what it says: `db.execute("SELECT * FROM facts").fetchall()` shows what the table really holds.
#
# [In the lesson](lesson:08_long_term_memory#stale-intro)

# %% id="starter"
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

# %% id="solution"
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

# %% id="try"
db = sqlite3.connect(":memory:")
db.execute("CREATE VIRTUAL TABLE facts USING fts5(name, text)")
week = {_("Monday"): "make test", _("Tuesday"): "pytest", _("Wednesday"): "pytest"}
for day, command in week.items():
    run = Agent(client, tools=[Project(command).run_command, *memory_tools(db)]).run(TASK)
    print(day, _("| steps:"), run.steps)
show(run)

# %% [markdown] id="hints"
# - Read the first result in Wednesday's trace. How many facts came back, and under how many names?
# - OR REPLACE acts only when a new row breaks a rule that some column is unique. Does this table have such a rule?
# - Get rid of the old row yourself. Find it by its exact name: a search by words would catch facts with similar names too.
