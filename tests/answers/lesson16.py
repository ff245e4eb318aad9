LEFT = "left = [order for order in orders if order not in results]"
SHARE = "(left - reserve) // len(wave)"

ANSWERS = {
    "16.1": [
        (
            "passed",
            """
MOVES = dict(rate_limit="retry", overloaded="retry", deadline="narrow", step_limit="narrow", no_room="narrow")
def next_move(report, attempts):
    move = MOVES.get(report.get("error_type"), "escalate") if attempts < 3 else "escalate"
    return "accept" if report["success"] else move
""",
        ),
        ("retries-lasting-error", ('"narrow"\n    return "escalate"', '"narrow"\n    return "retry"')),
        ("retries-unknown-error", ('"narrow"\n    return "escalate"',
            '"narrow"\n    return "escalate" if report["error_type"] == "permission_denied" else "retry"')),
        ("empty-is-failure", ('report["success"]', 'report.get("result")')),
        ("success-escalated", ('report["success"]', 'report["success"] and attempts < 3')),
        ("no-limit", (">= 3", "> 3")),
        ("gives-up-early", (">= 3", ">= 2")),
        ("not-narrowed", ('return "narrow"', 'return "retry"')),
        ("wrong-result", "def next_move(report, attempts): return 'accept'  # hard-coded"),
        ("wrong-result", "def next_move(r, n): return 'accept' if r['success'] else 'search unavailable'"
            "  # pasted from the lesson"),
    ],
    "16.2": [
        (
            "passed",
            """
def finish_remaining(orders, delegate):
    report = delegate(orders) if orders else {}
    found = report.get("result") or report.get("partial_results")
    if not found:
        return {"results": {}, "gaps": orders}
    rest = finish_remaining([order for order in orders if order not in found], delegate)
    return {"results": found | rest["results"], "gaps": rest["gaps"]}
""",
        ),
        ("results-dropped", ('else report["partial_results"]', "else {}  # pasted from the lesson: its empty list")),
        ("work-redone", ("delegate(left)", "delegate(orders)")),
        ("none-is-an-answer", ("order not in results", "not results.get(order)")),
        ("no-progress", ("break", "continue")),
        ("stopped-early", (LEFT, LEFT + '\n        if report["success"]: break')),
        ("stopped-early", ("while left:", "for _ in range(10):\n        if not left: break")),
        ("empty-brief", ("while left:", "while True:")),
        ("not-delegated", "def finish_remaining(*args): return {'results': {}, 'gaps': []}  # hard-coded"),
    ],
    "16.3": [
        (
            "passed",
            """
def run_team(waves, budget, reserve, run_wave):
    free = budget - reserve
    while waves and free >= len(waves[0]):
        wave, *waves = waves
        free -= sum(run_wave(dict.fromkeys(wave, int(free / len(wave)))).values())
    return free + reserve
""",
        ),
        ("promised-twice", (SHARE, "left - reserve")),
        ("reserve-spent", (SHARE, "left // len(wave)  # pasted from the lesson")),
        ("not-whole", (SHARE, "(left - reserve) / len(wave)")),
        ("started-penniless", ("share < 1", "left <= reserve")),
        ("wrong-share", (SHARE, "(budget - reserve) // sum(map(len, waves))")),
        ("wrong-share", ("sum(spent.values())", "share * len(wave) // 2")),
        ("wrong-wave", ("break", "continue")),
        ("wave-not-run", "def run_team(*args): return 20  # hard-coded"),
    ],
    "16.4": [
        (
            "passed",
            """
def roll_up(agent):
    findings, cents, gaps, stack = [], 0, [], [(agent["name"], agent)]
    while stack:
        path, each = stack.pop()
        findings += [found for found in each["findings"] if found not in findings]
        cents += each["cents"]
        gaps += [path] * (each["status"] != 'done')
        stack += [(f"{path}/{spoke['name']}", spoke) for spoke in reversed(each["spokes"])]
    verdict = ["nothing_found", "complete", "could_not_look", "partial"][2 * bool(gaps) + bool(findings)]
    return dict(findings=findings, cents=cents, gaps=gaps, verdict=verdict)
""",
        ),
        ("failure-hidden", ('in below["gaps"]]', "in below['gaps'] if spoke['status'] != 'done']"
            "  # pasted from the lesson, which looks one level down")),
        ("findings-lost", ('+= below["findings"]', "+= below['findings'] if spoke['status'] == 'done' else []")),
        ("wrong-findings", ("list(dict.fromkeys(findings))", "findings")),
        ("wrong-gaps", ('agent["name"] + "/" + path', "path")),
        ("wrong-cents", ('below["cents"]', 'spoke["cents"]')),
        ("wrong-verdict", ('"could_not_look"', '"nothing_found"')),
        ("input-changed", ('list(agent["findings"])', 'agent["findings"]')),
        ("wrong-cents", "def roll_up(agent): return dict(findings=[], cents=0, gaps=[], verdict='')  # hard-coded"),
    ],
}  # fmt: skip
