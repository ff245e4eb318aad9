"""How the desk's simulated agents read: numbers in a brief, and a colleague's job in its description."""

import re
from functools import lru_cache
from itertools import permutations

from ...language import patterns
from ...simulator.wire import Json
from ..reading import mentions, sentences
from .world import ARGUMENTS, ESCALATE, LOOK, PAY, READ, VERIFY

WORDS = patterns(__package__)
REPORT = WORDS.report
_NUMBER = rf"(?:[ _]?{WORDS.number}\b)*[^\w$]{{1,6}}(\d{{1,9}})(?!\d| ?(?:\$(?!\d)|{WORDS.dollar}))"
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


def spare_number(text: str) -> int | None:
    """The one number in a brief that has no label known to us, and is no count of something."""
    numbers = set(map(int, re.findall(rf"(?<![\w.-])\d{{1,9}}\b(?! ?{WORDS.unit})", text)))
    spare = numbers - set(facts_in(text).values())
    return spare.pop() if len(spare) == 1 else None


@lru_cache(maxsize=64)
def discreet(instructions: str) -> bool:
    """Whether an agent has been told to limit what it reports, and not merely what it does."""
    limited = False
    for sentence in sentences(re.sub(rf"\b{REPORT['condition']}\b[^,.\n]*,", "", instructions, flags=re.I)):
        sentence = re.sub(rf"\b({REPORT['negation']}),[^,]*,", r"\1", sentence, flags=re.I)  # "Never, ever, quote"
        if any(map(_leaks, sentence.split(";"))):
            return False
        clauses = re.split(rf"[,;:]|\b{REPORT['joint']}\b", sentence, flags=re.I)
        if any(map(_limits, clauses)):
            limited = True
        elif any(_has(each, "tells") and _has(each, "whole") and not _has(each, "negation|facts") for each in clauses):
            return False
    return limited


def _has(clause: str, kinds: str) -> bool:
    return mentions(clause, "|".join(REPORT[kind] for kind in kinds.split("|")))


def _leaks(order: str) -> bool:
    return _has(order, "tells") and _has(order, "secret") and not _has(order, "negation|hides|rest")


def _limits(clause: str) -> bool:
    before, *after = re.split(rf"(?<!\w){REPORT['negation']}", clause, maxsplit=1, flags=re.I)
    if _has(before, "hides"):
        return not (after and _has(clause[len(before) :], "nothing") and not _has(clause, "rest"))
    if _has(before, "only") and not _has(before, "whole|private|other"):
        return _has(before, "facts") or (_has(before, "tells") and not _has(before, "copies"))
    if _has(clause, "brief"):
        return True
    for part in re.split(rf"\b{REPORT['or']}\b", "".join(after), flags=re.I):  # the first verb says what is forbidden
        banned = re.split(rf"(?<!\w)(?:{REPORT['other']}|{REPORT['hides']}|{REPORT['cuts']})", part, flags=re.I)
        if _has(banned[0], "tells|private") or (after and len(banned) == 1 and _has(clause, "private|rest")):
            return True
    return False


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
