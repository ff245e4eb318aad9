"""Reads a whole task into steps before anything is called. If any clause is in doubt, no step may write."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from ..blocks import of_type
from ..context import Context
from . import guards
from .choice import choose, is_told, parts
from .clauses import Clause
from .conditions import check_for
from .delegation import steps_told_of
from .guesses import guessed_in
from .links import SHAPED, complete
from .permission import asked_about
from .readings import NAME, weight
from .steps import Step, Unsure
from .task import clauses_for, is_ban, is_hedged, read_task
from .tokens import STOP, Token, keys_in, tokenize
from .tools import Parameter, Tool, read_tools
from .vocabulary import GET

_LONGEST = 100  # tokens of a clause, a quotation being one
_TURNS_RECALLED = 20


class Plan:
    def __init__(self, context: Context) -> None:
        self.context, say = context, context.say
        self.tools = read_tools(list(context.tools.values()))
        self.past = _past_steps(context, self.tools) + steps_told_of(context.instruction)
        self.clauses = read_task(context, self.tools)
        self.bans = [each for each in self.clauses if is_ban(each, self.tools)]
        self.rules = [each for each in clauses_for(context.system[:4000], self.tools) if each.negated]
        self.steps: list[Step] = []
        banned = [each for each in self.bans if each is not self.clauses[0] or not each.has("retract")]
        self.notes = [say("Left alone, as asked: “{clause}”.", clause=each.text) for each in banned]
        self.gaps: list[str] = []  # what was not understood
        self._in_doubt = is_hedged(self.clauses, self.bans)
        if any(len(each.tokens) + len(each.test) > _LONGEST for each in self.clauses):
            self.gaps.append(say("I read sentences of up to {most} words. Put a longer text in quotes.", most=_LONGEST))
            return
        self._read([each for each in self.clauses if each not in self.bans])
        held = [each for each in self.steps if each.writes or (each.tool.delegates and each.clause.orders_change)]
        for each in self.steps[self.steps.index(held[0]) :] if self._in_doubt and held else ():  # later ones lean on it
            self.gaps.append(
                say("I left “{clause}” undone, as I can't follow the whole task.", clause=each.clause.text)
            )
            self.steps.remove(each)

    @property
    def spare(self) -> list[str]:
        """The words that no step has a use for, and that no gap or note names. A common one counts beside a value."""
        steps, used = [each for each in self.steps if not each.tool.delegates], self.used
        told, found = " ".join([*self.gaps, *self.notes]), []
        for tokens in ((*each.clause.background, *each.clause.tokens, STOP) for each in steps):
            beside = {a for a, b in pairwise(tokens) if b in used and b.kind == "word"}
            words = [each for each in guards.spare(tokens, steps) if not each.has("common") or each in beside]
            found += [each.text for each in words if each.content or each.has("negation", "without", "later", "limit")]
        return [each for each in dict.fromkeys(found) if each not in told and each not in {t.text for t in used}]

    @property
    def used(self) -> frozenset[Token]:
        return frozenset().union(*(each.used for each in self.steps))

    def _read(self, clauses: list[Clause]) -> None:
        told = [each for each in clauses if not each.test and not self._stands_alone(each)]
        requests = [each for each in clauses if each.verb or each.question or each not in told]
        statements, failed = [each for each in told if not self._asks_for_a_tool(each)], []
        for whole in requests:
            facts = told if whole in told or whole.test else statements  # no request sways one that stands alone
            for clause in parts(replace(whole, background=self._facts(whole, facts)), self.tools):
                failed += [(clause, why, len(self.steps)) for why in self._try(clause)]
        if clauses and not self.steps and all(self._is_small_talk(each[0]) for each in failed):
            together = Clause(_joined(clauses)[:-1], question=bool(failed))  # the statements may ask together
            failed = failed or [(together, "", 0)]
            doubts = [doubt for each in parts(together, self.tools) for doubt in self._try(each)]
            failed = [(each, why or doubt, 0) for doubt in doubts for each, why, _ in failed]
        for clause, why, place in failed:
            if not (self.steps and self._is_covered(clause)):
                self.gaps.append(why)
                writes = [(i, each.tool.grave) for i, each in enumerate(self.steps) if each.writes]
                self._in_doubt |= any(i >= place or (grave and clause.orders_change) for i, grave in writes)
        fragments = [e for e in told if not (e.verb or e.question or e.tokens[4:] or e.has("actor", "doer", "copula"))]
        for step, each in product([each for each in self.steps if each.writes], fragments):  # "Lock it. Tomorrow."
            stray = [e for e in guards.spare(each.tokens, self.steps) if e in step.clause.background]
            if stray := [word for word in stray if guards.matters(word, each.tokens, step)]:
                self.gaps.append(self._unaccounted(step, stray))
                self._in_doubt = True

    def _stands_alone(self, clause: Clause) -> bool:
        """Whether a clause asks for something by itself. If not, it may hold facts for one that does."""
        step = None if clause.negated else choose(clause, self.tools, self.past)
        if clause.question or (clause.verb and not clause.verb.has("wish")):
            return bool(step and not step.missing and (is_told(step) or step.tool.delegates))
        if any(each.delegates for each in self.tools):  # "Square 14", whose verb only an agent's tool has
            return bool(step and step.hits and not clause.has("actor", "doer", "copula")) or bool(clause.verb)
        if not step or step.missing or step.rivals or guards.doubts(step):
            return False
        ordered = any(each.verb and not each.negated for each in self.clauses)
        vague = any(e.points or not any(t.content for t in e.tokens[1:]) for e in self.clauses if e.verb or e.question)
        remark = clause.has("doer", "copula", "reported") or (ordered and step.writes) or vague
        remark |= clause.tokens[0].has("name")  # "I am tracing my family"
        return any(weight(each, step.tool) >= NAME for each in step.hits) and bool(clause.verb or not remark)

    def _asks_for_a_tool(self, clause: Clause) -> bool:
        step = (clause.question or clause.verb) and not clause.has("wish", "doer") and choose(clause, self.tools)
        return bool(step and is_told(step))

    def _facts(self, request: Clause, told: list[Clause]) -> tuple[Token, ...]:
        """An order to change something holds no facts for another. A ban may: "Don't close 4, just read it"."""
        orders = [each for each in told if each.verb and not each.has("wish", "doer")]
        orders = [each for each in orders if each.points or (each.orders_change and request.orders_change)]
        facts = [each for each in told if each is not request and each not in orders]
        if any(each.literal for each in request.tokens) or (request.orders_change and not request.has("it")):
            return _joined(facts)
        left_out = {each.verb for each in self.bans}
        return tuple(each for each in _joined(facts + self.bans) if each not in left_out)

    def _is_small_talk(self, clause: Clause) -> bool:
        """ "Save me!", "What do you think?", "Let's go slow": it names no thing, and no action of a tool."""
        words = [each for each in clause.tokens if each.content and not each.has("common") and each is not clause.verb]
        acts = any(keys_in(clause.tokens) & each.verbs for each in self.tools if each.effect != "reads")
        orders = clause.orders_change and clause.has("it", "them")
        return not (acts or orders or clause.test or guards.spare(words, self.steps))

    def _is_covered(self, clause: Clause) -> bool:
        """Whether a request that no tool took leaves nothing undone: it lends a value, or is small talk."""
        idle = [each for each in self.tools if all(each is not e.tool for step in self.steps for e in step.chain)]
        if any(clause.action & each.verbs - {GET, "reads.search", "reads.calculate"} for each in idle):
            return False
        lends, acts = not self.used.isdisjoint(clause.tokens), any(clause.action & each.verbs for each in self.tools)
        if clause.orders_change and not clause.has("addressee", "wish") and (acts or any(e.writes for e in self.steps)):
            return self._is_small_talk(clause) and not lends
        return lends or (self._is_small_talk(clause) and not clause.has("advice"))

    def _try(self, clause: Clause) -> list[str]:
        say = self.context.say
        try:
            step = self._step_for(clause)
        except Unsure as doubt:
            return [str(doubt)]
        if self.steps and _repeats(step, self.steps[-1]):
            return [self._why_not(clause)] if step.left else []
        self.steps.append(step)
        if asked_about(clause, self.tools) not in (None, step.tool) and clause.has("advice", "if", "hedge"):
            self.notes.append(self._why_not(clause))
        if not (
            is_told(step) or step.hits or step.again or step.writes or step.tool.delegates or step.tool.answers_anything
        ):
            self.notes.append(say("{tool} is a guess: the task has none of its words.", tool=step.tool.label))
        return []

    def _step_for(self, clause: Clause) -> Step:
        say, before = self.context.say, [*self.past, *self.steps]
        banned = [e for e in self.tools if e.effect != "reads" and guards.forbidding(Step(e, clause), {}, self.bans)]
        allowed = [each for each in self.tools if each not in banned]
        if not (step := choose(clause, allowed, before) or choose(clause, banned, before)):
            raise Unsure(self._why_not(clause))
        if clause.test:
            step.check = check_for(step, self.tools, self.steps, self.past)
        if step.tool.delegates:
            return step
        if step.rivals:  # two reads may both be made
            fields = {"clause": clause.text, "tool": step.tool.label, "rival": step.rivals[0].tool.label}
            self.notes.append(say("“{clause}” fits both {tool} and {rival}.", **fields))
            both = [step, *step.rivals]
            if both[2:] or any(e.writes or e.missing or guards.doubts(e) or not is_told(e) for e in both):
                raise Unsure(self.notes.pop())
            self.steps += step.rivals
        earlier = [each for each in self.context.texts("user")[:-9:-1] if each != self.context.task]
        messages: list[Sequence[Token]] = [tokenize(each[:2000])[:_LONGEST] for each in (*earlier, self.context.system)]
        shaped = [token for each in self.clauses for token in each.tokens if token.kind in SHAPED and not each.negated]
        messages[:0] = [] if step.writes else [[each for each in shaped if each not in step.used]]
        complete(step, self.bans, messages, before)
        if step.missing and not step.formula:
            raise Unsure(self.lacking(step, step.missing))
        if doubts := guards.doubts(step):
            raise Unsure(self._unaccounted(step, doubts))
        if step.runner_up and not step.rivals:
            fields = {"tool": step.tool.label, "rival": step.runner_up.label}
            self.notes.append(say("{tool} is a guess: {rival} fits almost as well.", **fields))
        self.notes += [self.guessing(each, loose) for each in step.chain if (loose := guessed_in(each, before))]
        return step

    def guessing(self, step: Step, parameters: list[Parameter]) -> str:
        say, fields = self.context.say, {"name": ", ".join(each.name for each in parameters), "tool": step.tool.label}
        if step.tool.grave:
            raise Unsure(say("I would have to guess {name} for {tool}, which is hard to undo.", **fields))
        return say("I guessed {name} for {tool}: the task can be read in other ways.", **fields)

    def lacking(self, step: Step, parameters: list[Parameter]) -> str:
        fields = {"clause": step.clause.text, "tool": step.tool.label, "name": ", ".join(e.name for e in parameters)}
        return self.context.say("“{clause}” looks like a job for {tool}, but I found no value for {name}.", **fields)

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
    clause, takes = step.clause, any(each.step is last and not each.argument for each in step.links.values())
    if step.tool is not last.tool or step.tool.delegates or clause.waits or clause.test or clause.has("same") or takes:
        return False
    twice = step.writes and clause.verb and last.clause.verb and not (step.used or step.links)
    return not twice and {each.text for each in step.used} <= {each.text for each in last.used}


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
