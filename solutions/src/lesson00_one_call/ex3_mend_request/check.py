"""The check of `mend_request`."""

import copy

from course_lib.checks.bench import Bench, Case
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.simulator.blocks import merged, text_in
from course_lib.simulator.wire import MESSAGES, Json


def mend_request(bench: Bench) -> None:
    for authors in (["customer", "shop", "customer"], ["customer", "customer", "shop", "shop", "customer"]):
        rules = tr("Be brief. Rule ") + str(bench.random.randrange(100))
        log = [
            {"time": f"10:0{i}", "author": author, "text": f"{tr('Line')} {bench.random.randrange(100, 999)}."}
            for i, author in enumerate(authors)
        ]
        bench.given = tr("A chat log with the authors ") + ", ".join(authors) + "."
        _judge_request(bench, bench.call(rules, copy.deepcopy(log)), rules, log)


def _judge_request(bench: Bench, request: Json, rules: str, log: list[Json]) -> None:
    bench.require_keys(request, "model", "max_tokens", "messages")
    Session(bench).answer(MESSAGES, request, {})
    turns = merged(request["messages"])
    if any(rules in text_in(turn["content"]) for turn in turns):
        bench.fail(
            "rules-as-message",
            tr("The 400 is gone, but the rules now pass for a line of the chat. They are the system prompt."),
        )
    if rules not in text_in(request.get("system")):
        bench.fail("rules-lost", tr("The 400 is gone, and so are the rules."))
    for line in log:
        role = "user" if line["author"] == "customer" else "assistant"
        if not any(turn["role"] == role and line["text"] in text_in(turn["content"]) for turn in turns):
            bench.fail(
                "line-lost",
                tr("{text!r} should be in a message with the role `{role}`, and is not.", text=line["text"], role=role),
            )


CASES: list[Case] = [mend_request]
