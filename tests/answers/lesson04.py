from .lesson01 import PASTED

COST = "(request * price_in + reply * price_out) / 1e6"
STEPS = "def steps_affordable(budget, first, result, reply, price_in, price_out):\n    "
FIT = 'linear_regression([each["count"] for each in alike], [each["input_tokens"] for each in alike])'
ASK = "client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=messages)"
JOURNAL = 'journal += [{"role": "user", "content": each["content"]} for each in results]'

ANSWERS = {
    "04.1": [
        (
            "passed",
            STEPS
            + """a = (result + reply) * price_in / 2
    b = first * price_in + reply * price_out - a
    return ((b * b + 4 * a * budget * 1e6) ** 0.5 - b) // (2 * a)
""",
        ),
        ("linear-cost", ("request += reply + result", "pass")),
        ("linear-cost", STEPS + "return int(budget * 1e6 / ((first + result) * price_in + reply * price_out))"),
        ("reply-not-resent", ("reply + result", "result")),
        ("output-unpaid", (COST, "request * price_in / 1e6")),
        ("over-budget", ("return steps", "return steps + 1")),
        ("price-per-token", (" / 1e6", "")),
        ("not-a-count", ("return steps", "return steps + 0.5")),
        ("wrong-count", STEPS + "return 11  # hard-coded"),
        ("wrong-count", STEPS + "return 40 * first + result * 40 * 39 // 2  # pasted from the lesson"),
    ],
    "04.2": [
        (
            "passed",
            """
def fit_estimator(samples):
    def estimate(count, tools):
        points = sorted((s["count"], s["input_tokens"]) for s in samples if s["tools"] == tools)
        (x0, y0), (x1, y1) = points[0], points[-1]
        return y0 + (count - x0) * (y1 - y0) / (x1 - x0)
    return estimate
""",
        ),
        ("no-overhead", (FIT, FIT[:-1] + ", proportional=True)")),
        (
            "no-overhead",
            """
def fit_estimator(samples):
    ratio = sum(s["input_tokens"] / s["count"] for s in samples) / len(samples)
    return lambda count, tools: count * ratio
""",
        ),
        ("ignores-tools", (' if each["tools"] == tools', "")),
        ("wrong-scale", ("factor * count", "count")),
        ("wrong-overhead", ("lines[tools]\n", "lines[not tools]\n")),
        ("shared-state", ("    lines = {}", "    global lines\n    lines = {}")),
        ("not-a-function", ("return estimate", "return lines")),
        ("not-a-number", ("return round(", "print(")),
        ("wrong-overhead", "def fit_estimator(s): return lambda n, tools: 1.55 * n + 30 + 560 * tools  # hard-coded"),
        ("no-overhead", "def fit_estimator(samples): return lambda count, tools: count  # pasted from the lesson"),
    ],
    "04.3": [
        (
            "passed",
            """
from itertools import combinations
def rent_report(parts, runs):
    replies = [m["content"] for run in runs for m in run if m["role"] == "assistant"]
    idle = {p["tool"] for p in parts} - {None} - {block.get("name") for reply in replies for block in reply}
    def left(drop):
        return sum(p["tokens"] for p in parts if p["tool"] not in drop)
    options = [c for size in range(len(idle) + 1) for c in combinations(sorted(idle), size)]
    drop = next((c for c in options if left(c) * 2 <= left(())), idle)
    return {"drop": list(drop), "rent": left(drop)}
""",
        ),
        ("drops-needed-tool", (" and name not in called", "")),
        ("drops-needed-tool", ("for run in runs", "for run in runs[:1]")),
        ("drops-needed-tool", ('for block in message["content"]', 'for block in message["content"][:1]')),
        ("drops-common-part", (" and name is not None", "")),
        ("drops-too-many", ("rent > whole / 2 and ", "")),
        ("past-exactly-half", ("rent > whole", "rent >= whole")),
        ("drops-too-many", ("key=weights.get", "key=lambda t: max(p['tokens'] for p in parts if p['tool'] == t)")),
        ("not-halved", ("rent -= weights[name]", "rent -= weights[name]\n            break")),
        ("wrong-rent", ('"rent": rent', '"rent": whole - rent')),
        ("not-tool-names", "def rent_report(*args): return {'drop': ['fax'], 'rent': 4300}  # hard-coded"),
        ("wrong-shape",
            "def rent_report(parts, runs): return sum(p['tokens'] for p in parts)  # pasted from the lesson"),
    ],
    "04.4": [
        ("passed", ("list(opening), list(opening)", "opening, opening[:]", JOURNAL,
            "for each in results: journal.append(dict(role='user', content=each['content']))")),
        ("result-twice", ("list(opening), list(opening)", "opening, opening")),
        ("result-twice", (JOURNAL,
            JOURNAL + "\n        results.append({'type': 'text', 'text': journal[-1]['content']})")),
        ("asked-twice", ("reply.stop_reason, reply.content", f"reply.stop_reason, {ASK}.content")),
        ("result-cut", ("run_tool(c.name, c.input)", "run_tool(c.name, c.input)[:150]")),
        ("journal-wrong", (JOURNAL, "pass")),
        ("journal-wrong", ("list(opening), list(opening)", "opening, []")),
        ("no-request",
            "def journalled_agent(*args): return {'status': 'done', 'text': '', 'journal': []}  # hard-coded"),
        ("wrong-shape", PASTED.format(name="journalled_agent")),
    ],
}  # fmt: skip
