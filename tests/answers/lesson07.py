RESULTS = 'texts += texts_in(block["content"])'
STORE = "outcomes[key] = outcome"
HISTORY = "[first, *old, ask]"
FORGETFUL = '[{"role": "user", "content": [task]}, *old, ask]'
THINKING = 'if block.type not in ("thinking", "redacted_thinking")'
CACHED = " + (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)"

ANSWERS = {
    "07.1": [
        (
            "passed",
            """
def lost_facts(facts, before, after):
    def flat(value):
        match value:
            case list():
                return "\\n".join(map(flat, value))
            case {"input": arguments}:
                return flat(list(arguments.values()))
            case {"content": inner} | {"text": inner}:
                return flat(inner)
            case dict():
                return ""
        return str(value)
    return list(filter(lambda fact: fact in flat(before) and fact not in flat(after), facts))
""",
        ),
        ("ignores-results", (RESULTS, "pass")),
        ("ignores-results", (RESULTS, 'texts += [block["content"]]')),
        ("ignores-calls", ('== "tool_use"', '== "call"')),
        ("ignores-text", ("return [content]", "return []")),
        ("never-there", ("holds(before, fact) and ", "")),
        ("counts-too-much", ('[str(value) for value in block["input"].values()]', '[str(block["input"])]')),
        ("wrong-result", ("for fact in facts", "for fact in sorted(facts)")),
        ("wrong-result", "def lost_facts(*args): return ['903']  # hard-coded"),
        ("counts-too-much", "def lost_facts(facts, before, after):  # pasted from the lesson\n"
            "    return [sign for sign in facts if sign in str(before) and sign not in str(after)]"),
    ],
    "07.2": [
        (
            "passed",
            """
class Pad:
    def __init__(self):
        self.rows = []
    def note(self, hypothesis, outcome):
        for row in self.rows:
            if row[0].casefold() == hypothesis.strip().casefold():
                row[1] = outcome
                return "Updated."
        self.rows.append([hypothesis.strip(), outcome])
        return "Added."
    def reminder(self):
        return "".join(f"{name}: {outcome}\\n" for name, outcome in self.rows)

def hypothesis_pad():
    pad = Pad()
    return [pad.note, pad.reminder]
""",
        ),
        ("overwrites", (STORE, "outcomes.clear(); " + STORE)),
        ("overwrites", (STORE, "nonlocal outcomes; outcomes = {key: outcome}")),
        ("case-matters", (".lower()", "")),
        ("case-matters", ("spellings.setdefault(key, hypothesis.strip())", "spellings[key] = hypothesis.strip()")),
        ("wrong-lines", (STORE, "outcomes.pop(key, None); " + STORE)),
        ("no-confirmation", ('return "Noted."', "pass")),
        ("not-fresh", ("def hypothesis_pad():\n    spellings, outcomes = {}, {}", "def hypothesis_pad(spellings={}, "
            "outcomes={}):\n    outcomes.clear()")),
        ("wrong-shape", ("return note, reminder", "return note, reminder()")),
        ("crash", (STORE, "outcomes[key] += outcome")),
        ("not-fresh", "def hypothesis_pad(): return lambda *args: 'OK', lambda: 'cache: ruled out'  # hard-coded"),
        (
            "piles-up",
            """
def hypothesis_pad():  # pasted from the lesson
    notes = []
    def write_note(hypothesis, outcome):
        notes.append(f"{hypothesis}: {outcome}")
        return "Saved."
    return write_note, lambda: "\\n".join(notes)
""",
        ),
    ],
    "07.3": [
        ("passed", (HISTORY, FORGETFUL, "[task, summary]", '[*first["content"], summary]')),
        ("passed", (HISTORY, "[*messages[:-2], ask]")),
        ("summary-dropped", (HISTORY, '[{**first, "content": [task]}, *old, ask]')),
        ("summary-dropped", (HISTORY, FORGETFUL, "[task, summary]", '[task, *first["content"][1:2], summary]')),
        ("summary-doubled", ("[task, summary]", '[*first["content"], summary]')),
        ("task-lost", ("[task, summary]", "[summary]")),
        ("no-summary", ("[task, summary]", "[task]")),
        ("wrong-tail", ("*newest]", "*rest]")),
        ("stale-thinking", ("*newest]", "*messages[-2:]]")),
        ("bad-summary-used", ('!= "end_turn"', '== "refusal"')),
        ("no-request", "def fold_history(client, tools, messages): return messages  # hard-coded"),
        ("crash", ("return messages", 'raise RuntimeError("No summary")  # pasted from the lesson')),
    ],
    "07.4": [
        (
            "passed",
            """
def my_agent(client, task, tools, run_tool, max_steps=10, budget=None):
    history, room, strikes = [{"role": "user", "content": task}], 2000, 0
    for _ in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=room, tools=tools, messages=history)
        data, stop = reply.to_dict(), reply.stop_reason
        if stop == "max_tokens" and room < 16000:
            room *= 2
            continue
        if stop not in ("tool_use", "pause_turn"):
            return {"status": {"end_turn": "done"}.get(stop, stop), "text": text_of(reply)}
        history.append({"role": "assistant", "content": data["content"]})
        if stop == "pause_turn":
            continue
        size = sum(count or 0 for name, count in data["usage"].items() if name.endswith("input_tokens"))
        strikes = strikes + 1 if budget and size > budget else 0
        for message in history[1:] if strikes else []:
            message["content"] = [b for b in message["content"] if "thinking" not in b["type"]]
            for block in message["content"]:
                if block["type"] == "tool_result":
                    block["content"] = "This old result was removed. Call the tool again if you need it."
        calls = [b for b in reply.content if b.type == "tool_use"]
        history.append({"role": "user", "content": [result_for(c, tools, run_tool) for c in calls]})
        if strikes == 2:
            return {"status": "no_room", "text": ""}
    return {"status": "step_limit", "text": ""}
""",
        ),
        ("stale-thinking", (THINKING, "")),
        ("stale-thinking", ("messages[1:-1]", "messages[1:-2]", "messages[-1:]", "messages[-2:]")),
        ("stale-redacted-thinking", (THINKING, 'if block.type != "thinking"')),
        ("cleared-at-the-budget", ("> budget", ">= budget")),
        ("gauge-ignores-cache", (CACHED, "")),
        ("gauge-ignores-cache", (" + (usage.cache_creation_input_tokens or 0)", "")),
        ("newest-cleared", ("messages[1:-1]", "messages[1:]", " + messages[-1:]", "")),
        ("not-cleared", ("messages = cleared(messages)", "cleared(messages)")),
        ("silent-clearing", ("[Cleared to save room.]", "")),
        ("messages-dropped", ("= cleared(messages)", "= cleared(messages[:1] + messages[-2:])")),
        ("edited-needlessly", ("if over:", "if budget:")),
        ("clears-for-ever", ("if over and was_over:", "if False:")),
        ("gave-up-early", ("was_over = over", "was_over = was_over or over")),
        ("gave-up-early", ("if over and was_over:", "if over:")),
        ("wrong-status", ('"no_room"', '"step_limit"')),
        ("no-budget", (", budget=None):", "):\n    budget = None")),
        ("no-request", "def my_agent(*args, **options): return {'status': 'no_room', 'text': ''}  # hard-coded"),
    ],
}  # fmt: skip
