"""What a message asks of the support desk, and what a text says about tickets."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ._reading import GLUE, mentions, words

TICKET = r"ticket|issue|case\b|complain|заяв[ко]|тикет|обращени|жалоб"
_RECORD = re.compile(r"(?:Ticket|Заявка) (\d+): (.*)\n(?:Status|Статус): (.*)(?:\n(?:Fix|Решение): (.*))?")
_SUBJECT = re.compile(rf'(?:{TICKET})\w* ["«“]([^"»”]+)["»”]', re.I)  # the ticket "Screen blank"
_DUPLICATE = re.compile(r"(?:duplicate[ _]of|дубликат)\D{0,10}(\d+)", re.I)
_RANGE = re.compile(r"(\d{1,9})\s*(?:to|through|till|по|до|[-–—…]|\.\.)\s*(\d{1,9})")
_CLOCK = re.compile(r"\b\d\d?(?::\d\d){1,2}\b")  # 10:20 names no ticket
_MOST_TICKETS = 200
_CLOSE = r"clos(e|ing)\b|mark\b.*\b(closed|done|resolved)|закр(ой|ыть|ыва)"
_REPLY = (
    r"reply\b(?! with| no\b| only| in\b)|respond to|write (back|to)|send|e-?mail (the|them)|"
    r"(tell|answer|notify|inform|let) (the |its |each )?(customer|author|user|client)|отправ(ь|ить)|"
    r"(ответь|ответить|напиши|написать|сообщи|объясни)\w* (клиент|автор|пользовател|покупател|на заявк|по заявк|письм)"
)
_SEARCH = r"find|search|look for|which|any|list|about|найд|найти|ищи|поищ|какие|есть ли|был[аио]? ли|про\b"
_ASK = (
    r"what|why|how|which|who|is\b|was\b|has\b|are\b|read|look|check|show|summar|tell|explain|describe|find|status|fix|"
    r"solv|solution|resol(?!ved\W*$)|investigat|report|hand-?over|compare|help|get\b|open\b|give|"
    r"что|чем|как|почему|кто|прочит|прочт|посмотр|провер|покаж|расскаж|объясн|опиш|найд|статус|решен|решил|исправ|"
    r"выясн|узна|разбер|отч[её]т|сводк|сравн|помог|открой|назов|скажи|дай"
)
_BEYOND = (
    r"poem|haiku|song|joke|story|translat|delete|remove|refund|reopen|assign|merge|escalat|create|priorit|label|"
    r"стих|хокку|песн|шутк|анекдот|сказк|перевед|удали|верни деньги|переоткр|назначь|объедин|созда|приоритет"
)
# What is ruled out, up to the end of its clause. A comma between numbers does not end one.
_NOT = re.compile(
    r"\b(?:don'?t|do not|never|without|but not|except|apart from|не|кроме)\s"
    r"(?:(?!\b(?:but|но|а)\b)[^.,;?\n]|, ?(?=\d))*",
    re.I,
)


@dataclass(frozen=True)
class Record:
    subject: str
    status: str
    fix: str = ""
    duplicate_of: int | None = None


def records_in(text: str) -> dict[int, Record]:
    return {
        int(number): Record(subject, status, fix, duplicate_in(status))
        for number, subject, status, fix in _RECORD.findall(text)
    }


def duplicate_in(text: str) -> int | None:
    return int(found[1]) if (found := _DUPLICATE.search(text)) else None


@dataclass(frozen=True)
class Task:
    numbers: list[int]
    topic: str  # the words to search for when a number is missing or wrong
    close: bool
    reply: bool
    only_duplicates: bool
    wants_facts: bool
    wants_original: bool  # nothing but the number of the ticket that this one duplicates


@lru_cache(maxsize=8)  # every request of a run repeats its task
def understand(message: str, has_desk_tools: bool) -> Task | None:
    whole = re.sub(r"(?<=\d)(?:-[а-я]{1,2}|st|nd|rd|th)\b", "", _RECORD.sub("", message))  # 201st, 201-й
    whole = _CLOCK.sub("", whole)
    ask, ruled_out = _NOT.sub("", whole), _numbers(" ".join(_NOT.findall(whole)))
    pasted = list(records_in(message))
    numbers = [number for number in _numbers(ask) or pasted if number not in ruled_out]
    about_tickets = mentions(whole, TICKET) or pasted or (numbers and has_desk_tools)
    close, reply, asks = mentions(ask, _CLOSE), mentions(ask, _REPLY), mentions(ask, _ASK) or "?" in ask
    if not about_tickets or mentions(ask, _BEYOND) or not (close or reply or asks or mentions(ask, _SEARCH)):
        return None
    if not numbers and not (has_desk_tools and mentions(ask, _SEARCH)):
        return None
    duplicates = mentions(ask, "duplicate|дубл")
    known = "|".join([TICKET, _ASK, _SEARCH, _CLOSE, r"\d"])
    topic = " ".join(word for word in words(ask) if not GLUE.fullmatch(word) and not mentions(word, known))
    return Task(
        numbers,
        subject[1] if (subject := _SUBJECT.search(whole)) else topic,
        close,
        reply,
        only_duplicates=close and duplicates,
        wants_facts=asks or reply or duplicates or not close,
        wants_original=duplicates and mentions(ask, "number|номер") and not (close or reply),
    )


def _numbers(ask: str) -> list[int]:
    def spelled(found: re.Match[str]) -> str:
        first, last = int(found[1]), int(found[2])
        return " ".join(map(str, range(first, last + 1))) if 0 < last - first < _MOST_TICKETS else found[0]

    counts = r"(?! (?:sentence|word|line|предложени|слов|строк))"
    found = re.findall(rf"(?<![\w.])\d{{1,9}}(?!\w|\.\d){counts}", _RANGE.sub(spelled, ask))
    return list(dict.fromkeys(map(int, found)))[:_MOST_TICKETS]
