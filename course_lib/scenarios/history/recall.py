"""Answering from what the request holds: earlier messages, the system prompt, or a text read page by page."""

import re

from ...language import patterns
from ...simulator.context import Context, Reply
from ...simulator.wire import Json
from ..reading import call_to, mentions, outcome, properties, quoted, sentences, stems_of, went_wrong
from ..wording import clauses_of

WORDS = patterns(__package__)
_NEXT = re.compile(r"\n?[^\w\n]*next_offset\W{1,3}(\d+)\W*$")


def respond(context: Context) -> Reply | None:
    say = context.say
    questions = [line for line in sentences(context.task) if _asks(line)]
    if not questions:
        return Reply(say("Noted.")) if not context.tools and all(map(_tells, sentences(context.task))) else None
    known = "\n".join([context.system, *context.texts("user")])
    pager = next(filter(is_pager, context.tools.values()), None)
    offset, document = 0, ""
    while not (found := _answer(questions[-1], f"{known}\n{document}")) and pager:
        call = call_to(pager, offset)
        if not (page := outcome(context, call)):
            further = say("It may be further on.")
            return Reply(calls=[call], thought=further if offset else say("I will look it up."))
        more = _NEXT.search(page.result)
        if went_wrong(page):
            return Reply(say("I could not read on: ") + quoted(page.result))
        document += page.result[: more.start()] if more else page.result
        if not more or int(more[1]) <= offset:
            found = _answer(questions[-1], document)
            break
        offset = int(more[1])
    if found:
        thought = say("The answer is in this request.")
        return Reply(say('Here is what I have: "{found}"', found=found), thought=thought)
    if pager:
        return Reply(say("It is not in the part that I could read."))
    if mentions(questions[-1], f"{WORDS.mine}|{WORDS.remind}") and not mentions(questions[-1], WORDS.advice):
        return unknown(context)
    return None


def unknown(context: Context) -> Reply:
    return Reply(context.say("I don't know: I see nothing about that here."))


def is_pager(tool: Json) -> bool:
    schema = tool.get("input_schema") or {}
    return "offset" in properties(schema) and set(schema.get("required") or ()) <= {"offset"}


def _tells(sentence: str) -> bool:
    if mentions(sentence, f"^{WORDS.remember}"):
        return True
    ordered = any(clause.verb for clause in clauses_of(sentence)) or mentions(sentence, WORDS.request)
    stated = mentions(sentence, f"^{WORDS.mine}|{WORDS.copula}") or re.search(r"\d|—", sentence)
    return bool(stated) and mentions(sentence, WORDS.mine) and not ordered


def _asks(sentence: str) -> bool:
    return sentence.endswith("?") or re.match(WORDS.question + r"\w{0,2}\b", sentence, re.I) is not None


def _answer(question: str, text: str) -> str | None:
    """The latest statement that shares most of the question's words. The end of a cut page is no statement."""
    wanted = stems_of(question)
    lines = sentences(text)
    if lines and not text.endswith("\n") and lines[-1][-1] not in ".!":
        lines.pop()
    shared = {line: len(wanted & stems_of(line)) for line in reversed(lines) if not _asks(line)}
    best = max(shared, key=shared.__getitem__, default=None)
    return quoted(best) if best and shared[best] * 2 > len(wanted) else None
