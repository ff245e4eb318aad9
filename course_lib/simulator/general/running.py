"""Carries a plan out against the calls made so far. Nothing is stored between requests."""

from contextlib import suppress
from itertools import pairwise, product
from math import prod
from typing import Any

from ..context import Call
from . import guards, results
from .arguments import MOST_CALLS, as_type
from .calls import Calls, Waiting, shown
from .conditions import holds
from .delegation import brief, leans_on_the_last
from .formulas import work_out
from .plan import Plan
from .referents import referent
from .steps import Link, Step, Unsure
from .tokens import has, keys_in, tokenize
from .tools import Parameter

_AGENTS_TRIED = 4
_PLACES = {"first": slice(1), "second": slice(1, 2), "last": slice(-1, None)}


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
        bounds = [a for a, b in pairwise(clause.tokens) if b not in step.used or b.kind != "number"]
        if (clause.has("judge") or has(bounds, "above", "below")) and not (step.tool.delegates or step.writes):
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
            listed = [each for each in tool.parameters if each.name in values]
            columns = {each.name: [values[each.name]] if each.many else values[each.name] for each in listed}
            if prod(map(len, columns.values())) > MOST_CALLS:
                raise Unsure(say("“{clause}” takes more than {most} calls.", clause=step.clause.text, most=MOST_CALLS))
            rows += [dict(zip(columns, each, strict=True)) for each in product(*columns.values())]
        step.calls = []
        for arguments in rows * step.times:
            ban = guards.forbidding(step, arguments, [*self.plan.bans, *self.plan.rules])
            if ban and tool.effect != "reads":
                call = shown(Call(tool.name, arguments))
                self.notes.append(say("I did not call {call}, because of “{rule}”.", call=call, rule=ban.text))
            else:
                step.calls.append(self.calls.make(tool, arguments))

    def _linked(self, parameter: Parameter, step: Step) -> list[Any]:
        link, clause = step.links[parameter.name], step.clause
        apart = link.step.tool is not step.tool and link.step not in (*step.sources, step.check)
        either = apart and clause.has("it", "them")
        if either or not link.argument or link.step.calls is None:
            self.calls.wait()
        if either and not clause.has("result"):
            link, sure = referent(link, parameter, clause)
            if not sure:
                self.notes.append(self.plan.guessing(step, [parameter]))
        found = _values(link, parameter, step)
        several = parameter.many or clause.has("all", "them") or not step.writes and (link.argument or len(found) < 6)
        if len(found) == 1 or (found and several):
            return found
        raise Unsure(self.plan.lacking(step, [parameter]))

    def _delegate(self, step: Step) -> None:
        """Agents that fit as well are asked in turn, until one takes the job."""
        say, steps = self.plan.context.say, [*self.plan.past, *self.plan.steps]
        at, earlier = steps.index(step) if step in steps else 0, list[Call]()
        if at and leans_on_the_last(step):
            self.calls.wait()
            earlier = [each for each in steps[at - 1].calls or () if not _fell_short(each)]
            if not earlier and step.clause.points:
                raise Unsure(self._after_a_gap(step))
        key = next(each.name for each in step.tool.parameters if each.required)
        for each in [step, *step.rivals][:_AGENTS_TRIED]:
            if step.calls:
                self.calls.done.remove(refused := step.calls[0])
                self.notes.append(say("The descriptions fit several agents, and {call} declined.", call=shown(refused)))
            text = brief(each, self.plan.bans, earlier, steps[at + 1 :])
            step.calls = [self.calls.make(each.tool, each.tool.fixed | {key: text})]
            if not results.declined(step.calls[0]) or " → " in step.calls[0].result:
                break

    def _after_a_gap(self, step: Step) -> str:
        say = self.plan.context.say
        return say("I left “{clause}” undone, because a step before it was not done.", clause=step.clause.text)


def _fell_short(call: Call) -> bool:
    return results.went_wrong(call) or results.declined(call)


def _values(link: Link, parameter: Parameter, step: Step) -> list[Any]:
    """What another step was given, or the values in those of its records that the clause's spare words describe."""
    any_call = link.argument and (step.mends or not step.writes)
    calls = [each for each in link.step.calls or () if any_call or not _fell_short(each)]
    if link.argument:
        given = [each.input[link.argument] for each in calls if link.argument in each.input]
        given = [each for i, each in enumerate(given) if each not in given[:i]]
        given = given[0] if given and isinstance(given[0], list) else given
        return [as_type(each, parameter) for each in _in_place(given, step)]
    structured = any(isinstance(results.parsed(each.result), dict | list) for each in calls)
    if parameter.kind == "text" and calls and not structured:
        return ["\n".join(map(results.gist, calls))]
    listed = [(each, call) for call in calls for each in results.records(call)]
    fields = keys_in(tokenize(" ".join(str(key) for each, _ in listed[:1] if isinstance(each, dict) for key in each)))
    fields |= frozenset() if listed[1:] else link.step.tool.described
    words = [each for each in step.left if each.kind in ("word", "quote") and not each.keys & fields]  # "the owner"
    words = words if step.picks and (listed[1:] or step.writes) else []
    listed = [(each, call) for each, call in listed if all(results.says(each, word) for word in words)]
    found = [results.value_in(each, parameter, call) for each, call in _in_place(listed, step)]
    found = [value for each in found if each is not None for value in (each if isinstance(each, list) else [each])]
    return _in_place(found, step)


def _in_place(things: list[Any], step: Step) -> list[Any]:
    return next((things[place] for role, place in _PLACES.items() if step.clause.has(role) and things[1:]), things)
