"""Which tool a clause asks for: the best reading that the clause permits and bears out."""

from collections.abc import Sequence
from dataclasses import replace

from .arguments import CUED
from .clauses import Clause
from .permission import permits
from .readings import DESCRIPTION, assess, joins, weight
from .steps import Step
from .tokens import STOP
from .tools import Tool
from .vocabulary import GET

_FEW = 12
_SHAPES = {"path", "url", "code"}


def choose(clause: Clause, tools: Sequence[Tool], before: Sequence[Step] = ()) -> Step | None:
    if len(tools) > _FEW:  # too many to choose among by elimination
        words, last = (*clause.tokens, *clause.background), [each.tool for each in before[-1:]]
        tools = [tool for tool in tools if tool in last or any(weight(each, tool) for each in words)]
    steps = [assess(clause, tool, tools, before) for tool in tools]
    ranked = sorted(
        (each for each in steps if permits(each, tools) and _convincing(each, tools, before)), key=lambda s: -s.score
    )
    if len(ranked) > 1 and ranked[1].score > ranked[0].score - 0.05 and not ranked[0].formula:
        ranked[0].rival = ranked[1].tool
    return ranked[0] if ranked else None


def parts(clause: Clause, tools: Sequence[Tool]) -> list[Clause]:
    """A clause in several, if its halves ask for different tools, as "the weather and the time in Oslo" does."""
    for i in joins(clause.tokens, "and", "or" if clause.question else "and"):
        left, right = replace(clause, tokens=clause.tokens[:i]), replace(clause, tokens=clause.tokens[i + 1 :])
        if not (first := choose(left, tools)):
            continue
        second = choose(right, tools) or choose(right := replace(right, verb=None, question=True), tools)
        if not second or second.tool is first.tool:
            continue
        own = {each for each in second.hits if weight(each, second.tool) > max(weight(each, first.tool), 1)}
        whole = choose(clause, tools)
        if own and not (whole and (whole.sources or own <= whole.used)):
            shared = (*right.tokens, STOP) if first.missing and not second.missing else ()
            return [replace(left, background=(*left.background, *shared)), *parts(right, tools)]
    return [clause]


def _fits_the_question(step: Step, before: Sequence[Step]) -> bool:
    """A question that names no tool may still suit one: a search, or a read that takes exactly the numbers given."""
    tool, clause = step.tool, step.clause
    asks = clause.question or (clause.verb and GET in clause.verb.senses)
    if tool.effect != "reads" or step.missing or not asks or clause.has("advice"):
        return False
    if tool.answers_anything:
        searches = not clause.verb or "reads.search" in clause.verb.senses or clause.has("about")
        return searches and not step.sources and not clause.has("doer")
    if (
        not step.rows[0]
        and clause.points
        and not any(each.content for each in clause.tokens if each is not clause.verb)
    ):
        return any(each.writes and each.tool.subject & tool.subject for each in before[-1:])  # "What's on it now?"
    words = (*clause.background, *clause.tokens)
    literals, told = {each for each in words if each.literal}, sum(bool(weight(each, tool)) for each in words)
    one_call = len(step.rows) == 1 and all(len(each.values) == 1 for each in step.rows[0].values())
    return bool(literals and told) and len(literals) + told > 2 and step.used >= literals and one_call


def _convincing(step: Step, tools: Sequence[Tool], before: Sequence[Step]) -> bool:
    """Whether the task names the tool, goes on from its last call, or asks about a value that only it can take."""
    tool, clause = step.tool, step.clause
    telling = tool.verbs | tool.subject | (tool.described - tool.inputs)
    if any(weight(each, tool) >= DESCRIPTION and each.keys & telling for each in step.hits):
        return True
    if not tool.delegates and _fits_the_question(step, before):
        return True
    if tool.delegates:
        sums = "reads.calculate" in tool.vocabulary and any(each.kind == "number" for each in clause.tokens)
        return sums or bool(step.hits) or (len(tools) == 1 and any(each.content for each in clause.tokens))
    own = [each for each in step.rows[0].values() if each.tokens & {*clause.tokens}]
    if step.again and own and not step.missing and not step.left:  # "And in Paris?"
        rest = [each for each in clause.tokens if each not in step.used and each is not clause.verb]
        addressed = clause.verb and own[0].kind == "name" and not clause.has("same", "place")  # "and tell Ann"
        chatty = addressed or clause.has("actor", "wh") or any(each.text == "," for each in rest)
        alone = clause.question and not rest and not step.writes  # "And banana?"
        return alone or not (chatty or any(each.guessed for each in own))
    if step.again and clause.has("same") and not any(each.content for each in clause.tokens):  # "Again!"
        return not clause.has("wh")
    kinds = [each.kind for each in own if each.cue >= CUED or each.kind == "option"]
    by_id = clause.verb and any(each.is_id and each.name in step.given for each in tool.parameters)  # "Read 103"
    marked = any(each.kind in ("quote", "dictated") or each.text.endswith("'s") for each in step.used)
    by_text = step.hits and marked  # "Classify this review: …", "Ann's number"
    shaped = bool(by_text or by_id or _SHAPES & {*kinds}) or kinds.count("option") > 1
    asks = GET in clause.verb.senses if clause.verb else clause.has("question")
    return shaped and asks and not (step.left or step.missing or step.writes)
