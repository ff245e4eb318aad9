"""Works through a task's clauses against the calls made so far. Nothing is stored between requests."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from ..blocks import text_in
from ..context import Context
from . import guards, results
from .calls import Calls, Unsure, Waiting, shown
from .choice import LONGEST_CLAUSE, Match, choose, parts
from .clauses import Clause, read_clauses
from .conditions import Conditions
from .formulas import work_out
from .steps import Steps
from .tokens import Token, senses_in, spelled
from .tools import read_tools
from .vocabulary import GET, index


class Plan:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.gaps: list[str] = []  # what was not understood
        self.tools = read_tools(list(context.tools.values()))
        own = frozenset().union(*(each.own_verbs for each in self.tools))
        self.clauses = read_clauses(_with_names_as_words(context.instruction, context.tools), own)
        if context.task_index > 1 and _is_bare(self.clauses) and not Calls(context).recent:  # "Which city?" "Oslo."
            asked = text_in(context.turns[context.task_index - 2]["content"])[:1000]
            self.clauses = read_clauses(asked, own) + self.clauses
        rules = [each for each in read_clauses(context.system[:4000], own) if each.negated]
        self.steps = Steps(context, self.tools, self.clauses, rules)
        self.calls, self.notes, self.reasons = self.steps.calls, self.steps.notes, self.steps.reasons
        self._conditions = Conditions(self.steps)
        self._unused: list[Token] = []
        self._stumbled = False
        self._work()

    def _work(self) -> None:
        say = self.context.say
        if any(len(each.tokens) + len(each.test) > LONGEST_CLAUSE for each in self.clauses):
            self.gaps.append(
                say("I read sentences of up to {most} words. Put a longer text in quotes.", most=LONGEST_CLAUSE)
            )
            return
        telling = [
            each
            for each in self.clauses
            if each.is_statement or (each.verb and each.verb.has("wish") and not each.test)
        ]
        told = [each for each in telling if not choose(each, self.tools, self.calls.recent)]
        background = tuple(token for each in told for token in (*each.tokens, Token(".", "mark", ".", "")))
        background = background[-LONGEST_CLAUSE:]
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
            if self.steps.used & set(clause.tokens) or (clause.is_statement and self.calls.done):
                known = frozenset().union(*(each.vocabulary for each in self.tools))
                unused = [each for each in clause.tokens if each.content and each not in self.steps.used]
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
        if clause.test and not self._conditions.allow(clause):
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
            self.steps.take(match, writes)
        unread = [
            each
            for each in clause.tokens
            if each in match.left or (each.has("limit", "without") and not each.has("question"))
        ]
        self._unused += [each for each in unread if each not in match.filled.used]
        if clause.has("judge", "above", "below") and not tool.delegates:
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
