STEPS = 'min(steps, math.ceil(limits["max_cents"] / price))'
PASSING = "error.status_code == 429 or error.status_code >= 500"
ERRORS = "errors = [{text if failed else None for action, text, failed in calls} for calls in rounds[-3:]]"
GIVE_UP = 'return {"status": "api_error", "text": str(error)}'

ANSWERS = {
    "11.1": [
        (
            "passed",
            """
def worst_night(limits, price):
    bill = 0
    for run in range(limits["jobs"] + limits["jobs"] * limits["restarts"]):
        counted = 0
        for step in range(limits["max_steps"]):
            if limits["max_cents"] is not None and counted >= limits["max_cents"]:
                break
            counted += price
            bill += price + price * limits["max_retries"]
    return bill
""",
        ),
        ("transport-retries", (' * (1 + limits["max_retries"])', "")),
        ("restarts", (' * (1 + limits["restarts"])', "")),
        ("money-wall", (STEPS, "steps")),
        ("step-limit", (STEPS, 'math.ceil(limits["max_cents"] / price)')),
        ("last-step", ("math.ceil", "math.floor")),
        ("wall-sees-all", ("/ price)", '/ price / (1 + limits["max_retries"]))')),
        ("wrong-result", "def worst_night(*args): return 6240  # hard-coded"),
        ("wrong-result", "def worst_night(limits, price): return 8 * 3600 // 15 * price  # pasted from the lesson"),
    ],
    "11.2": [
        (
            "passed",
            """
def error_key(text):
    noise = ["req_[A-Za-z0-9]+", "[0-9-]{10} [0-9:]{8}", "[0-9.]+ (ms|s)(?![a-z])"]
    return " ".join(re.sub("|".join(noise), "", text).split())
""",
        ),
        ("timestamp-kept", ('"<time>", text', '"<time>", text, count=1')),
        ("duration-kept", (r"(\.\d+)?", "")),
        ("request-id-kept", (r"req_\w+", r"req_\d+")),
        ("numbers-lost", (r"m?s\b", "m?s")),
        ("numbers-lost", (r"req_\w+", r"req_\w+|\d+")),
        ("wrong-shape", "def error_key(text): print(text)"),
        ("words-lost", "def error_key(text): return '503'  # hard-coded"),
        ("timestamp-kept", "def error_key(text): return text  # pasted from the lesson"),
    ],
    "11.3": [
        (
            "passed",
            """
def retry_until(send, seconds, clock):
    start = clock.now()
    for attempt in range(100):
        try:
            return send()
        except Exception as error:
            if error.status_code < 500 and error.status_code != 429:
                raise error
            if clock.now() - start + 2**attempt >= seconds:
                raise error
            clock.sleep(2**attempt)
""",
        ),
        ("retries-a-lasting-error", (PASSING, "error.status_code not in (400, 401, 403)")),
        ("gave-up-early", (PASSING, "error.status_code >= 500")),
        ("gave-up-early", ("clock.now() + seconds", "seconds")),
        ("waits-past-deadline", ("clock.now() + wait", "clock.now()")),
        ("attempts-take-time", ("clock.now() + wait >= deadline", "2 * wait - 1 >= seconds")),
        ("wrong-waits", ("wait *= 2", "wait += 1")),
        ("error-swallowed", ("raise", "return None")),
        ("no-request", "def retry_until(*args): return 'receipt'  # hard-coded"),
        ("gave-up-early", "def retry_until(send, seconds, clock):  # pasted from the lesson\n"
            "    for attempt in range(3):\n        try:\n            return send()\n"
            "        except Exception:\n            if attempt == 2:\n                raise"),
    ],
    "11.4": [
        (
            "passed",
            """
def wall(rounds):
    streak, before, failures = 0, None, []
    for calls in rounds:
        texts = sorted(text for _, text, _ in calls) if all(call[2] for call in calls) else None
        streak, before = (streak + 1 if texts == before else 1) if texts else 0, texts
        for action, _, failed in calls:
            failures = failures + [action] if failed else [each for each in failures if each != action]
    if streak == 3:
        return "circuit_open"
    if any(failures.count(action) == 5 for action in failures):
        return "too_many_tries"
""",
        ),
        ("no-breaker", ("text if failed else None", "(action, text) if failed else None")),
        ("breaker-not-reset", ("in rounds[-3:]]", "in rounds if calls[0][2]][-3:]")),
        ("errors-not-compared", ("text if failed else None", "failed or None")),
        ("success-overlooked", (ERRORS, "errors = [{c[1] for c in calls if c[2]} or {None} for calls in rounds[-3:]]")),
        ("tries-not-counted", (", sort_keys=True", "")),
        ("tries-not-reset", ("+ 1 if failed else 0", "+ failed")),
        ("stopped-too-soon", (">= 5", ">= 4")),
        ("nested-retries", (GIVE_UP, "continue")),
        ("api-error-escaped", (GIVE_UP, "raise")),
        ("wrong-status", ('"circuit_open"', '"error"')),
        ("no-request", "def my_agent(*args, **options): return {'status': 'circuit_open', 'text': ''}  # hard-coded"),
    ],
}  # fmt: skip
