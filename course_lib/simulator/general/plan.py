"""Works through a task's clauses against the calls made so far. Nothing is stored between requests."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from ..blocks import text_in
from ..context import Call, Context
from . import guards, references, results
from .arguments import MOST_CALLS
from .calls import Calls, Unsure, Waiting, shown
from .choice import Match, choose, parts, reader_for
from .clauses import Clause, read_clauses
from .formulas import work_out
from .tokens import Token, senses_in, spelled
from .tools import Parameter, read_tools
from .vocabulary import GET, index

_COMPARES = ("above", "below", "at_least", "at_most", "equal")


class Plan:
    def __init__(self, context: Context) -> None:
        self.context, self.calls = context, Calls(context)
        self.notes: list[str] = []  # what was rightly left undone, or done with a caveat
        self.gaps: list[str] = []  # what was not understood
        self.reasons: list[str] = []
        self.tools = read_tools(list(context.tools.values()))
        own = frozenset().union(*(each.own_verbs for each in self.tools))
        self.clauses = read_clauses(_with_names_as_words(context.task, context.tools), own)
        if context.task_index > 1 and not self.calls.recent and _is_bare(self.clauses):  # the answer to "which city?"
            asked = text_in(context.turns[context.task_index - 2]["content"])[:1000]
            self.clauses = read_clauses(asked, own) + self.clauses
        self._rules = [each for each in read_clauses(context.system[:4000], own) if each.negated]
        self._used: set[Token] = set()
        self._verdicts: dict[tuple[Token, ...], bool | None] = {}
        self._unused: list[Token] = []
        self._stumbled = False
        self._work()

    def _work(self) -> None:
        say = self.context.say
        telling = [
            each
            for each in self.clauses
            if each.is_statement or (each.verb and each.verb.has("wish") and not each.test)
        ]
        told = [each for each in telling if not choose(each, self.tools, self.calls.recent)]
        background = tuple(token for each in told for token in (*each.tokens, Token(".", "mark", ".", "")))
        unmatched = list(told)
        with suppress(Waiting):
            for whole in (each for each in self.clauses if each not in told):
                points_at_step = whole.has("it", "them") and (self.calls.done or self.calls.pending)
                for clause in parts(replace(whole, background=() if points_at_step else background), self.tools):
                    try:
                        if clause.negated:
                            self.notes.append(say("Left alone, as asked: “{clause}”.", clause=clause.text))
                        elif not self._carry_out(clause):
                            unmatched.append(clause)
                    except Unsure as doubt:
                        self.gaps.append(str(doubt))
                        self._stumbled = True
        for clause in unmatched:
            if self._used & set(clause.tokens) or (clause.is_statement and self.calls.done):
                known = frozenset().union(*(each.vocabulary for each in self.tools))
                unused = [each for each in clause.tokens if each.content and each not in self._used]
                self._unused += [each for each in unused if not each.senses & known and not each.roles]
            else:
                self.gaps.append(self._why_not(clause))
        if words := ", ".join(dict.fromkeys(each.text for each in self._unused)):
            self.notes.append(say("I made no use of these words: {words}.", words=words))
        self.notes += [
            say("{call} failed, so I took the value that its error names.", call=shown(each))
            for each in self.calls.corrected
        ]

    def _carry_out(self, clause: Clause) -> bool:
        match = choose(clause, self.tools, self.calls.recent)
        if match is None or (clause.has("advice") and match.missing and not self.calls.steps):
            self._stumbled |= bool(clause.verb and GET not in clause.verb.senses)
            return False
        tool, say = match.tool, self.context.say
        writes = tool.effect == "writes" or (tool.effect == "unknown" and bool(clause.verb))
        if clause.waits or writes or clause.test or match.missing or clause.has("it", "them") or self._after_write():
            self.calls.wait()
        if clause.test and not self._allowed_by(clause):
            return True
        if writes or (tool.delegates and clause.verb and match.rival):
            self._check_write(match)
        self._refuse(match, guards.spare_numbers(match))
        words = ", ".join(each.text for each in match.hits) or spelled(
            [each for each in clause.tokens if each in match.filled.used]
        )
        self.reasons.append(
            say(
                "For “{clause}” I chose {tool}: its name, description and arguments best fit the words “{words}”.",
                clause=clause.text,
                tool=tool.label,
                words=words,
            )
        )
        formula = next((each for each in match.left if each.kind == "sum"), None)
        if formula and formula in match.hits and not any(each.text == "=" for each in clause.tokens):
            match.left.remove(formula)
            work_out(formula.value, self.tools, self.calls)
        elif writes or not self._just_read(match):
            self._call_all(match, writes)
        unread = [
            each
            for each in clause.tokens
            if each in match.left or (each.has("limit", "without") and not each.has("question"))
        ]
        self._unused += [each for each in unread if each not in match.filled.used]
        if clause.has("judge", *_COMPARES[:2]) and not tool.delegates:
            self.notes.append(say("I quote results; I don't compare, count or judge them."))
        if match.rival:
            self.notes.append(
                say("{rival} fits the words as well as {tool}.", rival=match.rival.label, tool=tool.label)
            )
        return True

    def _just_read(self, match: Match) -> bool:
        """Two clauses in a row may ask one thing: "Check the list. What is on it?"."""
        made, clause = [*self.calls.done, *self.calls.pending][-1:], match.clause
        arguments = {key: each[0] for key, each in match.filled.values.items() if len(each) == 1}
        same = made and (made[0].name, made[0].input) == (match.tool.name, arguments) and not match.missing
        return bool(same and match.tool.effect == "reads" and not (clause.waits or clause.test or clause.has("same")))

    def _after_write(self) -> bool:
        writers = {each.name for each in self.tools if each.effect != "reads"}
        return any(each.name in writers for each in self.calls.pending)

    def _check_write(self, match: Match) -> None:
        clause, tool, say = match.clause.text, match.tool.label, self.context.say
        if self._stumbled or any(map(results.went_wrong, self.calls.done)):
            raise Unsure(say("I left “{clause}” undone, because a step before it was not done.", clause=clause))
        if match.rival:
            raise Unsure(
                say("“{clause}” fits both {tool} and {rival}.", clause=clause, tool=tool, rival=match.rival.label)
            )
        self._refuse(match, guards.doubts(match))

    def _refuse(self, match: Match, doubts: list[Token]) -> None:
        clause, tool, say = match.clause.text, match.tool.label, self.context.say
        if words := ", ".join(each.text for each in doubts):
            raise Unsure(
                say(
                    "“{clause}” looks like a job for {tool}, but I can't account for: {words}.",
                    clause=clause,
                    tool=tool,
                    words=words,
                )
            )

    def _call_all(self, match: Match, writes: bool) -> list[Call]:
        """One call, or one for each of several values."""
        tool, clause, say = match.tool, match.clause, self.context.say
        values = self._values(match, writes)
        given = [each for each in tool.parameters if each.name in values]
        columns = [[values[each.name]] if each.many else values[each.name] for each in given]
        if writes and sum(len(each) > 1 for each in columns) > 1:
            raise Unsure(say("I can't tell which values go together in “{clause}”.", clause=clause.text))
        if prod(map(len, columns)) > MOST_CALLS:
            raise Unsure(say("“{clause}” takes more than {most} calls.", clause=clause.text, most=MOST_CALLS))
        made = []
        for row in list(product(*columns)) * match.filled.times:
            arguments = tool.fixed | {each.name: value for each, value in zip(given, row, strict=True)}
            if writes and (rule := guards.forbidding(match, arguments, self.clauses, self._rules)):
                call = shown(Call(tool.name, arguments))
                self.notes.append(say("I did not call {call}, because of “{rule}”.", call=call, rule=rule.text))
            else:
                made.append(self.calls.make(tool, arguments))
        if match.filled.by_order:
            self.notes.append(
                say("I had to guess these arguments, so check them: {names}.", names=", ".join(match.filled.by_order))
            )
        self._used |= match.filled.used
        self.calls.note_step(made)
        return made

    def _values(self, match: Match, writes: bool) -> dict[str, list[Any]]:
        tool, clause, recent = match.tool, match.clause, self.calls.recent
        values = dict(match.filled.values)
        if tool.delegates:
            return {key: [self._brief(each[0], clause)] for key, each in values.items()}
        if recent and recent.name == tool.name and values and (not match.hits or clause.has("same")):  # "And in Paris?"
            values = {key: each if isinstance(each, list) else [each] for key, each in recent.input.items()} | values
        for parameter in (each for each in match.missing if each.name not in values):
            found = self._find(parameter, match, writes)
            twin = next((each.name for each in match.missing if values.get(each.name) == found), None)
            if twin and not {"topic"} & {role for each in tool.parameters for role in each.roles}:
                values[twin] = self._other_than(found, match, twin)
            values[parameter.name] = found
            if len(values) == 2 and references.comes_first(match, parameter):
                values = dict(zip(values, reversed(values.values()), strict=True))
        return values

    def _other_than(self, found: list[Any], match: Match, name: str) -> list[Any]:
        """Two arguments that both point back take the last step's input and its result."""
        given = [value for call in self.calls.done[-1:] for value in call.input.values() if [value] != found]
        if len(given) != 1 or len(found) != 1 or not isinstance(given[0], str):
            raise self._no_value(match, name)
        match.filled.by_order.append(name)
        return given

    def _no_value(self, match: Match, name: str) -> Unsure:
        fields = {"clause": match.clause.text, "tool": match.tool.label, "name": name}
        return Unsure(
            self.context.say("“{clause}” looks like a job for {tool}, but I found no value for {name}.", **fields)
        )

    def _brief(self, brief: str, clause: Clause) -> str:
        """An agent sees nothing but its brief, so what the clause leans on goes with it."""
        lines = [spelled(clause.background), brief]
        if clause.has("there"):
            before = [token for each in self.clauses for token in each.tokens]
            before = before[: before.index(clause.tokens[0])] if clause.tokens[0] in before else []
            places = [
                b for a, b in zip(before, before[1:], strict=False) if a.has("place", "target") and b.text.istitle()
            ]
            lines += [each.text for each in places[-1:]]
        elif self.calls.steps and (
            clause.has("it", "them", "that") or clause.waits or (self.calls.done and clause.verb)
        ):
            lines.append(
                "“" + "\n".join(results.gist(each).rpartition(" → ")[2] for each in self.calls.steps[-1]) + "”"
            )
        return "\n".join(filter(None, lines))

    def _find(self, parameter: Parameter, match: Match, writes: bool) -> list[Any]:
        """An argument that the clause lacks: from the steps before, from another clause, or from another tool."""
        clause, source, say = match.clause, match.sources.get(parameter.name), self.context.say
        found: list[Any] = []
        own_source = source and (source.filled.used or source.sources or clause.has("all"))
        if not own_source and (clause.has("it", "them", "that") or not match.left or not (writes or source)):
            found = references.recalled(parameter, match, self.calls.steps, self.tools, writes=writes)
            found = found or self._nearby(parameter, match)
        if not found and source:
            self.reasons.append(
                say(
                    "{tool} needs {name}, which {source} may give.",
                    tool=match.tool.label,
                    name=parameter.name,
                    source=source.tool.label,
                )
            )
            same = [each for each in self.calls.done[-1:] if each.name == source.tool.name and not each.input]
            given = {key: [each] for key, each in self.calls.done[-1].input.items()} if self.calls.done else {}
            if self.calls.done and self.calls.done[-1].name == source.tool.name and given == source.filled.values:
                same = self.calls.done[-1:]
            calls = same or self._call_all(source, False)
            self.calls.wait()
            found = references.picked(parameter, match, calls, writes=writes)
        spare = [each for each in (*match.left, *clause.background) if each.kind == "number"]
        if not found or (parameter.kind == "number" and not source and {*spare} - self._used - match.filled.used):
            raise self._no_value(match, parameter.name)
        return found

    def _nearby(self, parameter: Parameter, match: Match) -> list[Any]:
        clause = match.clause
        others = [each for each in self.clauses if not each.negated or clause.has("it") or match.tool.effect == "reads"]
        places = [[token for token in each.tokens if token not in clause.tokens] for each in others]
        earlier = [
            each for each in [*self.context.texts("user")[:-9:-1], self.context.system] if each != self.context.task
        ]
        filled = references.nearby(parameter, match, [*places, clause.test[1:]])
        filled = filled or references.nearby(
            parameter, match, references.earlier_words(earlier), sure=not clause.has("it", "them")
        )
        self._used |= filled.used if filled else set()
        return filled.values[parameter.name] if filled else []

    def _allowed_by(self, clause: Clause) -> bool:
        fields, say = {"condition": clause.condition, "clause": clause.text}, self.context.say
        if clause.test not in self._verdicts:
            self._verdicts[clause.test] = self._judge(clause)
        if (verdict := self._verdicts[clause.test]) is None:
            raise Unsure(say("I can't tell whether “{condition}” holds, so I left “{clause}” undone.", **fields))
        if not verdict:
            self.notes.append(say("“{condition}” does not hold, so I left “{clause}” undone.", **fields))
        return verdict

    def _judge(self, clause: Clause) -> bool | None:
        opener, *claim = clause.test
        if opener.has("otherwise", "so") and self._verdicts:
            verdict = [*self._verdicts.values()][-1]
            return None if verdict is None else verdict == opener.has("so")
        if not any(each.content or each.has(*_COMPARES) for each in claim):  # "Is it open? If so", "If it is"
            asked = [token for each in self.clauses if not each.test for token in each.tokens]
            claim += [
                each for each in asked if each not in self._used and GET not in each.senses and not each.has("if")
            ]
        elif match := reader_for(claim, clause, self.tools, fresh=not self.calls.done):
            last = self.calls.done[-1] if self.calls.done else None
            given = match.filled.values if match.filled.used - match.filled.guessed else {}
            if (
                not last
                or last.name != match.tool.name
                or any([last.input.get(key)] != each for key, each in given.items())
            ):
                self._call_all(match, False)
                self.calls.wait()
            claim = [
                each
                for each in claim
                if each not in match.filled.used or (each in match.filled.guessed and not self._was_passed(each))
            ]
        step = self.calls.steps[-1] if self.calls.steps else []
        tool = next((each for each in self.tools if step and each.name == step[0].name), None)
        if tool is None or len(step) != 1 or results.went_wrong(step[0]):
            return None
        verdict = results.holds(claim, tool.vocabulary, step[0])
        return None if verdict is None else verdict != opener.has("unless", "otherwise")

    def _was_passed(self, token: Token) -> bool:
        return any(token.text[:-1] in str(each.input) for each in self.calls.done[-1:])

    def _why_not(self, clause: Clause) -> str:
        said, say = senses_in(clause.tokens), self.context.say
        writer = next((each for each in self.tools if each.effect != "reads" and said & each.verbs), None)
        if writer and not clause.verb:
            return say(
                "“{clause}” is not an order, so I did not call {tool}, which may change something.",
                clause=clause.text,
                tool=writer.label,
            )
        return say("I found no tool whose name or description fits “{clause}”.", clause=clause.text)


def _with_names_as_words(task: str, names: Iterable[str]) -> str:
    """ "Call get_weather for Oslo" reads as "get weather for Oslo"."""
    calling = "|".join(word for word, roles in index("grammar").items() if "invoke" in roles)
    for name in (each for each in names if "_" in each and each in task):
        named = rf"(?:\b(?:{calling}) (?:the )?)?`?(?<![\w'\"/]){re.escape(name)}(?![\w'\"]|\.\w)`?"
        task = re.sub(named, name.replace("_", " "), task, flags=re.I)
    return task


def _is_bare(clauses: list[Clause]) -> bool:
    return (
        len(clauses) == 1
        and clauses[0].is_statement
        and len(clauses[0].tokens) < 5
        and any(each.content for each in clauses[0].tokens)
    )
