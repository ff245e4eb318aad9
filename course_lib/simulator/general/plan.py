"""Reads a whole task into steps before anything is called. If any clause is in doubt, no step may write."""

from dataclasses import replace

from ..blocks import of_type
from ..context import Context
from . import guards
from .choice import choose, parts
from .clauses import Clause
from .conditions import check_for
from .links import complete
from .permission import asked_about
from .readings import NAME, weight
from .steps import Step, Unsure
from .task import clauses_for, is_ban, is_hedged, read_task
from .tokens import STOP, Token, tokenize
from .tools import Tool, read_tools
from .vocabulary import verbs

_LONGEST = 100  # tokens of a clause, a quotation being one
_TURNS_RECALLED = 20


class Plan:
    def __init__(self, context: Context) -> None:
        self.context, say = context, context.say
        self.tools = read_tools(list(context.tools.values()))
        self.past = _past_steps(context, self.tools)
        self.clauses = read_task(context, self.tools)
        self.bans = [each for each in self.clauses if is_ban(each, self.tools)]
        self.rules = [each for each in clauses_for(context.system[:4000], self.tools) if each.negated]
        self.steps: list[Step] = []
        self.notes = [say("Left alone, as asked: “{clause}”.", clause=each.text) for each in self.bans]
        self.gaps: list[str] = []  # what was not understood
        self._lost = False
        self._in_doubt = is_hedged(self.clauses, self.bans, self.tools)
        if any(len(each.tokens) + len(each.test) > _LONGEST for each in self.clauses):
            self.gaps.append(say("I read sentences of up to {most} words. Put a longer text in quotes.", most=_LONGEST))
            return
        self._read([each for each in self.clauses if each not in self.bans])
        held = [each for each in self.steps if each.writes or (each.tool.delegates and each.clause.orders_change)]
        if self._in_doubt and held:
            self._give_up(held[0])

    @property
    def spare(self) -> list[Token]:
        """The words that no step has a use for, and that no gap names."""
        steps = [each for each in self.steps if not each.tool.delegates]
        read = [e for e in self.clauses if e not in self.bans and not any(e.text in gap for gap in self.gaps)]
        return [
            word for each in read if steps for word in guards.unaccounted(each.tokens, steps) if word.kind == "word"
        ]

    @property
    def used(self) -> frozenset[Token]:
        return frozenset().union(*(each.used for each in self.steps))

    def _read(self, clauses: list[Clause]) -> None:
        told = [each for each in clauses if not each.test and not self._stands_alone(each)]
        requests = [each for each in clauses if each.verb or each.question or each not in told]
        if clauses and not requests:  # nothing but statements, which may ask together
            requests, told = [Clause(_joined(clauses)[:-1])], []
        failed = []
        for whole in requests:
            for clause in parts(replace(whole, background=self._facts(whole, told)), self.tools):
                failed += self._try(clause)
        unread = [(each, "") for each in told if each not in requests and self.steps] + failed
        for clause, why in [each for each in unread if not self._is_covered(each[0])]:
            fed = [each for each in self.steps if each.used & {*clause.tokens}]
            stray = guards.unaccounted(clause.tokens, self.steps)
            weighty = any(guards.matters(word, clause.tokens, step) for word in stray for step in self.steps)
            if clause.is_statement and not (why or weighty) and (stray or not any(s.writes for s in self.steps)):
                continue
            self.gaps.append(self._unaccounted(fed[0], stray) if fed and stray else why or self._why_not(clause))
            self._in_doubt = True
            if fed:
                self._give_up(fed[0])

    def _give_up(self, step: Step) -> None:
        """Leaves a step undone, and those after it, which may lean on it."""
        start = self.steps.index(step)
        self.gaps += [self._left(each.clause) for each in self.steps[start:]]
        del self.steps[start:]

    def _stands_alone(self, clause: Clause) -> bool:
        """Whether a clause asks for something by itself. If not, it may hold facts for one that does."""
        step = None if clause.negated else choose(clause, self.tools, self.past)
        if clause.question or (clause.verb and not clause.verb.has("wish")):
            return bool(step and not step.missing)
        if any(each.delegates for each in self.tools):  # "Square 14", whose verb only an agent's tool has
            return clause.tokens[0].content and any(each.literal for each in clause.tokens[1:2])
        if not step or step.missing or step.rival or guards.doubts(step, self.tools):
            return False
        ordered = any(each.verb and not each.negated for each in self.clauses)
        remark = clause.has("doer", "copula", "reported") or (ordered and step.writes)
        return any(weight(each, step.tool) >= NAME for each in step.hits) and bool(clause.verb or not remark)

    def _facts(self, request: Clause, told: list[Clause]) -> tuple[Token, ...]:
        """An order to change something holds no facts for another. A ban may: "Don't close 4, just read it"."""
        orders = [e for e in told if e.verb and not e.verb.has("wish")]
        orders = [e for e in orders if e.orders_change or e.points or (e.verb and verbs(e.verb.senses, "writes"))]
        facts = _joined([each for each in told if each is not request and each not in orders])
        if any(each.literal for each in request.tokens) or (request.orders_change and not request.has("it")):
            return facts
        things = frozenset().union(*(each.subject | each.described for each in self.tools if each.effect == "reads"))
        named = [t for ban in self.bans for t in ban.tokens if t.literal or (t.content and t.keys & things)]
        return (*facts, *named, STOP) if named else facts

    def _is_covered(self, clause: Clause) -> bool:
        """Whether a clause that no tool took leaves nothing undone: it lends a value, and has no stray word."""
        if clause.verb and verbs(clause.verb.senses, "writes") and not clause.has("addressee", "wish"):
            return False
        idle = clause.is_statement and not any(each.content or each.senses for each in clause.tokens)
        return bool(idle or self.used & {*clause.tokens}) and not guards.unaccounted(clause.tokens, self.steps)

    def _try(self, clause: Clause) -> list[tuple[Clause, str]]:
        try:
            if self._lost and clause.points:  # its "it" may be what a clause that was not understood would give
                raise Unsure(self._left(clause))
            step = self._step_for(clause)
        except Unsure as doubt:
            self._lost = bool(clause.verb)
            return [(clause, str(doubt))]
        if not (self.steps and _repeats(step, self.steps[-1])):
            self.steps.append(step)
        elif step.left and not step.hits:
            return [(clause, self._why_not(clause))]
        return []

    def _step_for(self, clause: Clause) -> Step:
        say, before = self.context.say, [*self.past, *self.steps]
        banned = [e for e in self.tools if e.effect != "reads" and guards.forbidding(Step(e, clause), {}, self.bans)]
        step = choose(clause, [each for each in self.tools if each not in banned], before)
        if not (step := step or choose(clause, banned, before)):
            raise Unsure(self._why_not(clause))
        if clause.test:
            step.check = check_for(step, self.tools, self.steps, self.past)
        if step.rival:
            fields = {"clause": clause.text, "tool": step.tool.label, "rival": step.rival.label}
            raise Unsure(say("“{clause}” fits both {tool} and {rival}.", **fields))
        if step.tool.delegates:
            return step
        earlier = [each for each in self.context.texts("user")[:-9:-1] if each != self.context.task]
        complete(step, self.bans, [tokenize(each[:2000])[:_LONGEST] for each in (*earlier, self.context.system)])
        fields = {"clause": clause.text, "tool": step.tool.label, "name": ", ".join(each.name for each in step.missing)}
        if step.missing and not step.formula:
            raise Unsure(say("“{clause}” looks like a job for {tool}, but I found no value for {name}.", **fields))
        if doubts := guards.doubts(step, self.tools):
            raise Unsure(self._unaccounted(step, doubts))
        return step

    def _left(self, clause: Clause) -> str:
        return self.context.say("I left “{clause}” undone, as I can't follow the whole task.", clause=clause.text)

    def _unaccounted(self, step: Step, words: list[Token]) -> str:
        listed = ", ".join(each.text for each in words if each.kind != "mark")
        fields = {"clause": step.clause.text, "tool": step.tool.label, "words": listed}
        return self.context.say("“{clause}” looks like a job for {tool}, but I can't account for: {words}.", **fields)

    def _why_not(self, clause: Clause) -> str:
        say, text = self.context.say, clause.text
        if not (tool := asked_about(clause, self.tools)):
            return say("I found no tool whose name or description fits “{clause}”.", clause=text)
        fields = {"clause": text, "tool": tool.label}
        why = say("“{clause}” is not an order, so I did not call {tool}, which may change something.", **fields)
        return why + " " + say("Its description: “{text}”", text=tool.description[:300]) if tool.description else why


def _joined(clauses: list[Clause]) -> tuple[Token, ...]:
    return tuple(token for each in clauses for token in (*each.tokens, STOP))[-_LONGEST:]


def _repeats(step: Step, last: Step) -> bool:
    """Two clauses in a row may ask one thing: "Check the list. What is on it?"."""
    if step.tool is not last.tool or step.tool.delegates or step.clause.waits or step.clause.has("same"):
        return False
    ordered_twice = step.writes and step.clause.verb and last.clause.verb
    takes_result = any(each.step is last and not each.argument for each in step.links.values())
    return step.used <= last.used and not ordered_twice and not takes_result


def _past_steps(context: Context, tools: list[Tool]) -> list[Step]:
    """The calls of earlier tasks, as steps that have run."""
    counts = [len(of_type(turn["content"], "tool_use")) for turn in context.turns[: context.task_index]]
    steps, end = [], sum(counts)
    for count in filter(None, counts[: -_TURNS_RECALLED - 1 : -1]):
        calls, end = context.calls[end - count : end], end - count
        for tool in reversed(tools):
            if own := [each for each in calls if each.name == tool.name and tool.fixed.items() <= each.input.items()]:
                steps.append(Step(tool, Clause(()), calls=own))
    return steps[::-1]
