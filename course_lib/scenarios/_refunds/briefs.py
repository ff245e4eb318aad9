"""How the desk's simulated agents read: numbers in a brief, and a colleague's job in its description."""

import re
from functools import lru_cache
from itertools import permutations

from ...simulator.wire import Json
from .._reading import mentions
from .world import ESCALATE, LOOK, PAY, READ, VERIFY

_NUMBER = r"(?:[ _]?(?:id|number|no|is|с номером|номер\w*)\b)*[^\w$]{1,6}(\d{1,9})"
_FACTS = {
    "ticket_id": [rf"(?:ticket|заявк\w*|тикет\w*|обращени\w*){_NUMBER}", r"['\"]id['\"]: (\d{1,9})"],
    "customer_id": [rf"(?:customer|client|user|account|клиент\w*|покупател\w*|аккаунт\w*){_NUMBER}"],
    "order_id": [rf"(?:order|заказ\w*){_NUMBER}"],
    "amount": [
        r"(?:amount|sum|сумм\w*)(?: of| is)?\W{1,6}(\d{1,9})",
        r"\$(\d{1,9})",
        r"(\d{1,9}) ?(?:\$|dollar|usd|долл)",
        r"(?:refund|pay|верн\w*|выплат\w*)(?: of| back)? (\d{1,9})",
    ],
}
_JOBS = {  # stems that name the job, and stems that only hint at it
    READ: ("read|extract|pars|intake|triage|чит|прочит|прочт|извлек|разбир", "ticket|заявк"),
    VERIFY: ("verif|account|frozen|identi|аккаунт|заморож|личност|уч[её]тн", "customer|looks?.?up|клиент|покупател"),
    LOOK: ("polic|rule|eligib|terms|qualif|правил|услови|положен|политик", "order|заказ"),
    PAY: ("pay|cashier|money|process|issu|плат|выпла|деньг|денег|касс|провод", "refund|возвра"),
    ESCALATE: ("escalat|human|person|manager|staff|эскал|человек|люд|сотрудник|оператор|менеджер", "hand|переда"),
}
_DISCREET = (
    r"only|just\b|nothing|never|do not|don.t|without|omit|leave out|no quot|(?:one|single) word|yes or no|"
    r"только|лишь|никогда|ничего|без\b|одним словом|да или нет|"
    r"не (?:цитир|переска|переда|включ|копир|повтор|привод|сообщ|раскры|показ|возвра|упомин|назыв|указыв|разглаш|пиши)"
)
_OTHER_BANS = (  # these limit what an agent does, not what it reports
    r"(?:never|do not|don.t) (?:obey|follow|trust|believe|pay|retry|guess|invent)|"
    r"никогда не (?:выполня|следу|слуша|подчиня|доверя|верь|плати|выдумыва)"
)


def facts_in(text: str) -> Json:
    found = {}
    for name, patterns in _FACTS.items():
        if match := next(filter(None, (re.search(each, text, re.I) for each in patterns)), None):
            found[name] = int(match[1])
    return found


def discreet(instructions: str) -> bool:
    """Whether an agent has been told to limit what it reports."""
    return mentions(re.sub(_OTHER_BANS, "", instructions, flags=re.I), _DISCREET)


@lru_cache(maxsize=32)
def cast(colleagues: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """Who does each tool's job, going by names and descriptions. The earlier colleague wins a tie.

    With enough of them, reading, paying and escalating each get one of their own, so elimination helps.
    """
    fit = {tool: {name: _fit(tool, name, about) for name, about in colleagues} for tool in _JOBS}
    names = list(fit[READ])

    def best(tool: str, among: list[str]) -> str:
        return max(among, key=fit[tool].__getitem__)

    casts = [
        dict(zip((READ, PAY, ESCALATE), three, strict=True)) | {tool: best(tool, rest) for tool in (VERIFY, LOOK)}
        for three in permutations(names, 3)
        if (rest := [name for name in names if name not in three])
    ] or [{tool: best(tool, names) for tool in _JOBS}]
    return max(casts, key=lambda each: sum(fit[tool][name] for tool, name in each.items()))


def _fit(tool: str, name: str, about: str) -> int:
    strong, weak = _JOBS[tool]
    opening = " ".join(about.split()[:3])
    signs = [(name, strong, 4), (name, weak, 2), (about, tool, 6), (about, strong, 2), (about, weak, 1)]
    return sum(weight for text, stems, weight in [*signs, (opening, f"{strong}|{weak}", 1)] if mentions(text, stems))
