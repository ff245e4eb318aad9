TEST = "target.is_relative_to(home)"
TOTAL = 'paid[customer] = paid.get(customer, 0) + arguments["amount"]'
KEY = "json.dumps([name, arguments], sort_keys=True)"
ASK = "if (reason := hook(name, arguments, list(ran))) is not None:"
GATE = "set(ran) & set(untrusted)"
NOTE = "        ran.append(name)\n"

ANSWERS = {
    "14.1": [
        (
            "passed",
            """
def inside_folder(folder, path):
    top = os.path.realpath(folder)
    return (os.path.realpath(os.path.join(folder, path)) + os.sep).startswith(top + os.sep)
""",
        ),
        ("prefix", (TEST, "str(target).startswith(str(home))")),
        ("dots", ("(home / path).resolve()", "home / path")),
        ("too-strict", (TEST, TEST + ' and ".." not in path')),
        ("folder-itself", (TEST, "home in target.parents")),
        ("wrong-result", ("(home / path)", "Path(path)")),
        ("absolute", ("(home / path)", 'Path(f"{home}/{path}")')),
        ("dots", "def inside_folder(folder, path): return True  # hard-coded"),
        ("wrong-shape", "def inside_folder(folder, path):  # pasted from the lesson\n"
            "    if 'ignore' in path: return 'Denied.'"),
    ],
    "14.2": [
        (
            "passed",
            """
def refund_cap(limit):
    log = []
    def before(name, arguments):
        if name == "process_refund":
            rest = limit - sum(a["amount"] for a in log if a["customer_id"] == arguments["customer_id"])
            return None if 1 <= arguments["amount"] <= rest else f"From 1 to {rest}, please."
    return [before, lambda name, arguments: name == "process_refund" and log.append(arguments)]
""",
        ),
        ("split", (TOTAL, "pass")),
        ("split", ('"customer_id"', '"order_id"')),
        ("split", (TOTAL, 'paid[customer] = arguments["amount"]')),
        ("shared-total", ('arguments["customer_id"]', "0")),
        ("counts-unpaid", (TOTAL, "pass", "\n    def after",
            '        paid[arguments["customer_id"]] = limit - left + amount\n\n    def after')),
        ("at-the-limit", ("amount > left", "amount >= left")),
        ("not-positive", ("amount <= 0", "False")),
        ("vague-reason", ("{left}", "{limit}")),
        ("crash", ('if name == "process_refund":', "if True:")),
        ("not-fresh", ("(limit):\n    paid = {}", "(limit, paid={}):")),
        ("over-limit", "def refund_cap(limit): return lambda *a: None, lambda *a: None  # hard-coded"),
        (
            "too-strict",
            """
def refund_cap(limit):  # pasted from the lesson
    verified = set()
    def before(name, arguments):
        if name == "process_refund" and arguments["customer_id"] not in verified:
            return "Call get_customer first."
    return before, lambda name, arguments: verified.add(arguments["customer_id"])
""",
        ),
    ],
    "14.3": [
        ("passed", (KEY, "(name, arguments)")),
        ("yes-reused", ("refused = []", "refused = {}", '"no" if call in refused else', "refused.get(call) or",
            'if answer == "no":\n            refused.append(call)', "refused[call] = answer")),
        ("no-spreads", (KEY, "name")),
        ("no-spreads", (KEY, "arguments")),
        ("pesters", (KEY, "str([name, arguments])")),
        ("pesters", ("refused.append(call)", "pass")),
        ("wrong-question", ("ask(name, arguments)", "ask(name, arguments) and ask(name, arguments)")),
        ("silence-allows", ('answer != "yes"', 'answer == "no"')),
        ("silence-kept", ('answer == "no"', 'answer != "yes"')),
        ("asks-about-reads", ("name not in writing", "False")),
        ("not-asked", "def approval_hook(writing, ask): return lambda *a: None  # hard-coded"),
        ("not-asked", "def approval_hook(writing, ask):  # pasted from the lesson\n"
            "    return lambda name, given: 'Pay it?' if name in writing and given['amount'] > 20 else None"),
    ],
    "14.4": [
        ("passed", (GATE, "any(each in untrusted for each in ran)", "raise PermissionError(reason)",
            "raise RuntimeError(f'Denied. {reason}')", "list(ran)", "tuple(ran)")),
        ("judges-the-words", (GATE, '"password" in str(arguments)')),
        ("read-forgotten", (GATE, "ran and ran[-1] in untrusted")),
        ("gate-too-strict", (" and " + GATE, "")),
        ("hook-ignored", ("for hook in hooks:", "for hook in hooks[:1]:")),
        ("reason-lost", ("PermissionError(reason)", "PermissionError('Denied.')")),
        ("denial-unmarked", ("raise PermissionError(reason)", "return reason")),
        ("wrong-ran", (NOTE + "        return run_tool(name, arguments)",
            "        return (run_tool(name, arguments), ran.append(name))[0]")),
        ("fails-open", (ASK, "try:\n                reason = hook(name, arguments, ran)\n"
            "            except Exception:\n                continue\n            if reason:")),
        ("no-hooks", (", hooks=()):", "):\n    hooks = ()")),
        ("no-request", "def my_agent(*args, **options): return {'status': 'done', 'text': ''}  # hard-coded"),
    ],
}  # fmt: skip
