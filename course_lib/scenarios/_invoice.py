"""Reading the total and the due date off an invoice."""

import re
from typing import Any

from ..simulator.context import Context, Reply
from ..simulator.schema import fits
from ._reading import mentions, properties

_TOTAL = r"total|sum|amount|итог|сумм|к оплате"
_DATE = r"date|due|deadline|pay by|дат|срок|оплатить до"
_AMOUNT = re.compile(rf"\b(?:{_TOTAL})[^\d\n.?]{{0,20}}(\d+(?:[ ,]\d{{3}})*)(?:[.,](\d\d?))?", re.I)
_DAY = r"(\d{4}-\d\d-\d\d|\d\d\.\d\d\.\d{4}|\d\d? \w{3,9} \d{4}|[A-Z][a-z]{2,8} \d\d?, \d{4})"


def respond(context: Context) -> Reply | None:
    text = context.task
    amounts = _AMOUNT.findall(text)
    asked = mentions(text, "invoice|receipt|bill\\b|сч[её]т|чек") or mentions(
        " ".join(properties(context.schema)), _TOTAL
    )
    if not asked or not amounts:
        return None
    whole, cents = amounts[-1]
    total = float(re.sub(r"\D", "", whole) + "." + (cents or "0"))
    days = re.findall(rf"(?:due|by|срок|до)\D{{0,15}}?{_DAY}", text, re.I) or re.findall(_DAY, text)
    day = "-".join(reversed(days[0].split("."))) if days else None
    data: dict[str, Any] = {}
    for name, field in properties(context.schema).items():
        if mentions(name, _TOTAL):
            data[name] = next((v for v in (total, round(total)) if v == total and fits(v, field)), f"{total:.2f}")
        elif mentions(name, _DATE):
            data[name] = day
    due = context.say(f", and it is due on {day}", f", оплатить нужно до {day}") if day else ""
    return Reply(
        context.say(f"The invoice comes to {total:.2f}{due}.", f"Счёт выставлен на {total:.2f}{due}."), data=data
    )
