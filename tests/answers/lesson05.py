PRICE = "def price(usage, prices):\n    "
BREAK = "def first_cache_break(before, after):\n    "
BEST = "def best_lifetime(times, read):\n    "
SHIFT = "def serve_shift(client, jobs, tools, run_tool, handbook):\n    "
BOOK = '{"type": "text", "text": handbook, "cache_control": MARK},'
TIME = '{"type": "text", "text": job["time"]},'
UNMARKED = '[{key: value for key, value in block.items() if key != "cache_control"} for block in blocks]'

ANSWERS = {
    "05.1": [
        (
            "passed",
            PRICE
            + """rates = {"input_tokens": prices["input"], "output_tokens": prices["output"],
             "cache_read_input_tokens": prices["cache_read"], "cache_creation_input_tokens": 1.25 * prices["input"]}
    total = sum((usage[key] or 0) * rate for key, rate in rates.items())
    if usage["cache_creation"]:
        total += 0.75 * prices["input"] * usage["cache_creation"]["ephemeral_1h_input_tokens"]
    return round(total / 1_000_000, 6)
""",
        ),
        (
            "ignores-cache",
            PRICE
            + 'return (usage["input_tokens"] * prices["input"] + usage["output_tokens"] * prices["output"]) / 1e6'
            + "  # pasted from the lesson",
        ),
        ("subtracts-cache", ('usage["input_tokens"]', 'usage["input_tokens"] - usage["cache_read_input_tokens"]')),
        ("read-at-full-price", ('prices["cache_read"]', 'prices["input"]')),
        ("one-write-price", ("2 * long", "1.25 * long")),
        ("writes-twice", ("2 * long", '2 * long + 1.25 * usage["cache_creation_input_tokens"]')),
        ("none-field", (" or {}", "")),
        ("price-per-token", (" / 1e6", "")),
        ("wrong-sum", PRICE + "return 0.057  # hard-coded"),
    ],
    "05.2": [
        (
            "passed",
            """
def first_cache_break(before, after):
    def plain(value):
        if isinstance(value, str):
            return [[("text", value), ("type", "text")]]
        return [sorted(pair for pair in each.items() if pair[0] != "cache_control") for each in value or []]

    def row(request):
        yield "model", request["model"]
        yield "tools", plain(request.get("tools"))
        yield "system", plain(request.get("system"))
        for i, message in enumerate(request["messages"]):
            yield "messages." + str(i), (message["role"], plain(message["content"]))

    return next((old[0] for old, new in zip(row(before), row(after)) if old != new), None)
""",
        ),
        ("counts-marker", (UNMARKED, "blocks")),
        ("counts-spelling", ('blocks = [{"type": "text", "text": blocks}]', "return blocks")),
        ("changes-request", (UNMARKED, '[(block.pop("cache_control", None), block)[1] for block in blocks]')),
        ("wrong-order", ('("tools", "system")', '("system", "tools")')),
        ("misses-tools", (UNMARKED, f"sorted({UNMARKED}, key=str)")),
        ("misses-model", ('return "model"', "pass")),
        ("wrong-message", ("{index}", "{index + 1}")),
        ("wrong-message", BREAK + "return None  # hard-coded"),
        ("appending-breaks", BREAK + 'return before["messages"] == after["messages"]  # pasted from the lesson'),
    ],
    "05.3": [
        (
            "passed",
            BEST
            + """gaps = [b - a for a, b in zip(times, times[1:])]
    def cost(life, write):
        hits = sum(gap < life for gap in gaps)
        return hits * read + (len(times) - hits) * write
    result = {"1h": cost(60, 2), "5m": cost(5, 1.25), "none": float(len(times))}
    result["best"] = sorted(result, key=result.get)[0]
    return result
""",
        ),
        ("no-refresh", ("            expires = time + life", "                expires = time + life")),
        ("miss-not-written", ("total += write", "total += 1 if total else write")),
        ("wrong-cost", ("time < expires", "time <= expires")),
        ("wrong-best", ("min(costs, key=costs.get)", "min(costs)")),
        ("wrong-cost", BEST + 'return {"none": 5, "5m": 1.65, "1h": 2.4, "best": "5m"}  # hard-coded'),
        ("wrong-shape", BEST + 'return {"type": "ephemeral", "ttl": "1h"}  # pasted from the lesson'),
    ],
    "05.4": [
        ("passed", (TIME, "", 'job["task"]', """f"It is {job['time']}. {job['task']}" """)),
        ("passed", ("tools=tools", 'tools=sorted(tools, key=lambda tool: tool["name"])', ", cache_control=MARK", "")),
        (
            "tools-unstable",
            ("answers = []", "answers, used = [], []", "        system = [",
             '        offered = sorted(tools, key=lambda tool: -used.count(tool["name"]))\n        system = [',
             "tools=tools", "tools=offered", "            results =",
             "            used += [call.name for call in calls]\n            results ="),
        ),
        ("breakpoint-misplaced", (BOOK, "", TIME, BOOK.replace("handbook", 'handbook + job["time"]'))),
        ("changes-before-handbook", (TIME, "", BOOK, TIME + BOOK)),
        ("no-shared-breakpoint", (BOOK, '{"type": "text", "text": handbook},  # pasted from the lesson')),
        ("no-time", (TIME, "")),
        ("no-handbook", ('"text": handbook', '"text": handbook[:2000]')),
        ("no-tools", ("tools=tools", "tools=tools[:3]")),
        ("not-one-job", ("in jobs:", "in jobs[:1] * 9:")),
        ("wrong-answers", ("return answers", "return answers[-1]")),
        ("no-request", SHIFT + 'return ["Closed: 204."] * 5  # hard-coded'),
    ],
}  # fmt: skip
