"""Which tools a clause may call at all, by whether it orders, asks or states, and by its verb."""

from collections.abc import Sequence
from itertools import pairwise

from .clauses import Clause
from .evidence import CUED
from .mentions import bare
from .readings import NAME, weight
from .steps import Step
from .tokens import STOP, has, keys_in, words_of
from .tools import Tool
from .vocabulary import GET, keys, opposites, verbs, verbs_that


def permits(step: Step, tools: Sequence[Tool]) -> bool:
    words = words_of(step.tool.name)
    aims = (b.keys for a, b in pairwise(step.clause.tokens) if a.has("target", "place"))
    if "to" in words[1:2] and any(each & keys(words[0]) and not each & keys(words[-1]) for each in aims):
        return False  # celsius_to_fahrenheit does not convert to Celsius
    if not step.writes:
        return step.tool.delegates or (_read_meets(step, tools) if step.clause.verb else _read_answers(step, tools))
    return _switches_so(step) and (_is_ordered(step) if step.clause.verb else _follows(step))


def asked_about(clause: Clause, tools: Sequence[Tool]) -> Tool | None:
    """The tool whose action a clause talks about without ordering it."""
    said = keys_in(each for each in (*clause.tokens, *clause.test) if each.content and not each.has("wish"))
    acting = [each for each in tools if each.effect != "reads" and said & each.verbs]
    return None if clause.verb else max(acting, key=lambda each: len(said & each.vocabulary), default=None)


def _read_answers(step: Step, tools: Sequence[Tool]) -> bool:
    """No read says how a write works. A tool of unknown effect answers "What is my BMI?", but not "Did I skip it?"."""
    tool, clause, action = step.tool, step.clause, asked_about(step.clause, tools)
    own = any(not (action and each.keys & action.vocabulary) for each in step.hits)
    if tool.effect != "reads":
        doubtful = clause.has("advice", "how_come", "if", "hedge", "able") or clause.tokens[0].has("yes_no", "doer")
        return not doubtful and bool(step.used or (step.hits and not clause.has("doer", "do", "target")))
    if clause.has("able", "outcome"):
        return bool(step.used and (own or step.again))
    wonders = action and clause.has("advice", "if") and not clause.has("happened", "how_come")
    if action and not (own or any(weight(e, tool) >= NAME for e in step.hits) or any(e.is_id for e in tool.parameters)):
        return False  # "How to pay a friend?" asks for no balance
    acted = action and keys_in(step.used) & action.verbs  # "How do I renew it?" has no title "renew"
    return not acted and (not wonders or own or bool(step.used and step.hits))


def _read_meets(step: Step, tools: Sequence[Tool]) -> bool:
    """An order to write is never met by a read."""
    tool, clause, asked, wide = step.tool, step.clause, step.clause.action, verbs_that("wide")
    if not verbs(asked, "writes") or asked & (tool.verbs | {GET}):
        return True
    if any(asked & each.verbs - wide for each in tools if each.effect == "writes"):
        return False
    lists = tool.verbs & {GET, "reads.search"}
    if asked & tool.subject:  # "order 15 status", but not "Note it down"
        return not lists or (len(step.hits) > 1 and not clause.has("article"))
    makes = ("reads.generate" in asked and not lists) or asked & wide - {"writes.add", "writes.set"}
    head = next((each for each in clause.tokens if each.plain and each is not clause.verb), STOP)
    return bool((makes and head not in step.left) or (step.again and asked & wide))


def _switches_so(step: Step) -> bool:
    """An "on" or an "off" must be the tool's own, and there must not be both."""
    tool, clause, wide = step.tool, step.clause, verbs_that("wide")
    texts = {word for each in step.own if each.kind in ("text", "name") for word in each.tokens}
    switch, said = (bare(e) & {"on", "off"} for e in (tool.subject | tool.verbs, keys_in({*clause.tokens} - texts)))
    if len(switch) == 1 and switch != (said - {"on"} or said) and (said or switch & {*words_of(tool.name)}):
        return False
    toggles = switch or any(each.kind == "boolean" or each.options for each in tool.parameters)
    ends = clause.action & tool.verbs - wide or tool.verbs & verbs_that("end")
    both = "on" in said and clause.has("and") and not step.rows[1:]
    return "off" not in said or (bool(toggles or ends) and not both)


def _follows(step: Step) -> bool:
    """Without a verb, a write may go on from the last call ("And 106", "Again") or be a setting ("Volume 30")."""
    tool, clause, same = step.tool, step.clause, step.clause.has("same")
    plain = all(each.has("common") for each in step.left) and not clause.has("question", "yes_no", "advice", "copula")
    if step.mends and plain and step.own and not any(each.guessed for each in step.own):
        return True  # "Fine, 50 then", after an error
    if step.left or clause.has("doer", "copula", "advice") or any(verbs(each.senses) for each in step.hits):
        return False
    if step.again and same:
        return not (tool.grave and (clause.question or not step.own))
    sure = step.own and not any(each.guessed for each in step.own) and not (tool.grave or clause.question)
    terse = all(e in step.used or e in step.hits or e.has("at", "topic", "goal", "sign") for e in clause.tokens)
    return bool(sure and (step.again or ("writes.set" in tool.verbs and step.hits and terse and not step.missing)))


def _is_ordered(step: Step) -> bool:
    """A write needs the tool's own verb, or a wide verb and the tool's noun: "Give him a warning"."""
    tool, clause, asked, wide = step.tool, step.clause, step.clause.action, verbs_that("wide")
    if asked & opposites(tool.verbs) and not verbs(asked) & tool.verbs:
        return False  # "open" shares a sense with "close", as both tell of opening hours
    wish, spoken = clause.has("wish"), [bool(each & keys_in(clause.tokens)) for each in tool.nouns]
    if (tool.grave and any(spoken) and not spoken[-1]) or ("all" in words_of(tool.name) and step.left):
        return False  # "Close the ticket" is no job for close_ticket_office
    acts = [each for each in clause.tokens if each.keys & tool.verbs - tool.subject and each not in step.used]
    if tool.grave and asked & tool.verbs & verbs_that("grave") and acts[1:]:
        return False  # "Cancel the deletion" is no order to delete
    shows = GET in asked and not wish and clause.has("addressee") and not asked & tool.verbs - wide
    if shows or ("reads.track" in asked and not asked & tool.verbs) or has(clause.tokens[1:3], "how_come"):
        return False  # "Tell me", "Remind me why"
    if step.again and clause.has("it") and step.own and "writes.set" in asked:  # "Make it 30" mends the last call
        return "set" in tool.name or bool(tool.verbs & {"writes.set", "writes.rate"} and "writes.add" not in tool.verbs)
    if asked & {"writes.on", "writes.off"} and step.has("flag") and "writes.set" in tool.verbs:  # "Disable dark_mode"
        return not step.left
    marked = any(each.cue >= CUED and each.kind in ("number", "time") for each in step.own)  # "Log $5 for tea"
    if asked & tool.verbs or tool.grave or asked & verbs_that("grave"):
        worded = step.left or step.has("words", "name", "text", "dictated", "quote")
        sure = step.named or step.again or (marked and not step.left) or (step.used and not worded)
        return bool(asked & tool.verbs - (frozenset() if sure else wide & verbs_that("broad")))
    if not (wish or asked & wide):  # "Email Ann", "Do the same for Bob"
        makes = asked & tool.subject and tool.verbs & {"writes.send", *wide} and not verbs(asked, "reads")
        return bool(makes or (not verbs(asked) and (asked & tool.subject or _follows(step))))
    wants = wish and tool.verbs & {"writes.book", "writes.buy", *wide} and (step.own or step.links)
    adds = ("writes.add" in asked and step.hits) or tool.verbs & wide
    fits = wants or (not wish and adds and not tool.verbs & verbs_that("end"))
    clear = not step.left or (marked and keys_in(step.hits) & tool.subject)
    return bool(keys_in(step.hits) & tool.verbs or (fits and step.named and clear))
