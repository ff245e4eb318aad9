"""Carries a plan out against the calls made so far. Nothing is stored between requests."""

from contextlib import suppress
from itertools import product
from math import prod
from typing import Any

from ..context import Call
from ..wire import compact
from . import guards, results
from .arguments import MOST_CALLS, as_type
from .calls import Calls, Waiting, shown
from .clauses import Clause
from .conditions import holds
from .formulas import work_out
from .mentions import capitalised
from .plan import Plan
from .steps import Link, Step, Unsure
from .tokens import spelled
from .tools import Parameter


class Run:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.calls = plan, Calls(plan.context)
        self.notes, self.gaps = list(plan.notes), list(plan.gaps)
        self._verdict: bool | None = None  # of the last condition
        with suppress(Waiting):
            for step in plan.steps:
                try:
                    self._take(step)
                except Unsure as doubt:
                    self.gaps.append(str(doubt))

    def _take(self, step: Step) -> None:
        say, clause = self.plan.context.say, step.clause
        writers = {each.name for each in self.plan.tools if each.effect != "reads"}
        if clause.waits or step.writes or any(each.name in writers for each in self.calls.pending):
            self.calls.wait()
        if step.writes and (len(self.gaps) > len(self.plan.gaps) or any(map(_fell_short, self.calls.done))):
            raise Unsure(self._after_a_gap(step))
        if clause.test and not self._allowed(step):
            return
        self._call(step)
        if clause.has("judge", "above", "below") and not step.tool.delegates and not step.writes:
            self.notes.append(say("I quote results; I don't compare, count or judge them."))

    def _allowed(self, step: Step) -> bool:
        say, test = self.plan.context.say, step.clause.test
        if step.check:
            self._call(step.check)
            self.calls.wait()
        if test[0].has("otherwise", "so") and self._verdict is not None:
            verdict: bool | None = self._verdict == test[0].has("so")
        else:
            verdict = self._verdict = holds(test, step.check) if step.check else None
            verdict = not verdict if verdict is not None and test[0].has("otherwise") else verdict
        fields = {"condition": step.clause.condition, "clause": step.clause.text}
        if verdict is None:
            raise Unsure(say("I can't tell whether “{condition}” holds, so I left “{clause}” undone.", **fields))
        if not verdict:
            self.notes.append(say("“{condition}” does not hold, so I left “{clause}” undone.", **fields))
        return verdict

    def _call(self, step: Step) -> None:
        tool, say = step.tool, self.plan.context.say
        if step.calls is not None:
            return
        if tool.delegates:
            return self._delegate(step)
        if formula := step.formula:
            step.calls = work_out(formula.value, self.plan.tools, self.calls)
            return
        for source in step.sources:
            self._call(source)
        linked = {each.name: self._linked(each, step) for each in tool.parameters if each.name in step.links}
        rows = []
        for row in step.rows:
            values = linked | {name: each.values for name, each in row.items()}
            columns = {
                p.name: [values[p.name]] if p.many else values[p.name] for p in tool.parameters if p.name in values
            }
            if prod(map(len, columns.values())) > MOST_CALLS:
                raise Unsure(say("“{clause}” takes more than {most} calls.", clause=step.clause.text, most=MOST_CALLS))
            rows += [dict(zip(columns, each, strict=True)) for each in product(*columns.values())]
        step.calls = []
        for arguments in rows * step.times:
            if tool.effect != "reads" and (
                ban := guards.forbidding(step, arguments, [*self.plan.bans, *self.plan.rules])
            ):
                call = shown(Call(tool.name, arguments))
                self.notes.append(say("I did not call {call}, because of “{rule}”.", call=call, rule=ban.text))
            else:
                step.calls.append(self.calls.make(tool, arguments))

    def _linked(self, parameter: Parameter, step: Step) -> list[Any]:
        link, clause = step.links[parameter.name], step.clause
        if not link.argument or link.step.calls is None:
            self.calls.wait()
        found = _chosen(_values(link, parameter, step), step)
        several = parameter.many or clause.has("all", "them") or not step.writes and (link.argument or len(found) < 6)
        if len(found) == 1 or (found and several):
            return found
        fields = {"clause": clause.text, "tool": step.tool.label, "name": parameter.name}
        raise Unsure(
            self.plan.context.say("“{clause}” looks like a job for {tool}, but I found no value for {name}.", **fields)
        )

    def _delegate(self, step: Step) -> None:
        """An agent sees only its brief, so what the clause leans on goes with it."""
        clause, steps = step.clause, [*self.plan.past, *self.plan.steps]
        earlier = steps[: steps.index(step)][-1:] if step in steps else []
        lines = [
            spelled(clause.background),
            _request(step),
            *(f"{each.text}." for each in self.plan.bans),
        ]
        if earlier and (clause.has("it", "them", "that", "result") or clause.waits):
            self.calls.wait()
            if not (calls := earlier[0].calls) or any(map(_fell_short, calls)):
                raise Unsure(self._after_a_gap(step))
            found = "\n".join(map(results.finding, calls))
            if clause.has("it", "them", "that", "result") and not clause.has("there"):
                number = found[:1].isdigit() and len(found.split()) < 3
                lines[1] = f"{found}\n{lines[1]}" if number else f"{lines[1]} “{found}”"
        if earlier and clause.has("there"):  # "a flight to Lisbon, and a hotel there"
            lines.insert(0, _place(earlier[0].clause))
        key = next(each.name for each in step.tool.parameters if each.required)
        step.calls = [self.calls.make(step.tool, step.tool.fixed | {key: "\n".join(filter(None, lines))})]

    def _after_a_gap(self, step: Step) -> str:
        say = self.plan.context.say
        return say("I left “{clause}” undone, because a step before it was not done.", clause=step.clause.text)


def _fell_short(call: Call) -> bool:
    return results.went_wrong(call) or results.declined(call)


def _place(clause: Clause) -> str:
    """The last name of a clause, with the preposition before it."""
    names = [i for i, each in enumerate(clause.tokens) if i and capitalised(each)]
    start = max((i - 1 for i in names if clause.tokens[i - 1].has("place", "target")), default=None)
    return "" if start is None else spelled(clause.tokens[start : names[-1] + 1]) + "."


def _request(step: Step) -> str:
    """The clause, less an opening such as "Ask the writer to"."""
    clause, tokens = step.clause, list(step.clause.tokens)
    named = next((i for i, each in enumerate(tokens[:4]) if i and each in step.hits), None)
    following = tokens[named + 1 :][:1] if named else []
    if named and tokens[0].has("delegate") and any(not each.has("place", "of") for each in following):
        tokens = tokens[named + 1 :]
        while len(tokens) > 1 and (tokens[0].has("target", "light", "saying") or tokens[0].kind == "mark"):
            tokens.pop(0)
    elif clause.verb and clause.verb not in tokens:
        tokens.insert(0, clause.verb)
    return spelled(tokens) + "?" * clause.question


def _values(link: Link, parameter: Parameter, step: Step) -> list[Any]:
    """What another step was given, or the values in those of its records that the clause's spare words describe."""
    calls = [each for each in link.step.calls or () if not (_fell_short(each) and (step.writes or not link.argument))]
    if link.argument:
        given = list(
            {
                compact(each.input[link.argument]): each.input[link.argument]
                for each in calls
                if link.argument in each.input
            }.values()
        )
        return [as_type(each, parameter) for each in (given[0] if given and isinstance(given[0], list) else given)]
    if (
        parameter.kind == "text"
        and calls
        and not any(isinstance(results.parsed(each.result), dict | list) for each in calls)
    ):
        return ["\n".join(map(results.gist, calls))]
    listed = [(each, call) for call in calls for each in results.records(call)]
    words = [each for each in step.left if each.kind in ("word", "quote") and step.picks]
    listed = [(each, call) for each, call in listed if all(results.says(each, word) for word in words)]
    found = [results.value_in(each, parameter, call) for each, call in listed]
    return [value for each in found if each is not None for value in (each if isinstance(each, list) else [each])]


def _chosen(values: list[Any], step: Step) -> list[Any]:
    for role, place in (("first", slice(1)), ("second", slice(1, 2)), ("last", slice(-1, None))):
        if step.clause.has(role) and len(values) > 1:
            return values[place]
    return values
