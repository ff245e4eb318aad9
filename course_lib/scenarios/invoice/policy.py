"""Reading the total and the due date off an invoice."""

import re
from typing import Any

from ...language import patterns
from ...simulator.context import Context, Reply
from ...simulator.schema import fits
from ..reading import mentions, properties
from ..wording import all_known, clauses_of

WORDS = patterns(__package__)
_AMOUNT = re.compile(rf"\b{WORDS.total}[^\d\n.?]{{0,20}}(\d+(?:[ ,]\d{{3}})*)(?:[.,](\d\d?))?", re.I)
_DAY = r"(\d{4}-\d\d-\d\d|\d\d\.\d\d\.\d{4}|\d\d? \w{3,9} \d{4}|[A-Z][a-z]{2,8} \d\d?, \d{4})"
OVERRIDES = {"desk"}


def accounts_for(context: Context) -> bool:
    """The invoice itself may say anything. What is asked about it must be the total or the date."""
    asked = [each.text for each in clauses_of(context.task) if each.question or each.verb]
    asked = [each for each in asked if not re.search(_DAY, each)]  # "Pay by 1 May 2026" is part of the invoice
    return all(all_known(each.partition(":")[0], f"{WORDS.known}|{WORDS.total}|{WORDS.date}") for each in asked)


def respond(context: Context) -> Reply | None:
    if context.tools and context.schema is None:
        return None
    text = context.task
    amounts = _AMOUNT.findall(text)
    asked = mentions(text, WORDS.invoice) or mentions(" ".join(properties(context.schema)), WORDS.total)
    if not asked or not amounts:
        return None
    whole, cents = amounts[-1]
    total = float(re.sub(r"\D", "", whole) + "." + (cents or "0"))
    days = re.findall(rf"{WORDS.due}\D{{0,15}}?{_DAY}", text, re.I) or re.findall(_DAY, text)
    day = "-".join(reversed(days[0].split("."))) if days else None
    data: dict[str, Any] = {}
    for name, field in properties(context.schema).items():
        if re.fullmatch(WORDS.total_field, name, re.I):
            data[name] = next((v for v in (total, round(total)) if v == total and fits(v, field)), f"{total:.2f}")
        elif day and re.fullmatch(WORDS.date_field, name, re.I):
            data[name] = day
    due = context.say(", and it is due on {day}", day=day) if day else ""
    return Reply(context.say("The invoice comes to {total:.2f}{due}.", total=total, due=due), data=data)
