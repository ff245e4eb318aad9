from .lesson01 import PASTED

LAST = 'run["replies"][-1]["stop_reason"] == "end_turn"'

ANSWERS = {
    "03.1": [
        (
            "passed",
            """
def audit_endings(runs):
    found = []
    for run in runs:
        match run:
            case {"replies": [*_, {"stop_reason": "end_turn"}]}:
                pass
            case {"logged": "done"}:
                found.append(run["id"])
    return found
""",
        ),
        ("trusts-wording", (LAST, '"done" in run["replies"][-1]["text"]')),
        ("trusts-wording", (LAST, LAST + ' or run["replies"][-1]["text"].lower().endswith("done.")')),
        ("not-the-last-reply", (LAST, 'any(r["stop_reason"] == "end_turn" for r in run["replies"])')),
        ("lists-bad-reasons", ('== "end_turn"', 'not in ("tool_use", "max_tokens", "refusal")')),
        ("flags-honest-failure", ('run["logged"] == "done" and ', "")),
        ("no-replies", ('bool(run["replies"]) and', 'not run["replies"] or')),
        ("wrong-result", "def audit_endings(runs): return [1]  # hard-coded"),
        ("wrong-result", ('== "end_turn"', '!= "tool_use"  # pasted from the lesson')),
    ],
    "03.3": [
        (
            "passed",
            """
def write_long(client, task, max_tokens):
    pieces, stop = [], "max_tokens"
    while stop == "max_tokens" and len(pieces) < 10:
        more = [{"role": "assistant", "content": "".join(pieces)}, {"role": "user", "content": "And?"}]
        history = [{"role": "user", "content": task}] + (more if pieces else [])
        reply = client.messages.create(model=MODEL, max_tokens=max_tokens, messages=history)
        pieces, stop = pieces + [text_of(reply)], reply.stop_reason
    return {"status": {"end_turn": "done"}.get(stop, stop), "text": "".join(pieces)}
""",
        ),
        ("last-piece", ("text += ", "text = ")),
        ("last-piece", ('"text": text}', '"text": text_of(reply)}')),
        ("seams", ("text += text_of(reply)", "text = (text + '\\n' + text_of(reply)).strip()")),
        ("not-continued", ("range(10)", "range(1)")),
        ("ends-with-assistant", ('messages.append({"role": "user", "content": "Continue', '({"x": "Continue')),
        ("pieces-not-sent", ('messages.append({"role": "assistant", "content": reply.content})', "pass")),
        ("endless", ("for step in range(10):", "while True:")),
        ("false-done", ('== "end_turn"', '!= "max_tokens"')),
        ("limit-changed", ("max_tokens=max_tokens", "max_tokens=max_tokens * 2**step", "range(10):",
            "range(10):  # the doubling is pasted from the lesson")),
        ("no-request", "def write_long(*args): return {'status': 'done', 'text': 'Report.'}  # hard-coded"),
    ],
    "03.2": [
        ("passed", ('return 0 if reply.stop_reason == "end_turn" else 2', "break", "return 1",
            'return {"end_turn": 0, "tool_use": 1}.get(reply.stop_reason, 2)')),
        ("last-step-lost", ("return 0 if", "return 1 if step + 1 == max_steps else 0 if")),
        ("last-step-lost", ("return 0 if", "return 1 if len(messages) // 2 >= max_steps - 1 else 0 if")),
        ("limit-unreported", ("return 1", "return 0")),
        ("stop-unreported", ("else 2", "else 0")),
        ("stop-taken-for-limit", ("else 2", "else 1 if step + 1 == max_steps else 2")),
        ("wrong-limit", ("range(max_steps)", "range(max_steps + 1)")),
        ("no-request", "def exit_code(*args): return 0  # hard-coded"),
        ("wrong-result", PASTED.format(name="exit_code")),
    ],
    "03.4": [
        (
            "passed",
            """
def my_agent(client, task, tools, run_tool, max_steps=10):
    history, rooms = [{"role": "user", "content": task}], [2000, 4000, 8000, 16000]
    for _ in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=rooms[0], tools=tools, messages=history).to_dict()
        turn = {"role": "assistant", "content": reply["content"]}
        match reply["stop_reason"]:
            case "end_turn":
                return {"status": "done", "text": "".join(b.get("text", "") for b in reply["content"])}
            case "max_tokens" if rooms[1:]:
                rooms.pop(0)
            case "pause_turn":
                history.append(turn)
            case "tool_use":
                from types import SimpleNamespace
                calls = [SimpleNamespace(**b) for b in reply["content"] if b["type"] == "tool_use"]
                history += [turn, {"role": "user", "content": [result_for(c, tools, run_tool) for c in calls]}]
            case other:
                return {"status": other, "text": ""}
    return {"status": "step_limit", "text": ""}
""",
        ),
        ("ran-cut-call", ('reply.stop_reason == "tool_use":', 'any(b.type == "tool_use" for b in reply.content):')),
        ("ran-cut-call", ('reply.stop_reason == "tool_use":', 'reply.stop_reason in ("tool_use", "max_tokens"):')),
        ("no-more-room", ("min(room * 2, 16_000)", "room")),
        ("cut-not-retried", ("room < 16_000", "False")),
        ("room-unbounded", (" and room < 16_000", "", "min(room * 2, 16_000)", "room * 2")),
        ("pause-not-resumed", ('"pause_turn"', '"paused"')),
        ("false-done", ('== "end_turn"', 'not in ("max_tokens", "refusal")')),
        ("retried-a-stop", ("        else:\n", "        elif reply.stop_reason != 'refusal':\n")),
        ("stopped-early", ('== "tool_use":', '== "tool_use" and "done" not in text_of(reply):')),
        ("empty-error", ('f"{type(error).__name__}: {error}"', "str(error)")),
        ("no-request", "def my_agent(*args, **options): return {'status': 'done', 'text': ''}  # hard-coded"),
    ],
}  # fmt: skip
