IN_ORDER = 'sorted(log, key=lambda change: change["time"])'
FILTERED = "AND user = ? ORDER BY rank LIMIT ?"
RETURN = "[text for (text,) in db.execute(sql, [match, user, limit])]"
NOTE = 'return "\\n".join([task, *results])'
DELETE = 'db.execute("DELETE FROM facts WHERE name = ?", [name])'
INSERT = 'db.execute("INSERT INTO facts (name, text) VALUES (?, ?)", [name, text])'


def filtered_afterwards(fetched):
    return (
        *("SELECT text", "SELECT user, text", FILTERED, "ORDER BY rank LIMIT ?"),
        *(RETURN, f"[text for who, text in db.execute(sql, [match, {fetched}]) if who == user][:limit]"),
    )


ANSWERS = {
    "08.1": [
        (
            "passed",
            """
def current_facts(log):
    facts = {}
    log.sort(key=lambda change: change["time"])
    for change in log:
        facts[change["name"]] = change["value"]
        if change["value"] is None:
            del facts[change["name"]]
    return facts
""",
        ),
        ("revived", (IN_ORDER, IN_ORDER + ' if change["value"] is not None')),
        (
            "revived",
            """
def current_facts(log):
    stacks = {}
    for change in sorted(log, key=lambda change: change["time"]):
        stack = stacks.setdefault(change["name"], [])
        if change["value"] is not None:
            stack.append(change["value"])
        elif stack:
            stack.pop()
    return {name: stack[-1] for name, stack in stacks.items() if stack}
""",
        ),
        ("ignores-time", (IN_ORDER, "log")),
        ("keeps-older", (IN_ORDER, IN_ORDER + "[::-1]")),
        ("empty-is-a-value", ("value is not None", "value")),
        ("forgotten-for-ever", ("value is not None", 'all(c["value"] is not None for c in log if c["name"] == name)')),
        ("not-forgotten", (" if value is not None}", "}  # pasted from the lesson")),
        ("wrong-result", "def current_facts(log): return {'tests': 'pytest'}  # hard-coded"),
    ],
    "08.2": [
        ("passed", filtered_afterwards("-1")),
        ("passed", ("ORDER BY rank", "ORDER BY bm25(notes)", "notes MATCH", "text MATCH")),
        ("limit-before-filter", filtered_afterwards("limit")),
        ("limit-before-filter", filtered_afterwards("limit * 20")),
        ("another-user", ("user = ?", "user LIKE ? || '%'")),
        ("another-user", ("AND user = ? ", "", "user, limit])]", "limit])]  # pasted from the lesson")),
        ("text-as-syntax", ("""f'"{word}"'""", "word")),
        ("text-as-syntax", ("if not match:", "if False:")),
        ("text-as-syntax", ('sql = "', 'sql = f"', "user = ?", "user = '{user}'", "match, user,", "match,")),
        ("misses-a-note", ('" OR "', '" "')),
        ("not-ranked", ("ORDER BY rank ", "")),
        ("too-many", ("user, limit])", "user, 5])")),
        ("wrong-result", "def recall_for(*args): return ['Takes green tea with no sugar']  # hard-coded"),
    ],
    "08.3": [
        (
            "passed",
            """
def hand_over(messages, max_chars):
    start = max(i for i, m in enumerate(messages) if m["role"] == "user" and type(m["content"]) is str)
    task, tail = messages[start]["content"], ""
    blocks = [b for m in messages[start + 1:] for b in m["content"] if b["type"] == "tool_result"]
    for block in reversed(blocks):
        if block.get("is_error") is True:
            continue
        if len(task + tail + block["content"]) >= max_chars:
            break
        tail = "\\n" + block["content"] + tail
    return task + tail
""",
        ),
        ("task-lost", (NOTE, NOTE + "[-max_chars:]")),
        ("task-lost", (NOTE, 'return "\\n".join([messages[0]["content"], *results])')),
        ("finished-work", ('message["content"], []', 'message["content"], locals().get("results", [])')),
        ("keeps-errors", (' if not block.get("is_error")', "")),
        ("result-lost", ('not block.get("is_error")', '"is_error" not in block')),
        ("result-lost", ("pop(0)", "pop()")),
        ("result-lost", ("> max_chars", ">= max_chars")),
        ("too-long", ('len("\\n".join', 'len("".join')),
        ("task-lost", "def hand_over(messages, max_chars): return 'Run the tests.'  # hard-coded"),
        ("result-lost", "def hand_over(messages, max_chars): return messages[0]['content']  # pasted from the lesson"),
    ],
    "08.4": [
        (
            "passed",
            (
                *(DELETE, 'changed = db.execute("UPDATE facts SET text = ? WHERE name = ?", [text, name]).rowcount'),
                *(INSERT, "changed or " + INSERT),
            ),
        ),
        ("stored-beside", (DELETE, "pass  # pasted from the lesson")),
        ("stored-beside", (DELETE, "pass", "LIMIT 5", "ORDER BY rowid DESC LIMIT 5")),
        ("stored-beside", ('name = ?", [name])', 'name = ? AND text = ?", [name, text])')),
        ("others-lost", (DELETE, 'db.execute("DELETE FROM facts")')),
        ("others-lost", (DELETE, """db.execute("DELETE FROM facts WHERE name MATCH ?", [f'"{name}"'])""")),
        ("not-saved", (DELETE, 'db.execute("UPDATE facts SET text = ? WHERE name = ?", [text, name])', INSERT, "")),
        ("recall-broken", ("LIMIT 5", "LIMIT 1")),
        ("not-saved", "def memory_tools(db): return [lambda name, text: 'Saved.', lambda q: 'pytest']  # hard-coded"),
    ],
}
