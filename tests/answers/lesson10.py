DEEP = "copy.deepcopy(history)"
ADD = 'messages[-1]["content"] += [{"type": "text", "text": idea}]'
INTENT = "journal.put(letter_id, entry)  # the intent, before the act"

ANSWERS = {
    "10.1": [
        (
            "passed",
            """
def fork_point(first, second):
    return max(n for n in range(min(len(first), len(second)) + 1) if first[:n] == second[:n])
""",
        ),
        ("prefix", "def fork_point(a, b): return next(i for i, (x, y) in enumerate(zip(a, b)) if x != y)"),
        ("prefix", "def fork_point(a, b):\n for i, (x, y) in enumerate(zip(a, b)):\n  if x != y: return i"),
        ("prefix", ("min(len(first), len(second))", "len(first)")),
        ("counts-past-the-fork", "def fork_point(a, b): return sum(x == y for x, y in zip(a, b))"),
        ("ignores-role", ("first[shared] == second[shared]", 'first[shared]["content"] == second[shared]["content"]')),
        ("wrong-result", ("] == second", "] is second")),
        ("wrong-result", "def fork_point(a, b): return 2  # hard-coded"),
        ("wrong-result", "def fork_point(a, b): return copy.deepcopy(a)  # pasted from the lesson"),
    ],
    "10.2": [
        (
            "passed",
            """
def branch_out(client, history, ideas, tools):
    import json
    starts = [json.loads(json.dumps(history)) + [user(idea)] for idea in ideas]
    replies = [client.messages.create(model=MODEL, max_tokens=500, messages=start).to_dict() for start in starts]
    return [start + [assistant(reply["content"])] for start, reply in zip(starts, replies)]
""",
        ),
        ("contaminated", (DEEP, "[copy.copy(message) for message in history]")),
        ("contaminated", (DEEP, "history.copy()")),
        ("still-shared", (DEEP, "list(history)", ADD, "messages.append(user(idea))")),
        ("still-shared", (DEEP, "history[:-1] + [copy.deepcopy(history[-1])]")),
        ("original-changed", ("    return branches", "    history.clear()\n    return branches")),
        ("wrong-history", (DEEP, "[user([])]")),
        ("wrong-branches", ("messages.append(assistant(reply.content))", "pass")),
        ("no-request", "def branch_out(*args): return [[], [], []]  # hard-coded"),
        ("no-request", "def branch_out(c, history, *a): return copy.deepcopy(history)  # pasted from the lesson"),
    ],
    "10.3": [
        (
            "passed",
            """
def effects_after(messages, step, writing):
    blocks = [b for m in messages if isinstance(m["content"], list) for b in m["content"]]
    results = {b["tool_use_id"]: b for b in blocks if "tool_use_id" in b}
    later = [b for m in [m for m in messages if m["role"] == "assistant"][step:] for b in m["content"]]
    found = {}
    for id in [b["id"] for b in later if b.get("name") in writing]:
        match results.get(id):
            case None:
                found[id] = "unknown"
            case {"is_error": True, "content": text}:
                found |= {id: "unknown"} if text.startswith("Interrupted") else {}
            case _:
                found[id] = "done"
    return found
""",
        ),
        ("unanswered", ("return effects", "return {k: v for k, v in effects.items() if str(messages).count(k) > 1}")),
        ("unanswered", ('= "unknown"', '= "done"')),
        ("unanswered", ("in messages:", 'in messages[: -1 if messages[-1]["role"] == "assistant" else None]:')),
        ("interrupted", ('elif not block["content"].startswith("Interrupted")', "else")),
        ("counts-refused", ('if not block.get("is_error")', "if True")),
        ("counts-reads", (' and block["name"] in writing', "")),
        ("wrong-step", ("replies <= step", "replies < step")),
        ("one-call-a-reply", ('= "unknown"', '= "unknown"; break')),
        ("wrong-result", "def effects_after(*args): return {'c': 'done'}  # hard-coded"),
        (
            "wrong-result",
            """
def effects_after(messages, step, writing):  # pasted from the lesson
    last = messages[-1]
    return [b for b in last["content"] if b["type"] == "tool_use"] if last["role"] == "assistant" else []
""",
        ),
    ],
    "10.4": [
        (
            "passed",
            """
def send_once(journal, post, letter_id, text):
    if not journal.get("key of " + letter_id):
        journal.put("key of " + letter_id, post.new_key())
    if not journal.get("receipt of " + letter_id):
        journal.put("receipt of " + letter_id, post.send(journal.get("key of " + letter_id), text))
    return journal.get("receipt of " + letter_id)
""",
        ),
        ("sent-twice", (INTENT, "pass")),
        (
            "sent-twice",
            """
def send_once(journal, post, letter_id, text):
    if journal.get(letter_id) is None:
        key = post.new_key()
        try:
            receipt = post.send(key, text)
        except BaseException:
            journal.put("retry with", key)
            raise
        journal.put(letter_id, receipt)
    return journal.get(letter_id)
""",
        ),
        ("letter-lost", ("    if entry is None:", "    if entry: return entry.get('receipt')\n    else:")),
        ("key-expired", ('if "receipt" not in entry', "if True")),
        ("letters-merged", ("(letter_id", "(text")),
        ("repeats", "def send_once(journal, post, letter_id, text): return post.send(post.new_key(), text)"),
        ("wrong-receipt", ('return entry["receipt"]', 'return entry["key"]')),
        ("not-sent-once", "def send_once(*args): return 'receipt-1'  # hard-coded"),
        ("crash", "def send_once(j, post, id, text): return post.send(id, text)  # pasted from the lesson"),
    ],
}
