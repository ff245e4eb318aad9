KEEP_REPLY = 'messages.append({"role": "assistant", "content": reply.content})'
KEEP_RESULTS = 'messages.append({"role": "user", "content": results})'

# The loop as lesson 01 has it, under the name and the arguments that an exercise asks for.
PASTED = """
def {name}(client, task, tools, run_tool, *more):  # pasted from the lesson
    messages = [{{"role": "user", "content": task}}]
    for step in range(6):
        reply = client.messages.create(model=MODEL, max_tokens=1024, messages=messages, tools=tools)
        if reply.stop_reason != "tool_use":
            return text_of(reply)
        results = [{{"type": "tool_result", "tool_use_id": b.id, "content": run_tool(b.name, b.input)}}
                   for b in reply.content if b.type == "tool_use"]
        messages.append({{"role": "assistant", "content": reply.content}})
        messages.append({{"role": "user", "content": results}})
"""

ANSWERS = {
    "01.1": [
        (
            "passed",
            """
import json
def route_ticket(client, text):
    if re.findall("INV-[0-9]{5}", text):
        return "billing"
    team = {"enum": ["billing", "delivery", "technical", "human"]}
    shape = {"type": "object", "properties": {"team": team}, "required": ["team"], "additionalProperties": False}
    reply = client.messages.create(model=MODEL, max_tokens=200, messages=[{"role": "user", "content": text}],
                                   output_config={"format": {"type": "json_schema", "schema": shape}})
    return json.loads(text_of(reply))["team"] if reply.stop_reason == "end_turn" else "human"
""",
        ),
        ("needless-call", (r'r"INV-\d{5}"', '"never"')),
        ("needless-call", ("re.search", "re.match")),
        ("loose-pattern", (r'r"INV-\d{5}"', '"INV-"')),
        ("no-schema", ('output_config={"format": {"type": "json_schema", "schema": shape}},', "")),
        ("open-schema", ('"additionalProperties": False,', "")),
        ("wrong-schema", ('"required": ["team"],', "")),
        ("teams-not-named", (', "enum": ["billing", "delivery", "technical", "other"]', "")),
        ("no-way-out", ('"technical", "other"]', '"technical"]')),
        ("no-fallback", ('"human" if team == "other" else team', "team")),
        ("no-room", ("max_tokens=1024", "max_tokens=3")),
        ("unfinished-reply", ('!= "end_turn"', '== "never"')),
        ("unfinished-reply", ('!= "end_turn"', '== "refusal"')),
        ("wrong-result", ('json.loads(text_of(reply))["team"]', "text_of(reply)")),
        ("no-request", "def route_ticket(client, text): return 'billing'  # hard-coded"),
        (
            "needless-call",
            """
def route_ticket(client, text):  # pasted from the lesson
    rules = "You sort a bookshop's mail into billing, delivery or technical. Answer with one word."
    messages = [{"role": "user", "content": text}]
    return text_of(client.messages.create(model=MODEL, max_tokens=1024, system=rules, messages=messages))
""",
        ),
    ],
    "01.2": [
        (
            "passed",
            """
def my_agent(client, task, tools, run_tool, max_steps=10):
    log = [{"role": "user", "content": [{"type": "text", "text": task}]}]
    while max_steps:
        max_steps -= 1
        blocks = client.messages.create(model=MODEL, max_tokens=500, tools=tools, messages=log).model_dump()["content"]
        calls = [b for b in blocks if b["type"] == "tool_use"]
        if not calls:
            return dict(status="done", text=blocks[-1]["text"])
        c = calls[0]
        answer = {"type": "tool_result", "tool_use_id": c["id"], "content": run_tool(c["name"], c["input"])}
        log = log + [{"role": "assistant", "content": blocks}, {"role": "user", "content": [answer]}]
    return dict(status="step_limit", text="")
""",
        ),
        ("result-without-call", (KEEP_REPLY, "pass")),
        ("result-without-call", (KEEP_REPLY, 'messages += [{"role": "assistant", "content": "Calling a tool."}]')),
        ("unanswered-call", (KEEP_RESULTS, 'messages.append({"role": "user", "content": output})')),
        ("call-not-kept", (KEEP_REPLY, "pass", KEEP_RESULTS, "pass")),
        ("wrong-role", ('"user", "content": results', '"assistant", "content": results')),
        ("wrong-id", ("call.id", "call.name")),
        ("reply-trimmed", ('"content": reply.content', '"content": reply.content[-1:]')),
        ("tools-missing", ("tools=tools, ", "")),
        ("observation-lost", ('"content": output', '"content": "ok"')),
        ("not-a-text-block", ("text_of(reply)", "reply.content[0].text")),
        ("wrong-limit", ("range(max_steps)", "range(max_steps + 1)")),
        ("endless", ("for step in range(max_steps):", "while True:")),
        ("false-done", ('"step_limit"', '"done"')),
        ("no-request", "def my_agent(*args, **options): return {'status': 'done', 'text': 'Fixed.'}  # hard-coded"),
        (
            "borrowed-loop",
            """
from course_lib import Agent
def my_agent(client, task, tools, run_tool, max_steps=10):
    def read_ticket(ticket_id: int):
        return run_tool("read_ticket", {"ticket_id": ticket_id})
    run = Agent(client, tools=[read_ticket], max_steps=max_steps).run(task)
    return {"status": run.status, "text": run.text}
""",
        ),
    ],
    "01.3": [
        ("passed", ("messages = messages + exchange", "messages.extend(exchange)")),
        ("history-rebuilt", ("messages + exchange", "messages[:1] + exchange")),
        ("history-rebuilt", ("messages + exchange", "[{'role': 'user', 'content': task}, *exchange]")),
        ("task-lost", ("messages + exchange", "exchange")),
        ("history-doubled", ("messages + exchange", "messages + messages[1:] + exchange")),
        ("wrong-trail", ("trail += [", "trail = [")),
        ("endless", ("for step in range(8):", "while True:")),
        ("no-request", "def investigate(*args): return 'Update the app.', [107, 104, 101]  # hard-coded"),
        ("wrong-result", PASTED.format(name="investigate")),
    ],
    "01.4": [
        (
            "passed",
            """
def dry_run(client, task, tools, run_tool, writes):
    history, plan = [{"role": "user", "content": task}], []
    while (reply := client.messages.create(model=MODEL, max_tokens=900, tools=tools, messages=history)).stop_reason \\
            == "tool_use":
        calls = [b for b in reply.content if b.type == "tool_use"]
        plan += [(c.name, c.input) for c in calls if c.name in writes]
        history += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": [
            {"type": "tool_result", "tool_use_id": c.id,
             "content": "(dry run)" if c.name in writes else run_tool(c.name, c.input)} for c in calls]}]
    return plan
""",
        ),
        ("empty-observation", ('return "Accepted."', 'return ""')),
        ("empty-observation", ('return "Accepted."', "return None")),
        ("write-ran", ('return "Accepted."', "return run_tool(name, arguments)")),
        ("not-run", ("name not in writes", "name == 'read_ticket'")),
        ("wrong-plan", ("(name, arguments))", "name)")),
        ("tools-missing", ("task, tools, pretend", "task, [t for t in tools if t['name'] not in writes], pretend")),
        ("unanswered-call", PASTED.format(name="dry_run").replace('== "tool_use"]', '== "tool_use"'
            ' and b.name not in more[0]]').replace('"content": results', '"content": results or "skipped"')),
        ("no-request", "def dry_run(*args): return [('close_ticket', {'ticket_id': 105})]  # hard-coded"),
        ("write-ran", PASTED.format(name="dry_run")),
    ],
}  # fmt: skip
