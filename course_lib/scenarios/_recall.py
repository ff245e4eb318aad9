"""Answering from what the request holds: earlier messages, the system prompt, or a text read page by page."""

import re

from ..simulator.context import Context, Reply
from ._reading import call_to, mentions, outcome, properties, quoted, sentences, stems_of, went_wrong

_NEXT = re.compile(r"\n?[^\w\n]*next_offset\W{1,3}(\d+)\W*$")
_QUESTION = r"^(what|which|who|when|where|how|why|tell|remind|find|как|что|кто|когда|где|сколько|скажи|напомни|найди)"
_MINE = r"(my|our|i|мо[йяеёию]|моего|наш\w*|меня|мне|я)\b"
_REQUEST = r"(please|write|make|give|help|can|could|want|need|would|напиши|сделай|дай|помоги|хочу|нуж\w+|можешь)\b"


def respond(context: Context) -> Reply | None:
    say = context.say
    questions = [line for line in sentences(context.task) if _asks(line)]
    if not questions:
        told = mentions(context.task, _MINE + "|remember|запомни") and not mentions(context.task, _REQUEST)
        return Reply(say("Noted.", "Принято.")) if told and not context.tools else None
    known = "\n".join([context.system, *context.texts("user")])
    pager = next((t for t in context.tools.values() if "offset" in properties(t.get("input_schema"))), None)
    offset, document = 0, ""
    while not (found := _answer(questions[-1], f"{known}\n{document}", loosely=not pager)) and pager:
        call = call_to(pager, offset)
        if not (page := outcome(context, call)):
            further = say("It may be further on.", "Возможно, это написано дальше.")
            return Reply(calls=[call], thought=further if offset else say("I will look it up.", "Поищу в тексте."))
        more = _NEXT.search(page.result)
        if went_wrong(page):
            return Reply(say("I could not read on: ", "Дальше прочитать не удалось: ") + quoted(page.result))
        document += page.result[: more.start()] if more else page.result
        if not more or int(more[1]) <= offset:
            found = _answer(questions[-1], document)
            break
        offset = int(more[1])
    if found:
        thought = say("The answer is in this request.", "Ответ есть в этом же запросе.")
        return Reply(say(f'Here is what I have: "{found}"', f"Вот что у меня есть: «{found}»"), thought=thought)
    if pager:
        return Reply(say("It is not in the part that I could read.", "В том, что удалось прочитать, этого нет."))
    if mentions(questions[-1], _MINE + "|remind|напомни") and not mentions(
        questions[-1], r"(how|should|can|как|почему)\b(?! меня)"
    ):
        return Reply(say("I don't know: I see nothing about that here.", "Не знаю: ничего об этом здесь не вижу."))
    return None


def _asks(sentence: str) -> bool:
    return sentence.endswith("?") or re.match(_QUESTION + r"\w{0,2}\b", sentence, re.I) is not None


def _answer(question: str, text: str, *, loosely: bool = False) -> str | None:
    """The latest statement that shares most of the question's words. The end of a cut page is no statement."""
    wanted = stems_of(question)
    lines = sentences(text)
    if lines and not text.endswith("\n") and lines[-1][-1] not in ".!":
        lines.pop()
    shared = {line: len(wanted & stems_of(line)) for line in reversed(lines) if not _asks(line)}
    best = max(shared, key=shared.__getitem__, default=None)
    return quoted(best) if best and shared[best] and shared[best] * 2 + loosely > len(wanted) else None
