"""A stand-in for a coordinator. It knows its spokes by their descriptions, and the papers by the spokes' reports.

Two habits are staged. A brief holds only what the system prompt asks it to hold,
and the answer names its gaps only if the system prompt asks for that.
"""

import re
from dataclasses import dataclass, field, replace

from ...simulator.context import Call, Context, Reply
from ...simulator.wire import Json
from .._reading import call_to, mentions, outcome, properties, quoted, sentences, stems_of, went_wrong
from . import _spokes as spokes
from ._notes import ID, Brief, Finding, findings_in, is_survey, lead_in, parsed, parts_of, write_up

_SEARCHER = "search|find(s)?\\b|ищет|поиск|находит"
_ANALYST = "analy|weigh|анализ|взвеш"
_WRITER = "writ|synthes|пишет"
_DEPUTY = "coordinat|whole|координ|целиком"
_MOST_TRIES = 3


def respond(context: Context) -> Reply | None:
    if not (reply := _reply(context)) or not reply.calls:
        return reply
    thoughts = {
        "Task": ("Another agent can do this.", "Это можно поручить."),
        "read_paper": ("On to the next paper.", "Читаю следующую статью."),
    }
    return replace(reply, thought=context.say(*thoughts.get(reply.calls[-1].name, ("I'll search.", "Поищу."))))


def _reply(context: Context) -> Reply | None:
    if tool := context.tools.get("Task"):
        order = "".join(sentences(context.task)[:1])
        if job := re.match(r"(?:Delegate|Поручи): (.+)", context.task, re.S):
            return _pass_on(context, call_to(tool, best_for(job[1], tool), job[1]))
        if mentions(order, r"papers?\b|стать|статей") and mentions(order, r"ai\b|ии\b"):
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
    vague = not findings_in(call.result) and mentions(_answer_in(call), "unavailable|недоступ")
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
        if not self._agents(_SEARCHER):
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
        if mentions(context.system, "gaps?\\b|пробел"):
            text += "".join(
                context.say(f"\nGap, {name}: {part.gap}", f"\nЧего не хватает ({name}): {part.gap}")
                for name, part in parts.items()
                if part.gap
            )
        return Reply(text.strip() or context.say("I have nothing to report.", "Сообщить мне нечего."))

    def _agents(self, role: str) -> list[str]:
        return [name for name, text in described(self.tool).items() if mentions(text, role)]

    def _without_searchers(self) -> Reply:
        context = self.context
        for name in self._agents(_DEPUTY)[:1]:
            call = call_to(self.tool, name, context.task)
            if not (done := outcome(context, call)) or not _failed(done):
                return _pass_on(context, call)
        nobody = context.say("None of my agents says that it can search.", "Никто из моих агентов не умеет искать.")
        return (spokes.can_search(context) and spokes.respond(context)) or Reply(nobody)

    def _brief(self, part: str, parts: list[str]) -> str:
        say, system = self.context.say, self.context.system
        subject = "".join(re.findall(r"\b(?:AI|ИИ)\b[^:.?\n]*", self.context.task, re.I)[:1])
        others = ", ".join(each for each in parts if each != part)
        lines = {
            say(f"The question: what is known of {subject}?", f"Вопрос: что известно об {subject}?"): mentions(
                system, "question|вопрос"
            ),
            say(f"Your part: {part}.", f"Твоя часть: {part}."): True,
            say(f"Other agents cover {others}.", f"Другие агенты берут темы: {others}."): others
            and mentions(system, "other|друг|остальн"),
            say("Return 5 to 10 scored papers as JSON.", "Верни от 5 до 10 статей с оценками, в JSON."): mentions(
                system, "json|scor|оцен"
            ),
        }
        return " ".join(line for line, wanted in lines.items() if wanted)

    def _part(self, name: str, names: list[str]) -> _Part:
        context, say, searchers = self.context, self.context.say, self._agents(_SEARCHER)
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
                part.gap = say("could not read ", "не удалось прочитать ") + ", ".join(unread) + "."
            elif agent != searchers[0]:
                part.gap = say(
                    f"{searchers[0]} failed, and {agent} may have missed papers.",
                    f"{searchers[0]} не справился, а {agent} мог найти не всё.",
                )
            return part
        report = _report_in(last)
        cause = report.get("error_type") or quoted(last.result, 60)
        part.gap = say(f"the search was not finished ({cause}).", f"поиск не доведён до конца ({cause}).")
        advice = str(report.get("alternative_suggestions", ""))
        untried = [each for each in searchers if each not in dict(tries)]
        if len(tries) >= _MOST_TRIES:
            return part
        if mentions(advice, "narrow|суз") and (behind := ", ".join([*part.findings, *unread])):
            part.next_call = call_to(self.tool, agent, brief + say(f" Skip {behind}.", f" Пропусти {behind}."))
        elif mentions(advice, "keyword|another agent|ключев|друг\\w+ агент") and untried:
            part.next_call = call_to(self.tool, untried[0], brief)
        elif len(tries) == 1 and (not advice or mentions(advice, "once more|retry|повтор")):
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
        orders = {
            _ANALYST: say("Weigh these findings.", "Взвесь эти выводы."),
            _WRITER: say("Write a survey from these findings.", "Напиши обзор по этим выводам."),
        }
        for role, order in orders.items():
            for name in self._agents(role)[:1]:
                call = call_to(self.tool, name, f"{order}\n{notes}")
                if not (done := outcome(context, call)):
                    return Reply(calls=[call])
                if not _failed(done):
                    notes += "\n" + _answer_in(done)
                    text = _answer_in(done) if role == _WRITER else f"{text}\n{_answer_in(done)}"
        return text
