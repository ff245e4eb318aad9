DESCRIPTION = (
    "Books a phone call about a ticket. Use it when the customer asks to talk to a person. Returns the booking number."
)
PARAPHRASES = [
    "Schedules a callback for customers who would rather speak than write, and gives back the reservation id.",
    "If somebody wants us to ring them, this sets that up. The result is a confirmation code.",
    "Book a phone call. Use when a customer wants to talk. Returns a booking number.",
    "Записывает клиента на обратный звонок, если тот хочет поговорить. В ответ приходит номер брони.",
    "Бронирует телефонный разговор с оператором. Вызывай только по просьбе клиента. Выдаёт номер записи.",
]
HEAPS = [
    "book call phone when customer returns booking number",
    "phone, call, when, use, returns, number, booking",
    "book a call when returns result phone ring if use output",
    "звонок телефон когда возвращает номер запись клиент",
    "call when returns the a of to and in on at",
]
KEY = "(call.name, json.dumps(call.input, sort_keys=True))"

ANSWERS = {
    "02.1": [
        (
            "passed",
            '''
from typing import Literal
from course_lib import tool
def booking_schema():
    def book_call(ticket_id: int, slot: Literal["morning", "afternoon", "evening"], topics: list[str],
                  note: str | None = None):
        """Arranges for us to phone the customer, if they ask for it. You get the number of the booking."""
    return tool(book_call).schema
''',
        ),
        *(("passed", (DESCRIPTION, text)) for text in PARAPHRASES),
        *(("keyword-heap", (DESCRIPTION, text)) for text in HEAPS),
        ("vague-description", (DESCRIPTION, "Books a call.")),
        ("optional-required", ('"topics"],', '"topics", "note"],')),
        ("optional-required", ('["ticket_id", "slot", "topics"]', '"note topics slot ticket_id".split()')),
        ("no-enum", (', "enum": ["morning", "afternoon", "evening"]', "")),
        ("loose-array", (', "items": {"type": "string"}', "")),
        ("python-type", ('"integer"', '"int"')),
        ("not-required", ('["ticket_id", "slot", "topics"]', "[]")),
        (
            "wrong-fields",
            """
def booking_schema():  # hard-coded, and pasted from the lesson
    schema = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
    return {"name": "book_call", "description": "Search support tickets.", "input_schema": schema}
""",
        ),
    ],
    "02.3": [
        (
            "passed",
            """
def read_page(text, offset, size):
    if offset < 0 or offset >= len(text):
        raise ValueError("length is %d" % len(text))
    rest = text[offset:]
    return rest if len(rest) <= size else "\\n".join([rest[:size], "next_offset=" + str(offset + size)])
""",
        ),
        ("no-next-offset", ("end < len(text)", "False")),
        ("no-next-offset", ("next_offset={end}", "[there is more]")),
        ("offset-after-end", ("end < len(text)", "end <= len(text)")),
        ("wrong-next-offset", ("={end}", "={end + 1}")),
        ("wrong-slice", ("text[offset:end]", "text[offset:size]")),
        ("bad-offset-unexplained", ("not 0 <= offset <= len(text)", "offset > len(text)")),
        ("wrong-next-offset", "def read_page(*args): return 'abc\\nnext_offset=3'  # hard-coded"),
        ("no-next-offset", "def read_page(text, offset, n): return text[:n] + '[Cut]'  # pasted from the lesson"),
    ],
    "02.2": [
        (
            "passed",
            """
def answer_calls(calls, run_tool):
    seen = []
    def once(call):
        for name, arguments, output in seen:
            if (name, arguments) == (call.name, call.input):
                return output
        seen.append((call.name, call.input, run_tool(call.name, call.input)))
        return seen[-1][2]
    return dict(role="user", content=[dict(type="tool_result", tool_use_id=c.id, content=once(c)) for c in calls])
""",
        ),
        ("keyed-by-name", (KEY, "str(call.name)")),
        ("keyed-by-name", (KEY, "(call.name, tuple(call.input))")),
        ("keyed-by-arguments", (KEY, "json.dumps(call.input, sort_keys=True)")),
        ("ran-twice", (", sort_keys=True", "")),
        ("unanswered-call", ("in calls:", "in calls[:1]:")),
        ("made-up-result", ("run_tool(call.name, call.input)", "'Ticket 103'  # hard-coded")),
        ("ran-twice", (KEY, "call.id  # every call runs, as if pasted from the lesson")),
    ],
    "02.4": [
        (
            "passed",
            """
def my_agent(client, task, tools, run_tool, max_steps=10):
    def attempt(name, arguments):
        if all(t["name"] != name for t in tools):
            return {"is_error": True, "content": "Unknown. Try: " + ", ".join(t["name"] for t in tools)}
        try:
            value = run_tool(name, arguments)
        except Exception as error:
            return {"is_error": True, "content": repr(error)}
        text = value if isinstance(value, str) else json.dumps(value, default=str)
        return {"content": text[:20000] + " (truncated)" * (len(text) > 20000)}
    history = [{"role": "user", "content": task}]
    for _ in range(max_steps):
        reply = client.messages.create(model=MODEL, max_tokens=1024, tools=tools, messages=history).to_dict()
        if reply["stop_reason"] == "end_turn":
            return {"status": "done", "text": reply["content"][-1]["text"]}
        history.append({"role": "assistant", "content": reply["content"]})
        for b in reply["content"]:
            if b["type"] == "tool_use":
                block = {"type": "tool_result", "tool_use_id": b["id"], **attempt(b["name"], b["input"])}
                history.append({"role": "user", "content": [block]})
    return {"status": "step_limit", "text": ""}
""",
        ),
        ("empty-error", ('f"{type(error).__name__}: {error}"', "str(error)")),
        ("empty-error", ('f"{type(error).__name__}: {error}"', '"".join(error.args)')),
        ("error-vague", ('f"{type(error).__name__}: {error}"', '"It failed."')),
        ("error-escaped", ("except Exception", "except LookupError")),
        ("error-unmarked", (', "is_error": failed', "")),
        ("ran-unknown-tool", ("call.name not in names", "False")),
        ("no-tool-list", (" Tools: {names}", "")),
        ("result-not-text", ("str(run_tool(call.name, call.input))", "run_tool(call.name, call.input)")),
        ("uncapped", ("len(text) > 20_000", "False")),
        ("silent-cut", (r'f"\n[Cut: the whole has {len(text)} characters.]"', '"..."')),
        ("unanswered-call", ('"content": results}', '"content": results[:1]}')),
        ("false-done", ('"step_limit"', '"done"')),
        ("no-request", "def my_agent(*args, **options): return {'status': 'done', 'text': ''}  # hard-coded"),
    ],
}
