"""Which tool a clause asks for: the best reading that the clause permits and bears out."""

from collections.abc import Sequence
from dataclasses import replace

from .clauses import Clause
from .evidence import CUED
from .permission import asked_about, permits
from .readings import DESCRIPTION, assess, joins, weight
from .steps import Step
from .tokens import STOP, keys_in
from .tools import FEW, Tool
from .vocabulary import GET, is_known, nouns


def choose(clause: Clause, tools: Sequence[Tool], before: Sequence[Step] = ()) -> Step | None:
    if len(tools) > FEW:
        words, last = (*clause.tokens, *clause.background), [each.tool for each in before[-1:]]
        tools = [tool for tool in tools if tool in last or any(weight(each, tool) for each in words)]
    steps = [each for tool in tools if permits(each := assess(clause, tool, tools, before), tools)]
    steps = [each for each in steps if is_told(each) or _goes_on(each) or _suits(each, tools, before)]
    looks = [each for each in steps if not (each.writes or each.missing) and is_told(each)]
    if clause.verb and clause.verb.has("wish") and looks:  # "Get me the price" buys nothing
        searches = any("reads.search" in each.tool.verbs for each in looks)
        steps = [each for each in steps if each in looks or (each.hits[1:] and not (searches and each.left))]
    if best := max(steps, key=lambda each: (is_told(each) or each.again, each.score), default=None):
        sure = best.hits or best.again or any(each.cue >= CUED for each in best.rows[0].values())
        close = [each for each in steps if abs(each.score - best.score) < (0.05 if sure else 0.7)]
        unnamed = best.writes and not (best.again or keys_in(best.hits) & best.tool.subject)  # "Switch it on"
        near = [each for each in steps if each is not best and is_told(each)]
        near = [each for each in near if best.score - each.score < 0.5 or (unnamed and each.writes and each.again)]
        best.runner_up = next((each.tool for each in near if not (each.missing or each.left or best.formula)), None)
        best.rivals = [each for each in close if each is not best and not best.formula]
    return best


def parts(clause: Clause, tools: Sequence[Tool]) -> list[Clause]:
    """A clause in several, if its halves ask for different tools, as "the weather and the time in Oslo" does."""
    for i in joins(clause.tokens, "and", "or" if clause.question else "and"):
        left, right = replace(clause, tokens=clause.tokens[:i]), replace(clause, tokens=clause.tokens[i + 1 :])
        if not (first := choose(left, tools)) or not first.hits:
            continue
        second = choose(right, tools, [first]) or choose(right := replace(right, verb=None, question=True), tools)
        if not second or second.tool is first.tool:
            continue
        own = {each for each in second.hits if weight(each, second.tool) > max(weight(each, first.tool), 1)}
        if whole := choose(clause, tools):
            own |= second.used & {*whole.left} if second.hits and not second.missing else set()
        if not whole or not (own <= whole.used or (whole.sources and not clause.tokens[i].has("and"))):
            shared = (*right.tokens, STOP) if first.missing and not second.missing else ()
            return [replace(left, background=(*left.background, *shared)), *parts(right, tools)]
    return [clause]


def is_told(step: Step) -> bool:
    """Whether the task has a word of what the tool does, and not only of what it takes."""
    tool, vague = step.tool, all(each.has("common") for each in step.left)  # "Put that down", "How much is it?"
    telling = (tool.verbs | tool.subject | (tool.described - tool.inputs)) - {GET}
    words = [*step.hits, *(step.clause.background if vague else ())]
    return any(weight(each, tool) >= DESCRIPTION and each.keys & telling for each in words)


def _goes_on(step: Step) -> bool:
    """ "And Oslo?" and "Again!" go on from the last call. "And tell Ann" does not."""
    clause, own = step.clause, step.own
    if step.mends and own and not (step.missing or step.left[2:] or clause.has("wh") or clause.orders_change):
        return True  # "Oops, I meant 4"
    if step.again and clause.has("outcome") and any(each.cue >= CUED for each in own):  # "What if it goes 9 m/s?"
        return True
    if not step.again or step.missing or not all(each.has("common") for each in step.left):
        return False
    addressed = clause.verb and own and own[0].kind == "name" and not clause.has("place")
    terse = own and not (addressed or clause.has("actor", "wh")) and (clause.question or not own[0].guessed)
    return bool(terse or (clause.has("same") and (own or not (step.left or clause.has("wh")))))


def _suits(step: Step, tools: Sequence[Tool], before: Sequence[Step]) -> bool:
    """A task that names no tool may still give a read what it takes, and ask for no thing that the read lacks."""
    tool, clause, row = step.tool, step.clause, step.rows[0]
    if tool.delegates or step.writes:
        switches = step.has("flag") and clause.verb in step.used
        return tool.delegates or switches or bool(clause.verb and clause.verb.keys & tool.verbs)
    remark = clause.is_statement and clause.has("doer", "reported") and not keys_in(step.used) & tool.takes
    remark |= bool(asked_about(clause, tools)) and not (step.hits or clause.has("happened", "how_come", "what"))
    remark |= clause.is_statement and clause.tokens[0] in step.left and not clause.has("copula")  # an unknown verb
    if tool.effect != "reads" or step.missing or (clause.verb and clause.orders_change) or remark:
        return False
    if tool.answers_anything:
        searches = not clause.verb or "reads.search" in clause.verb.senses or clause.has("about")
        return searches and not (step.sources or clause.has("doer"))
    things = [each for each in step.left if each.literal or is_known(nouns(each.senses))]
    foreign = [each for each in things if not (each.has("common") or each.keys & tool.foreign)]
    if not row:  # "What's on it now?"
        near = step.hits or nouns(keys_in(things)) & tool.foreign or (before and before[-1].writes)
        return bool(near) and clause.question and not (foreign or clause.has("how_come"))
    if any(each.kind in ("code", "email", "url", "path") for each in step.own):
        return True
    strange, guessed = [e for e in step.left if e.plain and not e.has("common")], any(e.guessed for e in row.values())
    if not step.hits and any(guessed or nouns(each.senses) & tool.foreign for each in strange):
        return False  # it asks about something else
    if tool.parameters[1:] and any(each.plain and not each.has("common") for each in step.left) and not step.hits:
        return all(each.cue >= CUED for each in row.values()) and not foreign[1:]
    placed = all(row[each.name].cue for each in tool.parameters if each.kind == "place" and each.name in row)
    led = (clause.has("of", "by", "place", "topic") or (clause.question and not step.left)) and not step.has("text")
    sure = step.hits or led or not all(each.guessed for each in row.values())
    return bool(placed and sure) and not (foreign and (foreign[1:] or clause.verb or clause.has("what", "who")))
