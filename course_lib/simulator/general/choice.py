"""Which tool a clause asks for: the best reading that the clause permits and bears out."""

from collections.abc import Sequence
from dataclasses import replace

from .arguments import CUED
from .clauses import Clause
from .permission import permits
from .readings import NAME, assess, joins, weight
from .steps import Step
from .tokens import STOP
from .tools import Tool
from .vocabulary import GET, is_known, verbs

_FEW = 12


def choose(clause: Clause, tools: Sequence[Tool], before: Sequence[Step] = ()) -> Step | None:
    if len(tools) > _FEW:  # too many to choose among by elimination
        words, last = (*clause.tokens, *clause.background), [each.tool for each in before[-1:]]
        tools = [tool for tool in tools if tool in last or any(weight(each, tool) for each in words)]
    steps = [assess(clause, tool, tools, before) for tool in tools]
    ranked = sorted((each for each in steps if permits(each, tools) and _convincing(each)), key=lambda s: -s.score)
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


def _convincing(step: Step) -> bool:
    """Whether the evidence for the tool outweighs the words that speak of something else."""
    tool, clause = step.tool, step.clause
    if tool.delegates:
        return any(each.content for each in step.hits)
    values = [value for each in (step, *step.sources) for value in each.rows[0].values()]
    if any(weight(each, tool) >= NAME for each in step.hits):
        return True
    if "reads.search" in tool.verbs and values and "knowledge" in tool.subject | tool.described:
        return clause.question or bool(clause.verb and GET in clause.verb.senses)
    own = [each for each in values if each.tokens & {*clause.tokens}]
    guessed = any(each.kind in ("words", "text") for each in own)
    if step.again and own and not step.missing and not step.left:  # "And in Paris?"
        return not (guessed and clause.has("actor", "wh"))
    if step.again and clause.has("same") and not any(each.content for each in clause.tokens):  # "Again!"
        return not clause.has("wh")
    if guessed and not step.hits and not any(weight(each, tool) for each in clause.background):
        return False
    cued = [each.kind for each in values if each.cue >= CUED and each.kind != "words"]
    names = cued.count("name")  # "in Oslo" suits any question, but "from Oslo to Rome" or "give it to Ann" does not
    numbers = sum(each.kind == "number" for each in values)
    evidence = (
        sum(weight(each, tool) for each in step.hits)
        + 1.2 * (len(cued) - names * (names == 1 and not (step.links and clause.verb and tool.effect == "writes")))
        + 0.5 * numbers * (numbers > 1)
        + 0.5 * min(sum(weight(each, tool) for each in clause.background), NAME)
        + 0.5 * sum(weight(hit, each.tool) for each in step.sources for hit in each.hits)
        - 0.7 * len(step.missing)
    )
    if not (step.left or step.missing or guessed or clause.has("advice")):  # nothing speaks against it
        said = clause.verb.senses if clause.verb else frozenset()
        looks = said & {GET, "reads.search", "reads.calculate"} and not verbs(said, "writes")
        looks = looks and not (clause.has("addressee") and any(each.guessed for each in values))
        asks = clause.question and not clause.has("yes_no") and not any(each.kind in ("name", "quote") for each in own)
        evidence += 1.2 * bool(looks or asks)
    return evidence >= 1.1 + sum(0.45 if is_known(each.senses) or each.literal else 0.27 for each in step.left)
