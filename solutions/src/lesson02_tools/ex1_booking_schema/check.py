"""The check of `booking_schema`."""

import re

from course_lib.checks.bench import Bench, Case
from course_lib.checks.session import Session
from course_lib.language import patterns, tr
from course_lib.models import model_id
from course_lib.scenarios.reading import mentions, sentences, words
from course_lib.simulator import schema
from course_lib.simulator.wire import MESSAGES, Json
from course_lib.transcript import call_text, plain

from .prose import is_prose

_WORDS = patterns(__name__)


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
    text = re.sub(f"book_call|{_WORDS.ticket}", "it", text, flags=re.I)
    said = [each for each in sentences(text) if not mentions(each, _WORDS.denies)]
    in_form = sum(len(words(each)) > 2 for each in said) > 2
    keywords = (_WORDS.phone, _WORDS.when, _WORDS.returns)
    heap = not in_form and not is_prose(text, "|".join(keywords), _WORDS.nouns)
    returning = [each for each in said if _tells_the_result(each, last=in_form and each is said[-1])]
    points = {
        tr("that it arranges a call or a talk"): mentions(text, _WORDS.phone)
        and any(_tells_the_job(each) for each in said if each not in returning or mentions(each, _WORDS.phone)),
        tr("when to use it (“Use it when the customer…”)"): any(
            mentions(each, _WORDS.when) and mentions(each, _WORDS.person) for each in said
        ),
        tr("what it returns (“Returns the number of…”)"): bool(returning),
    }
    missing = [point for point, made in points.items() if not made]
    if missing and not (heap and all(mentions(text, stems) for stems in keywords)):
        bench.fail(
            "vague-description",
            tr("I could not find in the description: {missing}. Say it in plain words.", missing="; ".join(missing)),
        )
    if heap:
        bench.fail(
            "keyword-heap",
            tr("The description reads as a list of keywords. Write whole sentences, as you would to a new colleague."),
        )


def _tells_the_job(sentence: str) -> bool:
    opening = re.split(rf"\b{_WORDS.condition}", sentence, flags=re.I)[0]
    return mentions(sentence, _WORDS.arranges) or (mentions(opening, _WORDS.phone) and mentions(opening, _WORDS.person))


def _tells_the_result(sentence: str, last: bool) -> bool:
    """The third sentence needs no particular verb. Elsewhere, a verb inside a condition says nothing of the result."""
    stated = re.sub(rf"\b{_WORDS.condition}.*?(?=[,;:(—]|\b{_WORDS.joint}\b|$)", "", sentence, flags=re.I)
    if last:
        return mentions(sentence, _WORDS.number)
    return mentions(stated, _WORDS.number) and mentions(stated, _WORDS.returns)


CASES: list[Case] = [booking_schema]
