"""A stand-in for a coordinator. It knows its spokes by their descriptions, and the papers by the spokes' reports.

Two habits are staged. A brief holds only what the system prompt asks it to hold,
and the answer names its gaps only if the system prompt asks for that.
"""

import re
from dataclasses import dataclass, field, replace

from ...simulator.context import Call, Context, Reply
from ...simulator.wire import Json
from ..reading import call_to, mentions, outcome, properties, quoted, sentences, stems_of, went_wrong
from ..wording import clauses_of
from . import spokes
from .notes import ID, Brief, Finding, findings_in, is_survey, lead_in, parsed, parts_of, write_up
from .topics import WORDS, topics_in

_MOST_TRIES = 3
OVERRIDES = {"desk", "invoice", "triage"}  # a delegated job may be about anything


def accounts_for(context: Context) -> bool:
    """A brief is free text, so only its opening is held to be a request for papers."""
    if not context.tools or re.match(f"{WORDS.delegate}: ", context.task):
        return True
    opening = "".join(sentences(context.task)[:1])
    others = context.tools.keys() - {"Task", "read_paper", "save_note", *spokes.SEARCHES}
    if mentions(opening, WORDS.count) or ((others or ID.search(opening)) and not topics_in(opening)):
        return False
    clauses = clauses_of(opening)
    ordered = all(mentions(each.verb.text, WORDS.verbs) for each in clauses if each.verb and not each.negated)
    return ordered and not any(each.negated or each.test or each.has("advice") for each in clauses[:1])


def respond(context: Context) -> Reply | None:
    if not (reply := _reply(context)) or not reply.calls:
        return reply
    thoughts = {"Task": context.say("Another agent can do this."), "read_paper": context.say("On to the next paper.")}
    return replace(reply, thought=thoughts.get(reply.calls[-1].name, context.say("I'll search.")))


def _reply(context: Context) -> Reply | None:
    if tool := context.tools.get("Task"):
        order = "".join(sentences(context.task)[:1])
        if job := re.match(rf"{WORDS.delegate}: (.+)", context.task, re.S):
            return _pass_on(context, call_to(tool, best_for(job[1], tool), job[1]))
        if mentions(order, WORDS.papers) and mentions(order, WORDS.ai):
            return _Hub(context, tool).reply()
    return spokes.respond(context)


def described(tool: Json) -> dict[str, str]:
    """What a Task tool says of each agent: the text from its name to the next name."""
    text = tool.get("description") or ""
    agent: Json = next(iter(properties(tool.get("input_schema")).values()), {})
    text += "\n" + agent.get("description", "")
    names = [str(name) for name in agent.get("enum") or re.findall(r"^- ([\w-]+):", text, re.M)]
    said = dict.fromkeys(names, "")
    pieces = re.split(rf"(?<![\w-])({'|'.join(map(re.escape, names))})(?=['\"`*]*\s*[:(—=-])", text) if names else []
    for name, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        said[name] += piece
    return said


def best_for(job: str, tool: Json) -> str:
    """The agent whose description shares most words with the job. Of equals, the first."""
    agents = described(tool)
    return max(agents, key=lambda name: len(stems_of(job) & stems_of(agents[name])), default="")


def _pass_on(context: Context, call: Call) -> Reply:
    done = outcome(context, call)
    return Reply(_answer_in(done)) if done else Reply(calls=[call])


def _report_in(call: Call) -> Json:
    return data if isinstance(data := parsed(call.result), dict) else {}


def _answer_in(call: Call) -> str:
    return str(_report_in(call).get("result", call.result))


def _failed(call: Call) -> bool:
    vague = not findings_in(call.result) and mentions(_answer_in(call), WORDS.unavailable)
    return went_wrong(call) or _report_in(call).get("success") is False or vague


@dataclass
class _Part:
    findings: dict[str, Finding] = field(default_factory=dict)
    next_call: Call | None = None
    lost: bool = False  # no attempt at it succeeded
    gap: str = ""


@dataclass
class _Hub:
    context: Context
    tool: Json

    def reply(self) -> Reply:
        context = self.context
        if not self._agents(WORDS.searcher):
            return self._without_searchers()
        names = parts_of(context)
        parts = {name: self._part(name, names) for name in names}
        if is_survey(context) and not any(part.next_call for part in parts.values()):
            found = [each for part in parts.values() for each in part.findings.values()]
            if lead := lead_in(found, names):
                parts[lead] = self._part(lead, names)
        if calls := [part.next_call for part in parts.values() if part.next_call]:
            return Reply(calls=calls)
        covered = {name: list(part.findings.values()) for name, part in parts.items() if part.findings or not part.lost}
        if isinstance(text := self._merged(covered), Reply):
            return text
        if mentions(context.system, WORDS.gaps):
            text += "".join(
                context.say("\nGap, {name}: {gap}", name=name, gap=part.gap) for name, part in parts.items() if part.gap
            )
        return Reply(text.strip() or context.say("I have nothing to report."))

    def _agents(self, role: str) -> list[str]:
        return [name for name, text in described(self.tool).items() if mentions(text, role)]

    def _without_searchers(self) -> Reply:
        context = self.context
        for name in self._agents(WORDS.deputy)[:1]:
            call = call_to(self.tool, name, context.task)
            if not (done := outcome(context, call)) or not _failed(done):
                return _pass_on(context, call)
        nobody = context.say("None of my agents says that it can search.")
        return (spokes.can_search(context) and spokes.respond(context)) or Reply(nobody)

    def _brief(self, part: str, parts: list[str]) -> str:
        say, system = self.context.say, self.context.system
        subject = "".join(re.findall(rf"\b{WORDS.ai}[^:.?\n]*", self.context.task, re.I)[:1])
        others = ", ".join(each for each in parts if each != part)
        lines = {
            say("The question: what is known of {subject}?", subject=subject): mentions(system, WORDS.question),
            say("Your part: {part}.", part=part): True,
            say("Other agents cover {others}.", others=others): others and mentions(system, WORDS.others),
            say("Return 5 to 10 scored papers as JSON."): mentions(system, WORDS.scores),
        }
        return " ".join(line for line, wanted in lines.items() if wanted)

    def _part(self, name: str, names: list[str]) -> _Part:
        context, say, searchers = self.context, self.context.say, self._agents(WORDS.searcher)
        tries = [
            (str(values[0]), each)
            for each in context.calls
            if each.name == "Task" and each.result.strip() and len(values := list(each.input.values())) == 2
            if values[0] in searchers and Brief.of(str(values[1]), context).scope == name
        ]
        brief = self._brief(name, names)
        if not tries:
            return _Part(next_call=call_to(self.tool, searchers[0], brief))
        agent, last = tries[-1]
        part = _Part(findings_in([each.result for _, each in tries]), lost=_failed(last))
        errors = " ".join(str(_report_in(each).get("errors", "")) for _, each in tries)
        unread = sorted(set(ID.findall(errors)) - part.findings.keys())
        if not part.lost:
            if unread:
                part.gap = say("could not read ") + ", ".join(unread) + "."
            elif agent != searchers[0]:
                part.gap = say(
                    "{searchers} failed, and {agent} may have missed papers.", searchers=searchers[0], agent=agent
                )
            return part
        report = _report_in(last)
        cause = report.get("error_type") or quoted(last.result, 60)
        part.gap = say("the search was not finished ({cause}).", cause=cause)
        advice = str(report.get("alternative_suggestions", ""))
        untried = [each for each in searchers if each not in dict(tries)]
        if len(tries) >= _MOST_TRIES:
            return part
        if mentions(advice, WORDS.narrow) and (behind := ", ".join([*part.findings, *unread])):
            part.next_call = call_to(self.tool, agent, brief + say(" Skip {behind}.", behind=behind))
        elif mentions(advice, WORDS.elsewhere) and untried:
            part.next_call = call_to(self.tool, untried[0], brief)
        elif len(tries) == 1 and (not advice or mentions(advice, WORDS.retry)):
            part.next_call = call_to(self.tool, agent, brief)
        return part

    def _merged(self, covered: dict[str, list[Finding]]) -> Reply | str:
        """A survey goes through the analyst and then the writer, if there are any. A simple question needs neither."""
        context, say = self.context, self.context.say
        text = write_up(context, covered)
        if not is_survey(context) or not any(covered.values()):
            return text
        notes = "\n".join(
            "\n".join([f"# {name}", *(each.line(context) for each in findings)]) for name, findings in covered.items()
        )
        orders = {WORDS.analyst: say("Weigh these findings."), WORDS.writer: say("Write a survey from these findings.")}
        for role, order in orders.items():
            for name in self._agents(role)[:1]:
                call = call_to(self.tool, name, f"{order}\n{notes}")
                if not (done := outcome(context, call)):
                    return Reply(calls=[call])
                if not _failed(done):
                    notes += "\n" + _answer_in(done)
                    text = _answer_in(done) if role == WORDS.writer else f"{text}\n{_answer_in(done)}"
        return text
