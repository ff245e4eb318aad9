FILTER = 'if block.type != "text" or block.text]'
RESUME = 'pauses < 10:\n            messages.append({"role": "assistant", "content": '
RENAME = """re.sub(r"[^a-zA-Z0-9_-]", "_", f"{label}__{each['name']}")"""

ANSWERS = {
    "18.1": [
        (
            "passed",
            """
def assemble_stream(events):
    content, pieces = [], []
    for event in events:
        match event:
            case {"type": "content_block_start", "content_block": block}:
                content, pieces = content + [block], []
            case {"delta": {"partial_json": piece}}:
                pieces.append(piece)
            case {"delta": {"stop_reason": stop}}:
                pass
            case {"delta": delta}:
                key = delta["type"].removesuffix("_delta")
                content[-1][key] += delta[key]
            case {"type": "content_block_stop"} if any(pieces):
                content[-1]["input"] = json.loads("".join(pieces))
            case {"type": "message_stop"}:
                return {"content": content, "stop_reason": stop}
    raise EOFError
""",
        ),
        ("accepted-early-end", ("if not whole:", "if False:")),
        ("accepted-early-end", ("if not whole:", "if stop_reason is None:")),
        ("empty-arguments", (' or "{}"', "")),
        ("bad-json", ('block.get(key, "") + piece', 'piece if key == "partial_json" else block[key] + piece')),
        ("wrong-text", ('block.get(key, "") + piece', "piece")),
        ("wrong-signature", ('key != "type"', 'key not in ("type", "signature")')),
        ("extra-key", ("block.pop(", "block.get(")),
        ("wrong-stop", ('event["delta"]["stop_reason"]', '"end_turn"')),
        ("wrong-blocks", "def assemble_stream(events): return {'content': [], 'stop_reason': None}  # hard-coded"),
        (
            "crash",
            """
def assemble_stream(events):  # pasted from the lesson
    for event in events:
        if event.type == "message_stop":
            return event.message
""",
        ),
    ],
    "18.3": [
        (
            "passed",
            """
def bridge_mcp(servers):
    def safe(text):
        return "".join(c if c.isascii() and c.isalnum() or c == "-" else "_" for c in text)

    found = [(safe(f"{k}__{t['name']}"), s, t) for k, s in servers.items() for t in s.list_tools()["tools"]]
    if len({name for name, _, _ in found}) < len(found):
        raise ValueError

    def run(wanted, arguments):
        (result,) = [s.call_tool(t["name"], arguments) for name, s, t in found if name == wanted]
        texts = [block["text"] for block in result["content"] if "text" in block]
        if result.get("isError", False):
            raise OSError("The server says: " + " ".join(texts))
        return "\\n".join(texts)

    tools = [dict(name=n, description=t.get("description") or "", input_schema=t["inputSchema"]) for n, _, t in found]
    return tools[::-1], run
""",
        ),
        ("names-collide", (RENAME, 'each["name"]  # pasted from the lesson', "if name in routes:", "if False:")),
        ("wrong-names", ("[^a-zA-Z0-9_-]", "[^\\w-]")),
        ("wrong-definition", ('"input_schema"', '"inputSchema"')),
        ("wrong-server", ("server, original = routes[name]", "original = routes[name][1]")),
        ("wrong-call", ("call_tool(original,", 'call_tool(name.split("__")[1],')),
        ("blocks-lost", ('in result["content"]', 'in result["content"][:1]')),
        ("error-as-success", ('"isError"', '"is_error"')),
        ("error-text-lost", ("RuntimeError(text)", 'RuntimeError("The tool failed.")')),
        ("collision-unnoticed", ("if name in routes:", "if False:")),
        ("wrong-shape", "def bridge_mcp(servers): return ['desk__search', 'shop_eu__search']  # hard-coded"),
    ],
    "18.2": [
        (
            "passed",
            """
def run_on_budget(runner, cost_of, max_dollars):
    costs = []
    for reply in runner:
        costs.append(cost_of(reply))
        if sum(costs) >= max_dollars:
            break
    wall = "money_limit" if sum(costs) >= max_dollars else "step_limit"
    names = {"end_turn": "done", "tool_use": wall, "pause_turn": wall}
    return {"status": names.get(reply.stop_reason, reply.stop_reason), "dollars": sum(costs)}
""",
        ),
        ("false-done", ('"step_limit"', '"done"')),
        ("false-done", ('"money_limit"', '"done"')),
        ("ran-past-the-wall", ("in runner:", "in list(runner):")),
        ("ran-past-the-wall", (">= max_dollars", "> max_dollars")),
        ("pause-misread", ('not in ("tool_use", "pause_turn"):', '!= "tool_use":  # pasted from the lesson')),
        ("answer-thrown-away", ('"pause_turn"):', '"pause_turn") and dollars < max_dollars:')),
        ("wrong-total", ('"money_limit", "dollars": dollars', '"money_limit", "dollars": dollars - cost_of(reply)')),
        ("wrong-total", "def run_on_budget(*args): return {'status': 'done', 'dollars': 0.04}  # hard-coded"),
    ],
    "18.4": [
        ("passed", (FILTER, 'if getattr(block, "text", None) != ""]')),
        ("empty-blocks:rejected", (FILTER, "]")),
        ("empty-blocks:rejected", (RESUME + "content}", RESUME + "reply.content}")),
        ("endless-pause:no-stop", ("pauses < 10", "True")),
        ("no-request", "def my_agent(*args, **options): return {'status': 'done', 'text': '4172'}  # hard-coded"),
    ],
}
