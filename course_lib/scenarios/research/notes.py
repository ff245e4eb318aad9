"""What the simulated researchers write to each other, and how they read it: briefs and findings."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ...simulator.context import Context
from ..reading import mentions, sentences
from .topics import FIELDS, NAMES, WORDS, topics_in

ID = re.compile(r"\bP\d+\b")

_LINE = re.compile(r"\[(P\d+)\] (.+?) \(n=(\d+)(?:; [^:]+: ([^)]+))?\)")
_PAPER = re.compile(rf"^(P\d+) \|.*\n{WORDS.finding}: (.+)\n.+: (\d+)\n.+: (.+)\n", re.M)
_NOT_MINE = re.compile(rf"\b{WORDS.not_mine}", re.I)
_SCOPE = re.compile(rf"\b{WORDS.scope}(?::|{WORDS.copula}) ([^.;\n]+)", re.I)
_SUBJECT = re.compile(rf"\b{WORDS.ai_in}(\w+)", re.I)
_COUNT = re.compile(rf"\d+ ?(?:{WORDS.up_to}|-|–) ?(\d+)|\b(\d+) {WORDS.results}", re.I)


@dataclass(frozen=True)
class Finding:
    id: str
    finding: str
    n: int
    open_question: str = ""

    def line(self, context: Context) -> str:
        left_open = f"; {context.say('open')}: {self.open_question}" if self.open_question else ""
        return f"[{self.id}] {self.finding} (n={self.n}{left_open})"


def parsed(text: str) -> Any:
    """The JSON that the text is, or None."""
    try:
        return json.loads(text)
    except ValueError:
        return None


def findings_in(value: Any) -> dict[str, Finding]:
    """By id, from a paper, from lines of notes, or from JSON that holds either or has them as objects."""
    if isinstance(value, str):
        if isinstance(data := parsed(value), dict | list):
            return findings_in(data)
        found = _LINE.findall(value) + _PAPER.findall(value)
        return {number: Finding(number, text, int(n), left.strip("-")) for number, text, n, left in found}
    if isinstance(value, dict) and isinstance(value.get("id"), str) and isinstance(value.get("n"), int):
        return {value["id"]: Finding(value["id"], str(value.get("finding")), value["n"], str(value.get("open", "")))}
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return {number: each for part in parts for number, each in findings_in(part).items()}


@dataclass(frozen=True)
class Brief:
    """As much as a reader with no other context can tell from one."""

    scope: str
    about_ai: bool
    skipped: frozenset[str]  # topics and ids
    most: int
    as_json: bool

    @classmethod
    def of(cls, text: str, context: Context) -> "Brief":
        mine, not_mine = "", ""
        for sentence in sentences(text):
            cut = found.start() if (found := _NOT_MINE.search(sentence)) else len(sentence)
            if found and not (topics_in(sentence[cut:]) or ID.search(sentence[cut:])):
                cut = 0  # "Film is left to others."
            mine, not_mine = f"{mine}{sentence[:cut]}\n", f"{not_mine} {sentence[cut:]}"
        scope = named[1] if (named := _SCOPE.search(mine)) else " ".join(_subjects(mine, context))
        count = _COUNT.search(text)
        skipped = (topics_in(not_mine).keys() - topics_in(scope).keys()) | set(ID.findall(not_mine))
        most = int(count[1] or count[2]) if count else 3
        return cls(scope.strip(), "ai" in topics_in(mine), frozenset(skipped), most, mentions(text, "json"))


def _subjects(text: str, context: Context) -> list[str]:
    known = [topic for topic in topics_in(text) if topic != "ai"]
    narrow = [topic for topic in known if topic != "creative"] or known
    return [context.say(NAMES[topic]) for topic in narrow] or _SUBJECT.findall(text)[:1]


def is_survey(context: Context) -> bool:
    return mentions(_request(context), WORDS.survey) and not _SCOPE.search(context.task)


def parts_of(context: Context) -> list[str]:
    """The fields that the task lists or names. A task that names none gets the usual three."""
    if listed := _request(context).partition(":")[2].strip(" .?!"):
        return list(dict.fromkeys(filter(None, re.split(rf", (?:{WORDS.joined} )?| {WORDS.joined} ", listed))))
    named = [each for each in _subjects(_request(context), context) if "creative" not in topics_in(each)]
    return named or [context.say(NAMES[field]) for field in FIELDS]


def _request(context: Context) -> str:
    return "".join(sentences(context.task)[:1])


def lead_in(findings: Iterable[Finding], covered: Collection[str]) -> str | None:
    """The question that most papers leave open, if at least two do."""
    asked = Counter(each.open_question for each in findings if each.open_question not in ("", *covered))
    return next((question for question, times in asked.most_common(1) if times > 1), None)


def write_up(context: Context, parts: Mapping[str, Iterable[Finding]], weak: Collection[str] = ()) -> str:
    doubt = context.say(", small sample")
    lines = []
    for part, findings in parts.items():
        said = [f"{each.finding} [{each.id}{doubt * (each.id in weak)}]" for each in findings]
        text = " ".join(said) or context.say("There are no papers on this.")
        lines.append(f"{part.capitalize()} ({len(said)}): {text}")
    return "\n".join(lines)
