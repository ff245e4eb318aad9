# %% [markdown] id="statement" minutes=12
# ## One store, many users
#
# A café's agent keeps notes on all its customers in one FTS5 table, made as in the code below. `UNINDEXED` means that a column is stored and not searched: you compare it with `=`, as in any table.
#
# Write `recall_for(db, user, query, limit)`. It finds that user's notes that share at least one word with the query. Return a list of their texts, sorted by `rank` with the best first, and at most `limit` long.
#
# - Nobody ever gets another user's note.
# - A user's name and a query can be any text. A query with no words finds nothing.
# - No stemming is needed. Conditions in SQL are joined with `AND`, and `LIMIT ?` takes a number.
#
# [In the lesson](lesson:08_long_term_memory#fts-intro)

# %% id="starter"
def recall_for(db, user, query, limit):
    ...  # your code

# %% id="solution"
def recall_for(db, user, query, limit):
    match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
    if not match:
        return []
    sql = "SELECT text FROM notes WHERE notes MATCH ? AND user = ? ORDER BY rank LIMIT ?"
    return [text for (text,) in db.execute(sql, [match, user, limit])]

# %% id="try"
db = sqlite3.connect(":memory:")
db.execute("CREATE VIRTUAL TABLE notes USING fts5(user UNINDEXED, text)")
db.executemany("INSERT INTO notes VALUES (?, ?)", [
    ("bob", _("Tea, always tea")),
    ("ann", _("Takes green tea with no sugar")),
    ("ann", _("Sits by the window")),
])
print(recall_for(db, "ann", _("Tea, or coffee?"), 1))  # should be the note on green tea

# %% [markdown] id="hints"
# - There are three things to do: match, keep one user's rows, and cut to the limit. Does their order matter?
# - Suppose that a hundred notes of other users match better than any of Ann's. What is left of the top five once you filter it?
# - Let SQLite do the filtering, in the same WHERE as the MATCH, with a ? for each value. Quote each word of the query, as the lesson does.
