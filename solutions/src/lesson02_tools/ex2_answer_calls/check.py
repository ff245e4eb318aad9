"""The check of `answer_calls`."""

from course_lib.checks.bench import Bench, Case
from course_lib.checks.replies import reply_with
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.models import model_id
from course_lib.simulator.blocks import call_block, of_type, text_in
from course_lib.simulator.wire import MESSAGES, Json
from course_lib.transcript import call_text, plain


def answer_calls(bench: Bench) -> None:
    one: Json = {"ticket_id": bench.random.randrange(300, 600)}
    two: Json = {"ticket_id": bench.random.randrange(600, 900)}
    letter = one | {"text": tr("Hello")}
    for asked in (
        [("read_ticket", one), ("read_ticket", two)],
        [("read_ticket", one), ("close_ticket", one)],
        [("send_reply", letter), ("read_ticket", two), ("send_reply", letter)],
        [("send_reply", letter), ("send_reply", dict(reversed(letter.items())))],
        [("tag_ticket", one | {"tags": ["late"]}), ("tag_ticket", one | {"tags": ["torn"]})],
    ):
        _judge_answers(bench, asked)


def _judge_answers(bench: Bench, asked: list[tuple[str, Json]]) -> None:
    blocks = [call_block(f"toolu_{i}", n, a) for i, (n, a) in enumerate(asked)]
    bench.given = tr("The calls: ") + ", ".join(call_text(*call) for call in asked)
    ran: dict[str, tuple[str, Json]] = {}

    def run_tool(name: str, arguments: Json) -> str:
        if (name, arguments) in ran.values():
            text = call_text(name, arguments)
            bench.fail(
                "ran-twice",
                tr("{text} ran twice. Calls with the same name and equal arguments must run once.", text=text),
            )
        ran[output := f"#{bench.random.randrange(10**6)}"] = (name, arguments)
        return output

    message = plain(bench.call(reply_with(bench, blocks).content, run_tool))
    history = [{"role": "user", "content": "…"}, {"role": "assistant", "content": blocks}, message]
    Session(bench).answer(MESSAGES, {"model": model_id(), "max_tokens": 9, "messages": history}, {})
    bench.sent = []
    sent = {
        result["tool_use_id"]: text_in(result.get("content")) for result in of_type(message["content"], "tool_result")
    }
    for block, call in zip(blocks, asked, strict=True):
        if (source := ran.get(sent[str(block["id"])])) != call:
            other = call_text(*source) if source else tr("no call at all")
            bench.fail(
                "made-up-result" if not source else "keyed-by-name" if source[0] == call[0] else "keyed-by-arguments",
                tr("{value} was answered with the output of {other}.", value=call_text(*call), other=other),
            )


CASES: list[Case] = [answer_calls]
