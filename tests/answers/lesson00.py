ANSWERS = {
    "00.1": [
        (
            "passed",
            """
from itertools import takewhile
def final_text(reply):
    tail = list(takewhile(lambda b: b["type"] == "text", reversed(reply.model_dump()["content"])))
    return "".join(b["text"] for b in reversed(tail)) if tail else None
""",
        ),
        ("not-a-text-block", "def final_text(reply): return reply.content[0].text"),
        ("not-a-text-block", "def final_text(reply): return ''.join(b['text'] for b in reply.to_dict()['content'])"),
        ("one-block", "def final_text(reply): return reply.content[-1].text"),
        ("no-final-text", ("text or None", "text")),
        ("thinking-included", "def final_text(r): return ''.join(getattr(b, b.type) for b in r.content)"),
        ("draft-included", "final_text = text_of  # pasted from the lesson"),
        ("wrong-result", "def final_text(reply): return 'Billing'  # hard-coded"),
    ],
    "00.2": [
        (
            "passed",
            """
def follow_up(client, system, first, second):
    def say(*texts):
        turns = [{"role": ["user", "assistant"][i % 2], "content": text} for i, text in enumerate(texts)]
        blocks = [{"type": "text", "text": system}]
        return text_of(client.messages.create(model=MODEL, max_tokens=300, system=blocks, messages=turns))
    return say(first, say(first), second)
""",
        ),
        ("assistant-turn-lost", ('messages.append({"role": "assistant", "content": reply.content})', "pass")),
        ("assistant-turn-lost", ('"assistant", "content": reply.content', '"user", "content": text_of(reply)')),
        ("system-lost", ("system=system", "system=system if question == first else ''")),
        ("system-in-messages", ("messages = []", "messages = [{'role': 'system', 'content': system}]")),
        ("request-count", ("(first, second):", "(first + second,):")),
        ("no-request", "def follow_up(*args): return 'It was 1234.'  # hard-coded"),
        (
            "no-request",
            """
def ask(messages, **options):  # pasted from the lesson
    return client.messages.create(model=MODEL, max_tokens=1024, messages=messages, **options)
def follow_up(client, system, first, second):
    return text_of(ask([{"role": "user", "content": second}], system=system))
""",
        ),
    ],
    "00.3": [
        (
            "passed",
            """
def mend_request(rules, chat_log):
    roles = {"customer": "user", "shop": "assistant"}
    turns = [{"role": roles[x["author"]], "content": [{"type": "text", "text": x["time"] + " " + x["text"]}]}
             for x in chat_log]
    return dict(model=MODEL, max_tokens=99, system=[{"type": "text", "text": rules}], messages=turns)
""",
        ),
        ("system-in-messages", ("messages = []", "messages = [{'role': 'system', 'content': rules}]")),
        ("rules-as-message", ("messages = []", "messages = [{'role': 'user', 'content': rules}]")),
        ("rules-lost", ('"system": rules, ', "")),
        ("extra-field", ('line["text"]}', 'line["text"], "time": line["time"]}')),
        ("line-lost", ("in chat_log:", "in chat_log[-1:]:")),
        (
            "rules-lost",
            """
def mend_request(rules, chat_log):  # hard-coded, and pasted from the lesson
    return {"model": MODEL, "max_tokens": 1024, "messages": [{"role": "user", "content": "What is my order number?"}]}
""",
        ),
    ],
}
