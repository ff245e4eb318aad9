"""Reads a whole task into steps before anything is called. If an order is in doubt, no step may write."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from ..blocks import of_type, text_in
from ..context import Context
from . import guards
from .arguments import CUED, Value, fill
from .choice import NAME, assess, choose, parts, weight
from .clauses import Clause, read_clauses
from .conditions import check_for
from .permission import asked_about
from .steps import Step, Unsure
from .tokens import Token, keys_in, spelled, tokenize
from .tools import Tool, read_tools
from .vocabulary import Senses, has_form, index, verbs

_LONGEST_CLAUSE = 100  # tokens, a quotation being one
_TURNS_RECALLED = 20
_STOP = Token(".", "mark", ".", "")


class Plan:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.tools = read_tools(list(context.tools.values()))
        self.steps: list[Step] = []
        self.notes: list[str] = []  # what is rightly left undone, or done with a caveat
        self.gaps: list[str] = []  # what was not understood
        self.past = _past_steps(context, self.tools)
        own = frozenset().union(*(each.verbs for each in self.tools))
        names = {parameter.name for each in self.tools for parameter in each.parameters}
        self.clauses = _clauses(_with_names_as_words(context.instruction, context.tools), own, names)
        if context.task_index > 1 and _is_bare(self.clauses) and _was_declined(context):  # "Which city?" "Oslo."
            self.clauses = (
                read_clauses(text_in(context.turns[context.task_index - 2]["content"])[:1000], own) + self.clauses
            )
        self.bans = [each for each in self.clauses if self._is_ban(each)]
        self.notes += [context.say("Left alone, as asked: “{clause}”.", clause=each.text) for each in self.bans]
        if any(len(each.tokens) + len(each.test) > _LONGEST_CLAUSE for each in self.clauses):
            self.gaps.append(
                context.say(
                    "I read sentences of up to {most} words. Put a longer text in quotes.", most=_LONGEST_CLAUSE
                )
            )
        else:
            self._read([each for each in self.clauses if each not in self.bans])
        self.bans += [each for each in read_clauses(context.system[:4000], own) if each.negated]

    def _is_ban(self, clause: Clause) -> bool:
        """ "Don't send it" is one. "The lamp won't turn on" and "no sugar" are facts."""
        if not clause.negated:
            return False
        first = next(
            i
            for i, each in enumerate(clause.tokens)
            if each.has("negation", "except", "spare") or each is clause.tokens[-1]
        )
        if clause.verb in clause.tokens[: max(first - 2, 0)] and not clause.has("ban"):
            return False  # "Book a seat not by the door" is an order, with a word that will stop it
        flags = frozenset().union(*(p.keys for each in self.tools for p in each.parameters if p.kind == "boolean"))
        if keys_in(clause.tokens) & flags and not clause.verb:
            return False
        acts = any(keys_in(clause.tokens) & each.verbs for each in self.tools if each.effect != "reads")
        opens = clause.tokens[0].has("negation", "except", "spare") and not clause.tokens[0].has("cannot")
        return bool(clause.verb) or opens or clause.has("retract", "ban") or (acts and not clause.has("cannot"))

    def _read(self, clauses: list[Clause]) -> None:
        told = [each for each in clauses if not each.test and not self._stands_alone(each)]
        if all(each in told and not (each.verb or each.question) for each in clauses) and clauses:
            clauses, told = [Clause(_joined(clauses)[:-1])], []  # nothing but statements, which may ask together
        failed: list[tuple[Clause, str]] = []
        for whole in (each for each in clauses if each.verb or each.question or each not in told):
            facts = _joined(each for each in told if each is not whole and _may_tell(each))
            if not any(each.literal for each in whole.tokens) and (whole.has("it") or not whole.orders_change):
                facts += tuple(
                    token for ban in self.bans for token in ban.tokens if token.literal
                )  # "Don't close 4, just read"
            for clause in parts(replace(whole, background=facts), self.tools):
                try:
                    self._add(clause)
                except Unsure as doubt:
                    failed.append((clause, str(doubt)))
        used = frozenset().union(*(each.used for each in self.steps))
        for clause in (
            takewhile(lambda each: each in told and each.is_statement, reversed(clauses)) if self.steps else ()
        ):
            if _may_be_order(clause, used, self.steps[-1].tool):  # "Water the beans, and the peas too"
                try:
                    self._add(clause)
                except Unsure as doubt:
                    failed.append((replace(clause, tokens=()), str(doubt)))
        for step in [each for each in self.steps if self._skips_a_tool(each, used)]:
            self.steps.remove(step)
            spare = [each for each in step.clause.background if each.kind == "number" and each not in used]
            failed.append((replace(step.clause, tokens=()), self._unaccounted(step, spare)))
        failed = [
            (each, why)
            for each, why in failed
            if not each.tokens or each.orders_change or not (self.steps and _is_idle(each, used))
        ]
        self.gaps += [why for _, why in failed]
        taken_back = [each for each in self.bans if _takes_back(each, self.clauses)]
        if taken_back or any(each.orders_change or each.test or not each.tokens for each, _ in failed):
            held = [each for each in self.steps if each.writes or (taken_back and each.tool.delegates)]
            self.steps = self.steps[: self.steps.index(held[0])] if held else self.steps
            self.gaps += [
                self.context.say(
                    "I left “{clause}” undone, because I can't follow the whole task.", clause=each.clause.text
                )
                for each in held
            ]

    def _skips_a_tool(self, step: Step, used: frozenset[Token]) -> bool:
        """Whether a step takes one of several stated numbers, when another tool may have to work on them first."""
        numbers = {each for each in step.clause.background if each.kind == "number"}
        others = [
            each
            for each in self.tools
            if each is not step.tool and sum(p.kind == "number" for p in each.parameters) > 1
        ]
        return bool(numbers & step.used and numbers - used and others)

    def _unaccounted(self, step: Step, words: list[Token]) -> str:
        fields = {"clause": step.clause.text, "tool": step.tool.label, "words": ", ".join(each.text for each in words)}
        return self.context.say("“{clause}” looks like a job for {tool}, but I can't account for: {words}.", **fields)

    def _stands_alone(self, clause: Clause) -> bool:
        """Whether a clause asks for something by itself. If not, it may hold facts for one that does."""
        if clause.negated:
            return False
        step = choose(clause, self.tools, self.past)
        if clause.question or (clause.verb and not clause.verb.has("wish")):
            return bool(step and not step.missing)
        if (
            clause.tokens[0].content
            and clause.tokens[1:2]
            and clause.tokens[1].literal
            and any(each.delegates for each in self.tools)
        ):
            return True  # "Square 14", whose verb only an agent's tool has
        if not step or step.missing or guards.doubts(step) or (clause.has("doer", "copula") and not clause.verb):
            return False
        ordered = any(each.verb and each is not clause and not each.negated for each in self.clauses)
        named = any(weight(each, step.tool) >= NAME for each in step.hits)
        return named and not (ordered and step.writes and not clause.verb) and not step.tool.delegates

    def _add(self, clause: Clause) -> None:
        say, before = self.context.say, [*self.past, *self.steps]
        banned = [
            each
            for each in self.tools
            if each.effect == "writes" and guards.forbidding(Step(each, clause), {}, self.bans)
        ]
        step = choose(clause, [each for each in self.tools if each not in banned], before)
        step = step or choose(clause, banned, before) or self._any_agent(clause, before)
        if step is None:
            raise Unsure(self._why_not(clause))
        fields = {"clause": clause.text, "tool": step.tool.label}
        if clause.test:
            step.check = check_for(step, self.tools, self.steps, self.past)
        if not step.tool.delegates:
            self._complete(step)
            if step.missing and not step.formula:
                fields["name"] = ", ".join(each.name for each in step.missing)
                raise Unsure(say("“{clause}” looks like a job for {tool}, but I found no value for {name}.", **fields))
            if doubts := guards.doubts(step):
                raise Unsure(self._unaccounted(step, doubts))
            rival = next((each for each in step.others if each.score > step.score - 0.05), None)
            if rival and not step.formula:
                raise Unsure(say("“{clause}” fits both {tool} and {rival}.", rival=rival.tool.label, **fields))
        if not (self.steps and _repeats(step, self.steps[-1])):
            self.steps.append(step)
        elif step.left and not step.hits:
            raise Unsure(self._why_not(clause))

    def _any_agent(self, clause: Clause, before: list[Step]) -> Step | None:
        """With no word to go by, the agents are asked in turn: one that has no tool for the job says so."""
        agents = [assess(clause, each, self.tools, before) for each in self.tools if each.delegates]
        if (
            not agents
            or (self.steps and not clause.verb and not any(each.literal for each in clause.tokens))
            or not any(each.content for each in clause.tokens)
        ):
            return None
        first, *others = sorted(agents, key=lambda each: -each.score)
        return replace(first, others=others)

    def _complete(self, step: Step) -> None:
        """What is still missing may stand in the condition, in a ban, in a whole statement or in an earlier message."""
        clause = step.clause
        points = clause.has("it", "them", "that") or not step.left
        earlier = [
            tokenize(each[:2000])[:_LONGEST_CLAUSE]
            for each in self.context.texts("user")[:-9:-1]
            if each != self.context.task
        ]
        here = [clause.test[1:], *(each.tokens for each in self.bans if clause.has("it") or not step.writes)]
        for parameter in step.missing if points else ():
            if parameter.kind == "text" and clause.background and spelled(clause.background).count(".") == 1:
                if not step.used & {*clause.background} and not any(each.has("wish") for each in clause.background):
                    step.rows[0][parameter.name] = Value(
                        [spelled(clause.background[:-1])], frozenset(clause.background), "quote"
                    )
                    continue
            alone = replace(step.tool, parameters=(parameter,))
            for tokens in filter(None, [*here, *earlier, tokenize(self.context.system[:2000])[:_LONGEST_CLAUSE]]):
                value = fill(alone, tokens, next((each for each in tokens[:2] if verbs(each.senses)), None)).get(
                    parameter.name
                )
                near = tokens in here and not (
                    value and value.kind == "number" and tokens == here[0] and not parameter.is_id
                )
                if (
                    value
                    and not value.rivalled
                    and value.kind != "text"
                    and (near or (value.cue >= CUED and value.kind != "words"))
                ) and (len(value.values) == 1 or not step.writes):
                    step.rows = [row | {parameter.name: value} for row in step.rows]
                    break
        texts = [each for each in step.tool.parameters if each.kind == "text"]
        if (
            len(texts) == 2
            and len(step.missing) == 1
            and step.missing[0] in texts
            and "subject" in {each.name for each in texts}
        ):
            name = step.missing[0].name  # a letter with one text has it for both subject and body
            step.rows = [
                row | {name: row[each.name]} for row in step.rows for each in texts if each.name in row
            ] or step.rows

    def _why_not(self, clause: Clause) -> str:
        say = self.context.say
        if tool := asked_about(clause, self.tools):
            fields = {"clause": clause.text, "tool": tool.label}
            told = (
                say(" Its description says: “{description}”", description=tool.description) if tool.description else ""
            )
            return (
                say("“{clause}” is not an order, so I did not call {tool}, which may change something.", **fields)
                + told
            )
        return say("I found no tool whose name or description fits “{clause}”.", clause=clause.text)


def _clauses(task: str, own_verbs: Senses, own_nouns: set[str]) -> list[Clause]:
    """Without the "No," that may open a follow-up. In "I weigh 70 kg, what is my BMI?" only the last clause asks."""
    opening = tokenize(task[:20])[:2]
    if len(opening) == 2 and opening[0].has("negation") and opening[1].text == ",":
        task = task.partition(",")[2]
    clauses = [
        replace(each, tokens=(*each.tokens, *each.test), test=()) if each.question else each  # its "if" gives facts
        for each in read_clauses(task, own_verbs, own_nouns)
    ]
    return [
        replace(each, question=False)
        if each.question and not _asks(each) and any(later.question for later in clauses[i + 1 :])
        else each
        for i, each in enumerate(clauses)
    ]


def _asks(clause: Clause) -> bool:
    inverted = any(each.has("yes_no") for each in clause.tokens[: 1 if clause.text.isascii() else 3])
    return inverted or clause.has("question", "advice")


def _may_tell(clause: Clause) -> bool:
    """An order to change something holds no facts for another, but a wish or a "check the fern" may."""
    return (
        not clause.verb or clause.verb.has("wish") or not (clause.orders_change or verbs(clause.verb.senses, "writes"))
    )


def _joined(clauses: Iterable[Clause]) -> tuple[Token, ...]:
    return tuple(token for each in clauses for token in (*each.tokens, _STOP))[-_LONGEST_CLAUSE:]


def _may_be_order(clause: Clause, used: frozenset[Token], last: Tool) -> bool:
    """Whether a fragment at the end of a task adds to it. A remark has somebody who does something, or a verb."""
    remark = clause.has("doer", "actor", "copula", "because", "it", "addressee") or last.delegates
    words = [each for each in clause.tokens if each.content and not each.keys & last.vocabulary]
    acts = any(has_form(each.text, "predicate") for each in words)
    return bool(words) and not remark and not acts and not used & {*clause.tokens}


def _is_idle(clause: Clause, used: frozenset[Token]) -> bool:
    """Whether a clause that no tool took leaves nothing undone: it gave another its values, or it only chats."""
    return (
        bool(used & {*clause.tokens})
        or not (clause.verb or clause.question)
        or not any(each.content or each.has("judge", "light") for each in clause.tokens)
    )


def _takes_back(ban: Clause, clauses: list[Clause]) -> bool:
    """ "Delete it. No wait" and "Delete it. Actually, don't"."""
    after_order = any(each.verb and not each.negated for each in clauses[: clauses.index(ban)])
    return after_order and (ban.has("retract") or not any(each.content or each.has("else") for each in ban.tokens))


def _repeats(step: Step, last: Step) -> bool:
    """Two clauses in a row may ask one thing: "Check the list. What is on it?"."""
    if step.tool is not last.tool or step.tool.delegates or step.clause.waits or step.clause.has("same"):
        return False
    return (
        step.used <= last.used
        and all(each.argument or each.step is not last for each in step.links.values())
        and not (
            step.writes and step.clause.verb and last.clause.verb and step.clause.verb.keys & last.clause.verb.keys
        )
    )


def _past_steps(context: Context, tools: list[Tool]) -> list[Step]:
    """The calls of earlier tasks, as steps that have run."""
    turns = context.turns[: context.task_index]
    counts = [len(of_type(turn["content"], "tool_use")) for turn in turns]
    steps, end = [], sum(counts)
    for count in filter(None, counts[: -_TURNS_RECALLED - 1 : -1]):
        calls, end = context.calls[end - count : end], end - count
        for tool in reversed(tools):
            if own := [each for each in calls if each.name == tool.name and tool.fixed.items() <= each.input.items()]:
                steps.append(Step(tool, Clause(()), calls=own))
    return steps[::-1]


def _with_names_as_words(task: str, names: Iterable[str]) -> str:
    """ "Call get_weather for Oslo" reads as "get weather for Oslo"."""
    calling = "|".join(word for word, roles in index("grammar").items() if "invoke" in roles)
    for name in (each for each in names if "_" in each and each in task):
        named = rf"(?:\b(?:{calling}) (?:the )?)?`?(?<![\w'\"/]){re.escape(name)}(?![\w'\"]|\.\w)`?"
        task = re.sub(named, name.replace("_", " "), task, flags=re.I)
    return task


def _was_declined(context: Context) -> bool:
    return "COURSE_BACKEND" in text_in(context.turns[context.task_index - 1]["content"])


def _is_bare(clauses: list[Clause]) -> bool:
    words = [token for each in clauses for token in each.tokens]
    return all(each.is_statement for each in clauses) and len(words) < 5 and any(each.content for each in words)
