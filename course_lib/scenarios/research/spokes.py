"""Stand-ins for a searcher, an analyst and a writer, and for one agent that makes the whole survey alone."""

import json
import re
from dataclasses import dataclass

from ...simulator.context import Call, Context, Reply
from ..reading import call_to, mentions, outcome, sentences, went_wrong
from .notes import ID, Brief, Finding, findings_in, is_survey, lead_in, parts_of, write_up
from .topics import WORDS, topics_in

SEARCHES = ("semantic_search", "keyword_search")
_HIT = re.compile(r"^(P\d+) \| (.+?) \| ([\d.]+) \|", re.M)
_ENOUGH = 100  # participants


def can_search(context: Context) -> bool:
    return "read_paper" in context.tools and any(name in context.tools for name in SEARCHES)


def respond(context: Context) -> Reply | None:
    if can_search(context):
        return _Reader(context).survey() if is_survey(context) else _Reader(context).report()
    order = "".join(sentences(context.task)[:1])
    if context.tools or len(context.turns) > 1 or not mentions(order, WORDS.findings):
        return None
    if mentions(order, WORDS.weigh):
        return _weigh(context)
    return _write(context) if mentions(order, WORDS.write_up) else None


@dataclass
class _Reader:
    context: Context

    def __post_init__(self) -> None:
        context = self.context
        self.noted = findings_in([context.system, *(each.input for each in context.calls if each.name == "save_note")])
        self.read = findings_in([each.result for each in context.calls if each.name == "read_paper"])
        self.known = self.noted | self.read
        self.summarised = set(re.findall(r"• read_paper\(\w+=(\w+)", "\n".join(context.texts("user"))))

    def report(self) -> Reply:
        context, brief = self.context, Brief.of(self.context.task, self.context)
        if not brief.scope and not brief.about_ai:
            return Reply(context.say("The brief does not say what to look for."))
        if isinstance(scores := self._work_on(brief), Reply):
            return scores
        found = [self.known[number] for number in scores if number in self.known]
        if brief.as_json:
            rows = [
                {"id": f.id, "score": scores[f.id], "finding": f.finding, "n": f.n, "open": f.open_question}
                for f in found
            ]
            return Reply(json.dumps(rows, ensure_ascii=False))
        lines = "\n".join(each.line(context) for each in found)
        return Reply(lines or context.say("I found no papers."))

    def survey(self) -> Reply:
        parts, found = parts_of(self.context), dict[str, list[Finding]]()
        fields = len(parts)
        for part in parts:  # the list may grow by a lead
            others = topics_in(" ".join(parts)).keys() - topics_in(part).keys()
            if isinstance(scores := self._work_on(Brief(part, True, frozenset(others), 10, False)), Reply):
                return scores
            found[part] = [self.known[number] for number in scores if number in self.known]
            if len(found) == fields and (lead := lead_in(self.known.values(), parts)):
                parts.append(lead)
        return Reply(
            write_up(self.context, {part: each for part, each in found.items() if each or not self.summarised})
        )

    def _work_on(self, brief: Brief) -> Reply | dict[str, float]:
        """The next call or, when all is read, the papers' scores. With no other way to search, it tries again."""
        context = self.context
        query = f"{context.say('AI') * brief.about_ai} {brief.scope}".strip()
        searches = [call_to(context.tools[name], query) for name in SEARCHES if name in context.tools]
        tried = [outcome(context, each) for each in searches]
        if not (good := next((each for each in tried if each and not went_wrong(each)), None)):
            return self._calling(searches[tried.index(None) if None in tried else -1])
        hits = [
            (number, float(score))
            for number, field, score in _HIT.findall(good.result)
            if not brief.skipped & {number, *topics_in(field)}
        ][: brief.most]
        for number, _ in hits:
            read = call_to(context.tools["read_paper"], number)
            if number not in self.known and number not in self.summarised and not outcome(context, read):
                return self._calling(read)
        return dict(hits)

    def _calling(self, call: Call) -> Reply:
        """If it can keep notes, it first notes what it has just read."""
        pad = self.context.tools.get("save_note")
        news = [each.line(self.context) for number, each in self.read.items() if number not in self.noted]
        return Reply(calls=[*(call_to(pad, line) for line in news if pad), call])


def _nothing_given(context: Context) -> Reply:
    return Reply(context.say("The brief holds no findings."))


def _weigh(context: Context) -> Reply:
    if not (findings := findings_in(context.task)):
        return _nothing_given(context)
    weak = ", ".join(number for number, each in findings.items() if each.n < _ENOUGH) or "-"
    return Reply(context.say("Small samples, under {enough} people: {weak}.", enough=_ENOUGH, weak=weak))


def _write(context: Context) -> Reply:
    if not (findings := findings_in(context.task)):
        return _nothing_given(context)
    sections = re.findall(r"^# (.+)\n((?:\[.*\n?)*)", context.task, re.M)
    parts = {part: list(findings_in(lines).values()) for part, lines in sections}
    weak = ID.findall(" ".join(re.findall(f"^{WORDS.small}.*", context.task, re.M)))
    return Reply(write_up(context, parts or {context.say("findings"): list(findings.values())}, weak))
