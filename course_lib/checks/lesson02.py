"""Checks for lesson 02, Tools."""

import re
from typing import Any

from ..language import tr
from ..models import model_id
from ..scenarios._reading import mentions
from ..simulator import schema
from ..simulator.blocks import of_type, text_in
from ..simulator.wire import MESSAGES, Json
from ..transcript import call_text, plain
from .bench import Bench, Case, shown
from .prose import is_prose
from .session import Session, reply_with

_PHONE = (
    r"call|phon|teleph|ring|dial|speak|talk|voice|conversation|"
    r"(пере|по|со)?звон|телефон|поговор|разговор|голос|бесед|связ[аь]"
)
_WHEN = (
    r"when|if\b|only|use[d ]|who\b|after|once\b|in case|request|should|want|ask|need|prefer|pick|choose|meant|intended|"
    r"когда|если|только|использ|примен|котор|случа|прос[иья]|запрос|после|для (клиент|тех)|желан|хо[чт]|требу|нуж|бери"
)
_RETURNS = (
    r"return|g[ie]ves?\b|gets?\b|respon|answers? with|repl(y|ies)|result|output|yield|produc|provid|receiv|back\b|"
    r"возвра|верн[её]т|в ответ|отда[её]т|выда[её]т|результат|получ|отвеча|на выходе|сообщает (е[её]|его)"
)
_NOUNS = "book|schedul|confirm|customer|person|number|назнач|брон|запис|клиент|человек|номер"


def booking_schema(bench: Bench) -> None:
    bench.given = "booking_schema()"
    tool = bench.call()
    bench.require_keys(tool, "name", "description", "input_schema")
    if tool["name"] != "book_call":
        bench.fail("wrong-name", tr("The tool's name must be book_call."))
    request = {"model": model_id(), "max_tokens": 9, "tools": [tool], "messages": [{"role": "user", "content": "Hi"}]}
    Session(bench).answer(MESSAGES, plain(request), {})
    bench.sent = []
    _judge_arguments(bench, plain(tool["input_schema"]))
    _judge_description(bench, tool.get("description") or "")


def _judge_arguments(bench: Bench, shape: Json) -> None:
    if unknown := schema.unknown_types(shape, shape):
        bench.fail(
            "python-type",
            tr(
                "JSON Schema has no type {unknown!r}. It has string, integer, number, boolean, array and object.",
                unknown=unknown[0],
            ),
        )
    usual = {"ticket_id": 103, "slot": "morning", "topics": ["parcel", "refund"]}
    names = [*usual, "note"]
    if sorted(shape.get("properties") or {}) != sorted(names):
        bench.fail("wrong-fields", tr("`properties` must hold exactly {names}.", names=names))
    if not isinstance(shape["properties"]["topics"].get("items", {}), dict):
        bench.fail("items-not-a-schema", tr("`items` must itself be a schema: a dict with a `type`."))
    if "note" in (shape.get("required") or []):
        bench.fail(
            "optional-required",
            tr("`note` is required, so a model with nothing to note will have to make something up."),
        )
    for good in (usual, usual | {"slot": "afternoon", "note": "Ring twice."}, usual | {"slot": "evening"}):
        if not schema.fits(good, shape):
            text = call_text("book_call", good)
            bench.fail("too-strict", tr("Your schema forbids a good call: {text}", text=text))
    for code, bad in [
        ("no-enum", usual | {"slot": "night"}),
        ("loose-array", usual | {"topics": "parcel"}),
        ("loose-array", usual | {"topics": [7]}),
        ("loose-type", usual | {"ticket_id": "103"}),
        ("loose-type", usual | {"ticket_id": 1.5}),
        ("loose-type", usual | {"note": 7}),
        *(("not-required", {key: usual[key] for key in usual if key != absent}) for absent in usual),
    ]:
        if schema.fits(bad, shape):
            text = call_text("book_call", bad)
            bench.fail(code, tr("Your schema allows a bad call: {text}", text=text))


def _judge_description(bench: Bench, text: str) -> None:
    points = {
        tr("that it arranges a call or a talk"): _PHONE,
        tr("when to use it (“Use it when…”)"): _WHEN,
        tr("what it returns (“Returns…”)"): _RETURNS,
    }
    if missing := [point for point, stems in points.items() if not mentions(text.replace("book_call", ""), stems)]:
        bench.fail(
            "vague-description",
            tr("I could not find in the description: {missing}. Say it in plain words.", missing="; ".join(missing)),
        )
    if not is_prose(text, "|".join(points.values()), _NOUNS):
        bench.fail(
            "keyword-heap",
            tr("The description reads as a list of keywords. Write whole sentences, as you would to a new colleague."),
        )


def read_page(bench: Bench) -> None:
    for length, size in ((250, 100), (200, 100), (30, 80), (131, 13)):
        text = "".join(bench.random.choice("abcdefgh \n") for _ in range(length))
        for offset in (*range(0, length, size), 7):
            bench.given = f"read_page(text, {offset}, {size}), len(text) == {length}"
            _judge_page(bench, bench.call(text, offset, size), text, offset, size)


def _judge_page(bench: Bench, page: Any, text: str, offset: int, size: int) -> None:
    if not isinstance(page, str):
        bench.fail("wrong-result", tr("A page is a string, unlike {page}.", page=shown(page)))
    marker, end = re.search(r"\n?next_offset=(-?\d+)\s*$", page), offset + size
    body = page[: marker.start()] if marker else page
    if marker and end >= len(text):
        bench.fail(
            "offset-after-end", tr("This page reaches the end of the text, yet it sends the model on to another.")
        )
    if not marker and end < len(text):
        bench.fail(
            "no-next-offset",
            tr(
                "The text goes on, but the page does not end with the line next_offset={end}. "
                "The model can't read further.",
                end=end,
            ),
        )
    if marker and int(marker[1]) != end:
        bench.fail(
            "wrong-next-offset",
            tr(
                "This page ends before character {end}, and you point to {marker}. Text would be skipped or repeated.",
                end=end,
                marker=marker[1],
            ),
        )
    if body != text[offset:end]:
        bench.fail(
            "wrong-slice",
            tr(
                "The page must be characters {offset} to {end}, unchanged. Yours has {count}: {body}",
                offset=offset,
                end=min(end, len(text)) - 1,
                count=len(body),
                body=shown(body),
            ),
        )


def read_page_out_of_range(bench: Bench) -> None:
    length = bench.random.randrange(120, 190)
    for offset in (length + 500, -5):
        bench.given = f"read_page(text, {offset}, 50), len(text) == {length}"
        try:
            outcome: Any = bench.function("x" * length, offset, 50)
            if isinstance(outcome, Exception):
                bench.fail("error-returned", tr("You return the exception. Raise it."))
        except Exception as error:
            outcome = error
        if not isinstance(outcome, ValueError) or not re.search(f"{length}|{length - 1}", str(outcome)):
            bench.fail(
                "bad-offset-unexplained",
                tr(
                    "Expected a ValueError that gives the text's length, so that the model can correct itself. "
                    "Got {outcome}.",
                    outcome=shown(outcome),
                ),
            )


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
    blocks = [{"type": "tool_use", "id": f"toolu_{i}", "name": n, "input": a} for i, (n, a) in enumerate(asked)]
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


CASES: dict[str, list[Case]] = {
    "02.1": [booking_schema],
    "02.3": [read_page, read_page_out_of_range],
    "02.2": [answer_calls],
}
