"""Turns a chosen tool into calls: completes its arguments, and calls it once for each of their values."""

from itertools import product
from math import prod
from typing import Any

from ..context import Call, Context
from . import guards, references, results
from .arguments import MOST_CALLS
from .calls import Calls, Unsure, shown
from .choice import Match
from .clauses import Clause
from .tokens import Token, spelled
from .tools import Parameter, Tool


class Steps:
    def __init__(self, context: Context, tools: list[Tool], clauses: list[Clause], rules: list[Clause]) -> None:
        """`rules` are what the system prompt forbids."""
        self.context, self.tools, self.clauses, self._rules = context, tools, clauses, rules
        self.calls = Calls(context)
        self.notes: list[str] = []  # what was rightly left undone, or done with a caveat
        self.reasons: list[str] = []
        self.used: set[Token] = set()

    def take(self, match: Match, writes: bool) -> list[Call]:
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
        self.used |= match.filled.used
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
            calls = same or self.take(source, False)
            self.calls.wait()
            found = references.picked(parameter, match, calls, writes=writes)
        spare = [each for each in (*match.left, *clause.background) if each.kind == "number"]
        if not found or (parameter.kind == "number" and not source and {*spare} - self.used - match.filled.used):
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
        self.used |= filled.used if filled else set()
        return filled.values[parameter.name] if filled else []
