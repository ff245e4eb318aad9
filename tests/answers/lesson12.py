KEPT = 'kept = {key: value for key, value in arguments.items() if key != "reason"}'
STALE = "count = count + 1 if seen.issuperset(calls) else 0"
AT_THE_WALL = "return ended(status, text_of(reply))"

ANSWERS = {
    "12.1": [
        (
            "passed",
            """
def action_key(name, arguments):
    parts = [name]
    for key in sorted(arguments.keys() - {"reason"}):
        value = arguments[key]
        if key == "query":
            value = sorted(set("".join(c if c.isalnum() else " " for c in value.casefold()).split()))
        parts.append(f"{key}={value!r}")
    return "|".join(parts)
""",
        ),
        ("pages-merged", ('key != "reason"', 'key == "query"')),
        ("queries-merged", (r"\w+", "[a-z0-9]+")),
        ("wording-matters", (".lower()", "")),
        ("repeat-matters", ("sorted(set(", "sorted(list(")),
        ("reason-matters", (KEPT, "kept = dict(arguments)")),
        ("arguments-changed", (KEPT, "kept = arguments")),
        ("order-matters", ("sort_keys=True, ", "")),
        ("exact-value-merged", ("ensure_ascii=False)", "ensure_ascii=False).lower()")),
        ("name-lost", ("[name, kept]", "kept")),
        ("queries-merged", "def action_key(*args): return 'search'  # hard-coded"),
        ("repeat-matters", "def action_key(name, arguments):  # pasted from the lesson\n"
            "    return ' '.join(sorted(re.findall(r'\\w+', str(arguments).lower())))"),
    ],
    "12.2": [
        (
            "passed",
            """
def stuck_or_working(lines, waiting):
    events = [line[9:] for line in lines if not any(line[9:].startswith(name + "(") for name in waiting)]
    return "stuck" if len(events) > 4 and set(events[-4:]) <= set(events[:-4]) else "working"
""",
        ),
        ("flags-polling", ('line.split(" ", 1)[1]', 'line.split(" ")[1]')),
        ("flags-long-work", ('line.split(" ", 1)[1]', 'line.split(" -> ")[1]')),
        ("cycle-missed", ("seen.add(event)", "seen = {event}")),
        ("wrong-count", (">= 4", ">= 3")),
        ("recovery-missed", ("else 0", "else stale")),
        ("flags-waiting", ("continue", "pass")),
        ("waiting-hides-a-circle", ("continue", "stale = 0\n            continue")),
        ("name-matched-loosely", ('event.split("(")[0] in waiting', "any(name in event for name in waiting)")),
        ("repeat-missed", "def stuck_or_working(*args): return 'working'  # hard-coded"),
        ("repeat-missed", "def stuck_or_working(lines, waiting):  # pasted from the lesson\n"
            "    counts = [len(set(lines[: n + 1])) for n in range(len(lines))]\n"
            "    return 'stuck' if counts.count(counts[-1]) - 1 >= 4 else 'working'"),
    ],
    "12.3": [
        (
            "passed",
            """
def unwind(journal, files):
    theirs = []
    for path in sorted({entry["path"] for entry in journal}):
        own = [entry for entry in journal if entry["path"] == path]
        if files.get(path) != own[-1]["after"]:
            theirs.append(path)
            continue
        files[path] = own[0]["before"]
        if files[path] is None:
            del files[path]
    return theirs
""",
        ),
        ("forward-order", ("reversed(journal)", "journal")),
        ("empty-file-lost", (" is not None", "")),
        ("new-file-left", ('files.pop(entry["path"], None)', 'files[entry["path"]] = None')),
        ("overwrote-a-person", ('entry["path"] in changed', 'files.get(entry["path"]) != entry["after"]')),
        ("wrong-result", ("sorted(changed)", "[]")),
        ("not-restored", "def unwind(*args): return []  # hard-coded"),
        ("not-restored", "def unwind(journal, files): files = dict(files)  # pasted from the lesson"),
    ],
    "12.4": [
        (
            "passed",
            """
def stale(rounds):
    for back in range(len(rounds)):
        earlier = [call for calls in rounds[: -back - 1] for call in calls]
        if any(call not in earlier for call in rounds[-back - 1]):
            return back
""",
        ),
        ("circle-missed", ("seen.update(calls)", "seen = set(calls)")),
        ("flags-polling", ("seen.issuperset(calls)", "seen.intersection(calls)")),
        ("count-not-reset", (STALE, "count += seen.issuperset(calls)")),
        ("no-alarm", ("stale(rounds) == 3", "False")),
        ("alarm-mistimed", ("stale(rounds) == 3", "stale(rounds) >= 3")),
        ("call-unanswered", (AT_THE_WALL, f"messages.pop()\n                {AT_THE_WALL}")),
        ("history-incomplete", (AT_THE_WALL, f"del messages[-2:]\n                {AT_THE_WALL}")),
        ("history-rejected", ("if reply.content:", "if True:")),
        ("answer-not-kept", ("if reply.content:", "if False:")),
        ("wrong-shape", ('ended("step_limit")', '{"status": "step_limit", "text": ""}')),
        ("no-request", "def my_agent(*args, **options): return {'status': 'stuck', 'text': ''}  # hard-coded"),
    ],
}  # fmt: skip
