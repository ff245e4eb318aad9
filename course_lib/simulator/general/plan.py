"""Works through a task's clauses against the calls made so far. Nothing is stored between requests."""

import ast
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from ..blocks import of_type, text_in
from ..context import Call, Context
from ..wire import Json, compact
from . import results
from .arguments import MOST_CALLS, as_type, fill
from .choice import Match, assess, choose
from .clauses import Clause, read_clauses
from .tokens import Token, senses_in, spelled, tokenize
from .tools import Parameter, Tool, read_tools
from .vocabulary import GET, verbs

_ATTEMPTS = 3
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


class Waiting(Exception):
    """The next step needs results that have not come yet."""


class Unsure(Exception):
    """A clause can't be carried out. The message tells the student why."""


@dataclass
class Plan:
    context: Context
    pending: list[Call] = field(default_factory=list)  # to be made now
    done: list[Call] = field(default_factory=list)  # to be reported
    notes: list[str] = field(default_factory=list)  # what was rightly left undone, or done with a caveat
    gaps: list[str] = field(default_factory=list)  # what was not understood
    reasons: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        context = self.context
        self.tools = read_tools(list(context.tools.values()))
        own = frozenset().union(*(each.verbs for each in self.tools if each.effect == "unknown"))
        own = own.union(*(each.subject for each in self.tools if each.delegates))
        since = sum(len(of_type(turn["content"], "tool_use")) for turn in context.turns[context.task_index :])
        earlier = context.calls[: len(context.calls) - since]
        self._made: dict[str, deque[Call]] = defaultdict(deque)
        for call in context.calls[len(earlier) :]:
            self._made[_key(call)].append(call)
        self._steps, self._recent = _earlier_steps(context, earlier)
        self.clauses = read_clauses(context.task, own)
        if context.task_index > 1 and not self._recent and _is_bare(self.clauses):  # the answer to "which city?"
            self.clauses = read_clauses(text_in(context.turns[context.task_index - 2]["content"]), own) + self.clauses
        self._rules = [each for each in read_clauses(context.system[:4000], own) if each.negated]
        self._used: set[Token] = set()
        self._verdicts: dict[tuple[Token, ...], bool | None] = {}
        self._stumbled = False

    def work(self) -> None:
        unmatched = []
        with suppress(Waiting):
            for clause in (part for each in self.clauses for part in self._parts(each)):
                try:
                    if clause.negated:
                        self.notes.append(self.context.say("Left alone, as asked: “{clause}”.", clause=clause.text))
                    elif _is_bare([clause]) and self._used & set(clause.tokens):
                        continue
                    elif not self._carry_out(clause):
                        unmatched.append(clause)
                except Unsure as doubt:
                    self.gaps.append(str(doubt))
                    self._stumbled = True
        for clause in unmatched:
            if not self._used & set(clause.tokens):
                self.gaps.append(self._why_not(clause))

    def _parts(self, clause: Clause) -> list[Clause]:
        """ "The weather and the time in Oslo" is two clauses, if its halves name different tools."""
        for i, token in enumerate(clause.tokens):
            if (token.has("and") or token.text == ",") and 0 < i < len(clause.tokens) - 1 and not clause.negated:
                left, right = replace(clause, tokens=clause.tokens[:i]), replace(clause, tokens=clause.tokens[i + 1 :])
                first, second = choose(left, self.tools), choose(right, self.tools)
                if first and second and any(each.content for each in second.hits if each is not clause.verb):
                    complete = not first.missing and not second.missing and len(second.filled.values) > 1
                    if first.tool is not second.tool or complete:
                        return [left, *self._parts(right)]
                elif first and second and len(second.filled.values) > 1 and not first.missing:
                    return [left, *self._parts(right)]
                elif first and not first.missing and len(first.filled.values) > 1:  # "5 to Ann and 7 to Bob"
                    again = assess(right, first.tool, self.tools)
                    if len(again.filled.values) > 1 and not again.missing and not again.left:
                        lead = tuple(each for each in first.hits if each.kind == "word")
                        return [left, *self._parts(replace(right, tokens=lead + right.tokens))]
        return [clause]

    def _carry_out(self, clause: Clause) -> bool:
        match = choose(clause, self.tools, self._recent)
        if match is None or (clause.has("advice") and match.tool.effect == "reads" and match.missing):
            self._stumbled |= bool(clause.verb)
            return False
        tool, say = match.tool, self.context.say
        writes = tool.effect != "reads" and bool(clause.verb or tool.effect == "writes")
        if clause.waits or writes or clause.test or match.missing or clause.has("it", "them"):
            self._wait()
        if clause.test and not self._allowed_by(clause):
            return True
        if writes:
            self._check_write(match)
        self.reasons.append(self._reason(match))
        formula = next((each for each in match.left if each.kind == "sum"), None)
        if formula and tool.effect == "reads":
            match.left.remove(formula)
            with suppress(SyntaxError, RecursionError):
                self._calculate(ast.parse(formula.value, mode="eval").body, clause)
                self._note_left(match)
                return True
            return False
        self._call_all(match, writes)
        self._note_left(match)
        if match.rival:
            self.notes.append(
                say("{rival} fits the words as well as {tool}.", rival=match.rival.label, tool=tool.label)
            )
        return True

    def _note_left(self, match: Match) -> None:
        unread = [each for each in match.clause.tokens if each in match.left or each.has("limit", "without", "unread")]
        if words := [each.text for each in unread if each not in match.filled.used]:
            self.notes.append(self.context.say("I made no use of these words: {words}.", words=", ".join(words)))

    def _wait(self) -> None:
        if self.pending:
            raise Waiting

    def _check_write(self, match: Match) -> None:
        clause, tool, say = match.clause, match.tool, self.context.say
        if self._stumbled:
            raise Unsure(say("I left “{clause}” undone, because a step before it was not done.", clause=clause.text))
        if match.rival:
            raise Unsure(
                say(
                    "“{clause}” fits both {tool} and {rival}.",
                    clause=clause.text,
                    tool=tool.label,
                    rival=match.rival.label,
                )
            )
        spare = [each for each in clause.tokens if each not in match.filled.used]
        doubts = [each for each in spare if each.has("limit", "without", "above", "below")]
        doubts += [each for each in clause.tokens if each.has("or") and each not in match.filled.guessed]
        if not match.sources:
            doubts += [
                each
                for each in match.left
                if each.literal
                or not match.on_subject
                or verbs(each.senses, "writes")
                or not tool.verbs & {"writes.add", "writes.send", "writes.set", "writes.book", "writes.buy"}
            ]
            doubts += [each for each in spare if each.has("all") and match.filled.guessed]
        if not match.on_subject and not tool.verbs & {"writes.add", "writes.start", "writes.buy", "writes.send"}:
            doubts += [
                each
                for each in clause.tokens
                if each in match.filled.guessed and min(each.senses, default="~")[0] != "~"
            ]
        if doubts:
            words = ", ".join(dict.fromkeys(each.text for each in doubts))
            raise Unsure(
                say(
                    "“{clause}” looks like a job for {tool}, but I can't account for: {words}.",
                    clause=clause.text,
                    tool=tool.label,
                    words=words,
                )
            )

    def _forbidden(self, match: Match, arguments: Json) -> Clause | None:
        """A negated clause that names this call's value, or its verb and no value, or takes the order back."""
        values = {str(each).lower() for each in arguments.values()}
        for rule in [*self._rules, *(each for each in self.clauses if each.negated)]:
            action = verbs(senses_in(rule.tokens), "writes")
            if action and not action & match.tool.verbs:
                continue
            words = [each for each in rule.tokens if each.content and not each.roles and not verbs(each.senses)]
            named = [each for each in words if not each.senses & match.tool.vocabulary]
            if values & {str(each.value).lower() for each in named} or (action and not named):
                return rule
            if rule not in self._rules and not named and rule is self.clauses[-1] and not rule.has("else"):
                return rule
            if rule.tokens[0].has("except") and named and not any(each.literal for each in named) and match.sources:
                return rule
        return None

    def _call_all(self, match: Match, writes: bool) -> list[Call]:
        """One call, or one for each of several values."""
        tool, say = match.tool, self.context.say
        values = dict(match.filled.values)
        for parameter in match.missing:
            values[parameter.name] = self._find(parameter, match, values, writes)
        if tool.name in self._recent and not match.hits and self._steps:  # "And in Paris?" keeps the other arguments
            values = {key: [each] for key, each in self._steps[-1][-1].input.items() if key not in tool.fixed} | values
        if (
            tool.delegates
            and self._steps
            and (match.clause.has("it", "them") or match.clause.waits or self.done and match.clause.verb)
        ):
            facts = "\n".join(map(results.gist, self._steps[-1]))
            values = {key: [f"{each[0]}\n“{facts}”"] for key, each in values.items()}
        many = {each.name for each in tool.parameters if each.many}
        order = [each.name for each in tool.parameters if each.name in values]
        columns = [[values[key]] if key in many else values[key] for key in order]
        paired = len({len(each) for each in columns if len(each) > 1}) == 1 and writes
        if paired and sum(len(each) > 1 for each in columns) > 1:
            raise Unsure(say("I can't tell which values go together in “{clause}”.", clause=match.clause.text))
        rows = list(product(*(each[: MOST_CALLS + 1] for each in columns[:4]), *(each[:1] for each in columns[4:])))
        if len(rows) > MOST_CALLS:
            raise Unsure(say("“{clause}” takes more than {most} calls.", clause=match.clause.text, most=MOST_CALLS))
        made = []
        for row in rows * (2 if match.clause.has("twice") else 1):
            arguments = tool.fixed | dict(zip(order, row, strict=True))
            if writes and (rule := self._forbidden(match, arguments)):
                self.notes.append(
                    say(
                        "I did not call {call}, because of “{rule}”.",
                        call=shown(Call(tool.name, arguments)),
                        rule=rule.text,
                    )
                )
            else:
                made.append(self._call(tool, arguments))
        self._used |= match.filled.used
        self._steps.append(made) if made else None
        self._recent = [tool.name]
        return made

    def _call(self, tool: Tool, arguments: Json) -> Call:
        """The call with its final result, after any retries. One that has yet to be made is noted as pending."""
        call, writes = Call(tool.name, arguments), tool.effect == "writes"
        for attempt in range(1, _ATTEMPTS + 1):
            if not self._made[_key(call)]:
                self.pending.append(call)
                return call
            call = self._made[_key(call)].popleft()
            if not results.went_wrong(call) or attempt == _ATTEMPTS:
                break
            if results.is_passing(call, writes=writes):
                call = Call(call.name, call.input)
            elif (
                attempt < 2
                and not tool.delegates
                and (better := results.corrected(call, tool.parameters, writes=writes))
            ):
                self.notes.append(
                    self.context.say("{call} failed, so I took the value that its error names.", call=shown(call))
                )
                call = Call(call.name, better)
            else:
                break
        self._stumbled |= results.went_wrong(call)
        self.done.append(call)
        return call

    def _find(self, parameter: Parameter, match: Match, values: dict[str, list[Any]], writes: bool) -> list[Any]:
        """An argument that the clause lacks: from another tool, from the steps before, or from another clause."""
        clause, source = match.clause, match.sources.get(parameter.name)
        points_back = clause.has("it", "them") or not match.left
        found: list[Any] = []
        if points_back and not (
            source and (source.filled.used or source.sources or clause.has("all", "first", "last"))
        ):
            found = self._recalled(parameter, match, values, writes) or self._nearby(parameter, match)
        if not found and source:
            self.reasons.append(
                self.context.say(
                    "{tool} needs {name}, which {source} may give.",
                    tool=match.tool.label,
                    name=parameter.name,
                    source=source.tool.label,
                )
            )
            calls = self._call_all(source, False)
            self._wait()
            found = self._picked(parameter, match, calls, writes)
        if not found and not writes and parameter.kind != "text":
            found = self._nearby(parameter, match)
        if not found and not writes and not source:  # "What did Ann order?", where the tool to find Ann needs more
            found = [] if match.left else self._recalled(parameter, match, values, writes)
        if not found:
            raise Unsure(
                self.context.say(
                    "“{clause}” looks like a job for {tool}, but I found no value for {name}.",
                    clause=clause.text,
                    tool=match.tool.label,
                    name=parameter.name,
                )
            )
        if parameter.kind == "number" and len(values) == 1 and _comes_first(match, parameter):
            (other,) = values
            found, values[other] = values[other], found
        return found

    def _picked(self, parameter: Parameter, match: Match, calls: Sequence[Call], writes: bool) -> list[Any]:
        """The values in some results, in the records that the clause's spare words describe."""
        clause = match.clause
        listed = [(each, call) for call in calls if not results.went_wrong(call) for each in results.records(call)]
        if match.left and (writes or len(listed) > 1):
            listed = [(each, call) for each, call in listed if results.mentions_all(each, match.left)]
            match.left = []
        if clause.has("first", "last"):
            listed = listed[:1] if clause.has("first") else listed[-1:]
        found = [value for each, call in listed if (value := results.value_in(each, parameter, call)) is not None]
        several = clause.has("all", "them") or parameter.many or (not writes and not clause.has("it"))
        return found if len(found) == 1 or several else []

    def _recalled(self, parameter: Parameter, match: Match, values: dict[str, list[Any]], writes: bool) -> list[Any]:
        clause = match.clause
        if writes and not (clause.has("it", "them", "first", "last", "article", "that") or self.done or not match.hits):
            return []
        for calls in reversed(self._steps[-3:]):
            if any(map(results.went_wrong, calls)) and writes:
                return []
            keys = [key for key in calls[0].input if key == parameter.name or _alike(key, parameter, self.tools)]
            given = (
                list({compact(call.input.get(keys[0])): call.input.get(keys[0]) for call in calls}.values())
                if keys
                else []
            )
            same = calls[0].name == match.tool.name
            if parameter.kind == "text" and not (same and given and not writes):
                about = clause.has("it", "them", "that") or senses_in(clause.tokens) & senses_in(
                    tokenize(calls[0].name.replace("_", " "))
                )
                wrote = any(each.name == calls[0].name and each.effect == "writes" for each in self.tools)
                return (
                    given
                    if wrote and clause.has("it")
                    else ["\n".join(map(results.gist, calls))]
                    if about and not wrote
                    else []
                )
            quantity = parameter.kind in ("number", "any") and "code" not in parameter.roles
            if given and not (quantity and (clause.verb or clause.has("it", "that"))):
                given = given[0] if parameter.many and isinstance(given[0], list) else given
                return (
                    [as_type(each, parameter) for each in given]
                    if len(given) == 1 or not writes or clause.has("them", "all")
                    else []
                )
            if found := self._picked(parameter, match, calls, writes):
                return found
            if given and not clause.has("it"):
                return given
        return []

    def _nearby(self, parameter: Parameter, match: Match) -> list[Any]:
        """A value from another clause of the task, or one that an earlier message or the system prompt labels."""
        clause = match.clause
        others = [each for each in self.clauses if not each.negated or clause.has("it") or match.tool.effect == "reads"]
        places = [[t for t in each.tokens if t not in clause.tokens] for each in others] + [list(clause.test[1:])]
        earlier = [*self.context.texts("user")[-6:][::-1], self.context.system]
        places += [tokenize(each[:2000]) for each in earlier if each and each != self.context.task]
        for i, tokens in enumerate(places):
            verb = tokens[0] if tokens and verbs(tokens[0].senses) else None
            filled = fill(replace(match.tool, parameters=(parameter,)), tokens, verb, sure=i > len(others))
            found = filled.values.get(parameter.name, [])
            if found and not filled.guessed and (len(found) == 1 or match.tool.effect == "reads"):
                self._used |= filled.used
                return found
        return []

    def _allowed_by(self, clause: Clause) -> bool:
        test, say = clause.test, self.context.say
        if test not in self._verdicts:
            self._verdicts[test] = self._judge(clause)
        if (verdict := self._verdicts[test]) is None:
            raise Unsure(
                say(
                    "I can't tell whether “{condition}” holds, so I left “{clause}” undone.",
                    condition=clause.condition,
                    clause=clause.text,
                )
            )
        if not verdict:
            self.notes.append(
                say(
                    "“{condition}” does not hold, so I left “{clause}” undone.",
                    condition=clause.condition,
                    clause=clause.text,
                )
            )
        return verdict

    def _judge(self, clause: Clause) -> bool | None:
        opener, *claim = clause.test
        if opener.has("otherwise", "so"):
            if self._verdicts:
                verdict = [*self._verdicts.values()][-1]
                return None if verdict is None else verdict == opener.has("so")
            before = self.clauses[max(self.clauses.index(clause) - 1, 0)] if clause in self.clauses else clause
            claim = [each for each in before.tokens if each not in self._used and GET not in each.senses]
        cut = next(
            (i for i, each in enumerate(claim) if each.has("above", "below", "at_least", "at_most", "equal")),
            len(claim),
        )
        readers = [each for each in self.tools if each.effect != "writes" and not each.delegates]
        probe = Clause(tuple(claim[:cut]) or (opener,), question=True, test=(opener, *clause.tokens))
        match = choose(probe, readers)
        if match is None and not self.done:  # "Close ticket 5 if it is a duplicate"
            subject = [each for each in clause.tokens if each is not clause.verb and not each.has("it")]
            matches = [assess(Clause((*claim[:cut], *subject), question=True), each, readers) for each in readers]
            ready = [
                each
                for each in matches
                if each.tool.effect == "reads" and not each.missing and each.filled.used - each.filled.guessed
            ]
            match = max(ready, key=lambda each: each.score, default=None)
        if match and not (
            self.done and self.done[-1].name == match.tool.name and not match.filled.used - match.filled.guessed
        ):
            self._call_all(match, False)
            self._wait()
            claim = [each for each in claim if each not in match.filled.used]
        if not self._steps or len(self._steps[-1]) != 1 or results.went_wrong(call := self._steps[-1][0]):
            return None
        tool = next((each for each in self.tools if each.name == call.name), None)
        verdict = results.holds(claim, tool.vocabulary if tool else frozenset(), call) if claim else None
        return None if verdict is None else verdict != opener.has("unless", "otherwise")

    def _calculate(self, node: ast.expr, clause: Clause) -> Any:
        """A formula, one operation at a time, with tools that each know one."""
        if not isinstance(node, ast.BinOp):
            return ast.literal_eval(node)
        operands = [self._calculate(each, clause) for each in (node.left, node.right)]
        sign = _SIGNS[type(node.op)]
        wanted = senses_in(tokenize(f"1 {sign} 1")) - {"reads.calculate"}
        able = [
            each
            for each in self.tools
            if each.effect == "reads" and wanted & (each.verbs | each.subject | each.described)
        ]
        tool = max(able, key=lambda each: bool(wanted & each.verbs), default=None)
        numbers = [each for each in tool.parameters if each.kind in ("number", "any")] if tool else []
        if tool is None or len(numbers) != 2:
            raise Unsure(self.context.say("No tool does the “{sign}” in “{clause}”.", sign=sign, clause=clause.text))
        call = self._call(
            tool, {each.name: as_type(value, each) for each, value in zip(numbers, operands, strict=True)}
        )
        self._wait()
        self._steps.append([call])
        if (
            results.went_wrong(call)
            or (value := results.value_in(results.parsed(call.result), replace(numbers[0], name="result"), call))
            is None
        ):
            raise Unsure(self.context.say("{call} gave no number to go on with.", call=shown(call)))
        return value

    def _reason(self, match: Match) -> str:
        words = ", ".join(each.text for each in match.hits if each.content) or spelled(
            [each for each in match.clause.tokens if each in match.filled.used]
        )
        return self.context.say(
            "For “{clause}” I chose {tool}: its name, description and arguments best fit the words “{words}”.",
            clause=match.clause.text,
            tool=match.tool.label,
            words=words,
        )

    def _why_not(self, clause: Clause) -> str:
        said = senses_in(clause.tokens)
        writer = next((each for each in self.tools if each.effect != "reads" and said & each.verbs), None)
        if writer and not clause.verb:
            return self.context.say(
                "“{clause}” is not an order, so I did not call {tool}, which may change something.",
                clause=clause.text,
                tool=writer.label,
            )
        return self.context.say("I found no tool whose name or description fits “{clause}”.", clause=clause.text)


def shown(call: Call) -> str:
    return f"{call.name}({', '.join(f'{key}={compact(value)}' for key, value in call.input.items())})"


def _key(call: Call) -> str:
    return compact([call.name, sorted(call.input.items())])


def _earlier_steps(context: Context, earlier: list[Call]) -> tuple[list[list[Call]], list[str]]:
    """The last calls before the task, grouped by reply, and the tool of the exchange just before, if it used one."""
    steps: list[list[Call]] = []
    recent: list[str] = []
    end, adjacent = len(earlier), True
    for turn in reversed(context.turns[max(context.task_index - 20, 0) : context.task_index]):
        if count := len(of_type(turn["content"], "tool_use")):
            calls = earlier[end - count : end]
            steps.insert(0, [each for each in calls if each.name == calls[-1].name])
            recent = recent or ([calls[-1].name] if adjacent else [])
            end -= count
        adjacent &= turn["role"] != "user" or bool(of_type(turn["content"], "tool_result"))
    return steps, recent


def _is_bare(clauses: list[Clause]) -> bool:
    return (
        len(clauses) == 1
        and not (clauses[0].verb or clauses[0].question or clauses[0].negated)
        and len(clauses[0].tokens) < 5
        and any(each.content for each in clauses[0].tokens)
    )


def _alike(key: str, parameter: Parameter, tools: Sequence[Tool]) -> bool:
    """Whether an argument of another name holds the same kind of thing, as `city` and `location` do."""
    others = [each for tool in tools for each in tool.parameters if each.name == key]
    return parameter.kind in ("place", "path", "url", "email") and any(each.kind == parameter.kind for each in others)


def _comes_first(match: Match, parameter: Parameter) -> bool:
    """In "divide it by 4" and "subtract 4" the earlier result is the first operand; in "divide 4 by it" it is not."""
    first, *_ = match.tool.parameters
    if (
        parameter is first
        or first.kind != "number"
        or not match.tool.verbs & {"reads.minus", "reads.divide", "reads.power", "reads.plus", "reads.times"}
    ):
        return False
    tokens = match.clause.tokens
    number = next((i for i, each in enumerate(tokens) if each.kind == "number"), 0)
    if "reads.minus" in match.tool.verbs:
        return not tokens[number - 1].has("source")
    return not any(each.has("it", "that") for each in tokens[number:])
