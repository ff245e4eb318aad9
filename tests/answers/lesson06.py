LATER = 'call["request"] > error["request"]'
ADD = 'totals[result["tool_use_id"]] += count(result["content"])'
COMMANDS = 'call["input"]["command"] for call in worked if call["name"] == "shell"'
ERROR = 'f"{type(error).__name__}: {error}"'
HIDE = "    for name, value in secrets.items():"

ANSWERS = {
    "06.1": [
        (
            "passed",
            """
def find_recoveries(calls):
    fixes, waiting = {}, []
    for call in calls:
        if call["failed"]:
            fixes[call["id"]] = None
            waiting.append(call)
            continue
        for error in waiting[:]:
            if error["goal"] == call["goal"] and error["request"] != call["request"]:
                fixes[error["id"]] = call["id"]
                waiting.remove(error)
    return fixes
""",
        ),
        (
            "other-goal",
            "def find_recoveries(calls):\n"
            '    return {a["id"]: b["id"] for a, b in zip(calls, calls[1:]) if a["failed"]}',
        ),
        ("fix-failed", (' and not call["failed"]', "")),
        ("fix-before-error", (LATER, "True")),
        ("same-reply", (LATER, LATER.replace(">", ">="))),
        ("not-first", ("good[0]", "good[-1]")),
        ("fix-missed", (LATER, 'call["request"] == error["request"] + 1')),
        ("error-left-out", ("return fixes", "return {error: fix for error, fix in fixes.items() if fix}")),
        ("not-an-error", 'def find_recoveries(calls):\n    return {"c1": "c3", "c4": None}  # hard-coded'),
        (
            "wrong-shape",
            "def find_recoveries(calls):\n"
            '    return ["✗" if c["failed"] else "✓" for c in calls]  # pasted from the lesson',
        ),
    ],
    "06.2": [
        (
            "passed",
            """
def costliest_result(requests, count):
    sent = [b for r in requests for m in r if type(m["content"]) is list for b in m["content"] if "tool_use_id" in b]
    ids = {b["tool_use_id"] for b in sent}
    pairs = [[id, sum(count(b["content"]) for b in sent if b["tool_use_id"] == id)] for id in ids]
    return max(pairs, key=lambda pair: pair[1], default=None)
""",
        ),
        ("ignores-resends", ("+=", "=")),
        ("ignores-resends", ("in requests:", "in requests[-1:]:")),
        (
            "assumes-kept",
            (
                "for messages in requests:",
                "for i, messages in enumerate(requests):",
                ADD,
                'totals.setdefault(result["tool_use_id"], count(result["content"]) * (len(requests) - i))',
            ),
        ),
        ("wrong-total", ("count(result", "len(result")),
        ("result-missed", (ADD, ADD + ' * (not result.get("is_error"))')),
        ("no-results", ("else None", "else (None, 0)")),
        ("result-missed", 'def costliest_result(requests, count):\n    return "site", 24000  # hard-coded'),
        (
            "wrong-shape",
            "def costliest_result(requests, count):\n    after = [count(str(each)) for each in requests]\n"
            "    return after[-1] - after[0]  # pasted from the lesson",
        ),
    ],
    "06.3": [
        (
            "passed",
            r"""
import re
def notes_from_run(messages):
    facts = set()
    for asked, answered in zip(messages[1::2], messages[2::2]):
        if not answered["content"][0].get("is_error"):
            command = asked["content"][-1]["input"].get("command", "")
            facts.update(re.findall(r"secrets get \S+|deploy@\S+|docker exec \S+", command))
    return "\n".join(f"- Use `{fact}`." for fact in sorted(facts))
""",
        ),
        ("saves-failed-guess", (' if call["id"] not in failed', "", '["command"] for', '["command"][:80] for')),
        ("token-in-notes", ('notes.replace(token, "TOKEN")', "notes")),
        ("key-in-notes", (COMMANDS, 'result["content"] for result in blocks_of(messages, "tool_result")')),
        (
            "notes-too-long",
            ('notes.replace(token, "TOKEN")', 'notes + blocks_of(messages, "tool_result")[0]["content"]'),
        ),
        ("error-again", (COMMANDS, COMMANDS + ' and "docker" not in call["input"]["command"]')),
        ("not-shorter", ("return notes", 'return notes.replace("secrets get", "read")')),
        ("wrong-shape", ('notes.replace(token, "TOKEN")', "commands")),
        (
            "key-name-missing",
            'def notes_from_run(messages):\n    return "secrets get ssh_private_key; deploy@10.8.0.12"  # hard-coded',
        ),
        (
            "saves-failed-guess",
            "def notes_from_run(messages):\n"
            '    return "secrets get ssh_key > ~/.ssh/deploy_key"  # pasted from the lesson',
        ),
    ],
    "06.4": [
        (
            "passed",
            """
def safe_result(call, run_tool, secrets, limit):
    def clean(text):
        for name in secrets:
            text = f"[{name}]".join(text.split(secrets[name]))
        return text if len(text) <= limit else text[: limit - 6] + " (cut)"
    block = {"type": "tool_result", "tool_use_id": call.id}
    try:
        return block | {"content": clean(run_tool(call.name, call.input))}
    except Exception as error:
        return block | {"content": clean(str(error)), "is_error": True}
""",
        ),
        ("leaks-in-error", (ERROR, "repr(error)")),
        ("leaks-at-the-cut", (HIDE, "    text = text[:limit]\n" + HIDE)),
        ("leaks-in-result", ('f"[{name}]")', 'f"[{name}]", 1)')),
        ("error-text-lost", (ERROR, '"The tool failed."')),
        ("text-lost", ('f"[{name}]"', '"***"')),
        ("over-limit", ("text[:limit]", "text")),
        ("wrong-flag", (', "is_error": failed', "")),
        ("not-run-once", ("run_tool(call.name, call.input)", '"3 files"', "False", "False  # hard-coded")),
        (
            "leaks-in-result",
            ('text.replace(value, f"[{name}]")', 'text.replace("NAME | tee ", "NAME > ")  # pasted from the lesson'),
        ),
    ],
}
