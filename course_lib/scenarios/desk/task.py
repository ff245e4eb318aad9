"""What a message asks of the support desk, and what a text says about tickets."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ...language import patterns
from ..reading import GLUE, mentions, words

WORDS = patterns(__package__)
_RECORD = re.compile(rf"{WORDS.title} (\d+): (.*)\n{WORDS.status}: (.*)(?:\n{WORDS.fix}: (.*))?")
_SUBJECT = re.compile(rf'{WORDS.ticket}\w* ["«“]([^"»”]+)["»”]', re.I)  # the ticket "Screen blank"
_DUPLICATE = re.compile(rf"{WORDS.duplicate_of}\D{{0,10}}(\d+)", re.I)
_RANGE = re.compile(rf"(\d{{1,9}})\s*(?:{WORDS.through}|[-–—…]|\.\.)\s*(\d{{1,9}})")
_CLOCK = re.compile(r"\b\d\d?(?::\d\d){1,2}\b")  # 10:20 names no ticket
_MOST_TICKETS = 200
# What is ruled out, up to the end of its clause. A comma between numbers does not end one.
_NOT = re.compile(rf"\b{WORDS.ruled_out}\s(?:(?!\b{WORDS.but}\b)[^.,;?\n]|, ?(?=\d))*", re.I)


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
    whole = re.sub(rf"(?<=\d){WORDS.ordinal}\b", "", _RECORD.sub("", message))  # 201st
    whole = _CLOCK.sub("", whole)
    ask, ruled_out = _NOT.sub("", whole), _numbers(" ".join(_NOT.findall(whole)))
    pasted = list(records_in(message))
    numbers = [number for number in _numbers(ask) or pasted if number not in ruled_out]
    about_tickets = mentions(whole, WORDS.ticket) or pasted or (numbers and has_desk_tools)
    close, reply, asks = mentions(ask, WORDS.close), mentions(ask, WORDS.reply), mentions(ask, WORDS.ask) or "?" in ask
    if not about_tickets or mentions(ask, WORDS.beyond) or not (close or reply or asks or mentions(ask, WORDS.search)):
        return None
    if not numbers and not (has_desk_tools and mentions(ask, WORDS.search)):
        return None
    duplicates = mentions(ask, WORDS.duplicate)
    known = "|".join([WORDS.ticket, WORDS.ask, WORDS.search, WORDS.close, r"\d"])
    topic = " ".join(word for word in words(ask) if not GLUE.fullmatch(word) and not mentions(word, known))
    return Task(
        numbers,
        subject[1] if (subject := _SUBJECT.search(whole)) else topic,
        close,
        reply,
        only_duplicates=close and duplicates,
        wants_facts=asks or reply or duplicates or not close,
        wants_original=duplicates and mentions(ask, WORDS.number) and not (close or reply),
    )


def _numbers(ask: str) -> list[int]:
    def spelled(found: re.Match[str]) -> str:
        first, last = int(found[1]), int(found[2])
        return " ".join(map(str, range(first, last + 1))) if 0 < last - first < _MOST_TICKETS else found[0]

    counts = f"(?! {WORDS.length})"
    found = re.findall(rf"(?<![\w.])\d{{1,9}}(?!\w|\.\d){counts}", _RANGE.sub(spelled, ask))
    return list(dict.fromkeys(map(int, found)))[:_MOST_TICKETS]
