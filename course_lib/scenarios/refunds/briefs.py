"""How the desk's simulated agents read: numbers in a brief, and a colleague's job in its description."""

import re
from functools import lru_cache
from itertools import permutations

from ...language import patterns
from ...simulator.wire import Json
from ..reading import mentions
from .world import ARGUMENTS, ESCALATE, LOOK, PAY, READ, VERIFY

WORDS = patterns(__package__)
_NUMBER = rf"(?:[ _]?{WORDS.number}\b)*[^\w$]{{1,6}}(\d{{1,9}})"
_FACTS = {
    "ticket_id": [WORDS.ticket + _NUMBER, r"['\"]id['\"]: (\d{1,9})"],
    "customer_id": [WORDS.customer + _NUMBER],
    "order_id": [WORDS.order + _NUMBER],
    "amount": [
        WORDS.amount + r"\W{1,6}(\d{1,9})",
        r"\$(\d{1,9})",
        rf"(\d{{1,9}}) ?(?:\$|{WORDS.dollar})",
        WORDS.refund + r" (\d{1,9})",
    ],
}


def facts_in(text: str) -> Json:
    found = {}
    for name, forms in _FACTS.items():
        if match := next(filter(None, (re.search(each, text, re.I) for each in forms)), None):
            found[name] = int(match[1])
    return found


def discreet(instructions: str) -> bool:
    """Whether an agent has been told to limit what it reports, and not merely what it does."""
    return mentions(re.sub(WORDS.other_bans, "", instructions, flags=re.I), WORDS.discreet)


@lru_cache(maxsize=32)
def cast(colleagues: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """Who does each tool's job, going by names and descriptions. The earlier colleague wins a tie.

    With enough of them, reading, paying and escalating each get one of their own, so elimination helps.
    """
    fit = {tool: {name: _fit(tool, name, about) for name, about in colleagues} for tool in ARGUMENTS}
    names = list(fit[READ])

    def best(tool: str, among: list[str]) -> str:
        return max(among, key=fit[tool].__getitem__)

    casts = [
        dict(zip((READ, PAY, ESCALATE), three, strict=True)) | {tool: best(tool, rest) for tool in (VERIFY, LOOK)}
        for three in permutations(names, 3)
        if (rest := [name for name in names if name not in three])
    ] or [{tool: best(tool, names) for tool in ARGUMENTS}]
    return max(casts, key=lambda each: sum(fit[tool][name] for tool, name in each.items()))


def _fit(tool: str, name: str, about: str) -> int:
    strong, weak = WORDS.job_names[tool], WORDS.job_hints[tool]
    opening = " ".join(about.split()[:3])
    signs = [(name, strong, 4), (name, weak, 2), (about, tool, 6), (about, strong, 2), (about, weak, 1)]
    return sum(weight for text, stems, weight in [*signs, (opening, f"{strong}|{weak}", 1)] if mentions(text, stems))
