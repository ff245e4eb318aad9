"""Which tools a clause may call at all, by whether it orders, asks or states, and by its verb."""

from collections.abc import Sequence

from .clauses import Clause
from .mentions import bare
from .steps import Step
from .tokens import STOP, keys_in, words_of
from .tools import Tool
from .vocabulary import GET, keys, verbs

_LOOSE = frozenset(f"writes.{each}" for each in ("go", "take", "add", "set", "start", "switch", "use", "rate"))


def permits(step: Step, tools: Sequence[Tool]) -> bool:
    tool, clause, words = step.tool, step.clause, words_of(step.tool.name)
    if tool.delegates:
        return True
    if "to" in words[1:2] and any(
        a.has("target", "place") and b.keys & keys(words[0]) and not b.keys & keys(words[-1])
        for a, b in zip(clause.tokens, clause.tokens[1:], strict=False)
    ):
        return False  # celsius_to_fahrenheit does not convert to Celsius
    return _may_write(step, tools) if step.writes else _may_read(step, tools)


def asked_about(clause: Clause, tools: Sequence[Tool]) -> Tool | None:
    """The tool whose action a clause talks about without ordering it."""
    said = keys_in(each for each in (*clause.tokens, *clause.test) if each.content)
    acting = [each for each in tools if each.effect != "reads" and said & each.verbs]
    return None if clause.verb else max(acting, key=lambda each: len(said & each.vocabulary), default=None)


def _may_read(step: Step, tools: Sequence[Tool]) -> bool:
    """An order to write is never met by a read, and nor is a question about a write."""
    tool, clause = step.tool, step.clause
    if clause.has("able") and not step.used:
        return False
    if (action := asked_about(clause, tools)) and (clause.has("advice", "able", "if", "how_come") or not step.hits):
        own = clause.has("happened") or clause.tokens[0].has("which")
        if action is tool or not any(own or not each.keys & action.vocabulary for each in step.hits):
            return False
    if clause.has("outcome") and not step.used and not asked_about(clause, tools):
        return False  # "What happens if I reset it?" may well be about this very tool
    if not clause.verb and (not _may_be_asked(step) or (clause.is_statement and clause.has("doer") and not step.used)):
        return False
    others = [each.vocabulary for each in tools if each is not tool]
    unique = any(not any(each.keys & words for words in others) for each in step.hits)
    if not clause.verb and tool.effect != "reads" and not (step.used or unique):
        return False  # it may write, and nothing in the question points to it alone
    asked = clause.verb.keys if clause.verb else frozenset()
    if not verbs(asked, "writes") or asked & (tool.verbs or tool.subject) - {GET}:
        return True
    if GET in tool.verbs and GET not in asked and not asked & _LOOSE:
        return False  # "Note it down" is no job for show_notes
    if GET not in asked and any(asked & each.verbs - _LOOSE for each in tools if each.effect == "writes"):
        return False
    if asked & tool.described - {GET}:
        return True
    makes = "reads.generate" in asked and bool(keys_in(clause.tokens[:5]) & tool.subject) and not step.left
    makes |= bool(asked & {"writes.take", "writes.use"} and step.hits and not step.left)  # "Take the root of 9"
    return GET in asked or makes or (step.again and bool(asked & _LOOSE))


def _may_be_asked(step: Step) -> bool:
    """A tool of unknown effect answers "What is my BMI?", but neither "Did I skip it?" nor "Can it jump?"."""
    tool, clause = step.tool, step.clause
    if tool.effect == "reads":
        return True
    if clause.has("advice", "how_come") or (clause.tokens[0].has("yes_no") and not (step.used and tool.nouns)):
        return False
    for before, token, after in zip((STOP, *clause.tokens), clause.tokens, (*clause.tokens[1:], STOP), strict=False):
        if token.keys & tool.verbs and (before.has("doer", "target") or after.has("article", "it", "them")):
            return False
    return bool(step.used or step.links or step.hits)


def _may_write(step: Step, tools: Sequence[Tool]) -> bool:
    """A write needs an order with the tool's own verb. A bare value may go on from the last call."""
    tool, clause = step.tool, step.clause
    switch = bare(tool.subject | tool.verbs) & {"on", "off"}
    said = bare(keys_in(clause.tokens)) & {"on", "off"}
    if len(switch) == 1 and said and switch != (said - {"on"} or said):
        return False
    if len(said) > 1 and clause.has("and") and len(step.rows) == 1:
        return False  # "on and off"
    toggles = switch or any(each.kind in ("boolean", "option") or each.options for each in tool.parameters)
    own_verb = clause.verb and clause.verb.keys & tool.verbs - _LOOSE
    if "off" in said and not (toggles or own_verb or tool.verbs & {"writes.stop", "writes.complete", "writes.delete"}):
        return False
    if "all" in words_of(tool.name) and not clause.has("all") and step.left:
        return False
    spoken = [bool(each & keys_in(clause.tokens)) for each in tool.nouns]
    if any(spoken) and not spoken[-1]:
        return False  # "Close the ticket" is no job for close_ticket_office
    values = [each for each in step.rows[0].values() if each.tokens & {*clause.tokens}]
    goes_on = step.again and bool(values) and not step.left
    if clause.question:  # "And 106?"
        return goes_on and not tool.grave and not step.hits and clause.has("same") and not clause.has("advice")
    if not clause.verb:  # "And 106", "Again"
        bare_repeat = step.again and clause.has("same") and not any(each.content for each in clause.tokens)
        plain = any(each.kind in ("words", "text") for each in values)
        told = clause.has("doer", "copula") or any(verbs(each.senses) for each in step.hits)
        return (bare_repeat or (goes_on and not plain and not told)) and (
            not tool.grave or (goes_on and clause.has("same"))
        )
    asked = clause.verb.keys
    if GET in asked and not clause.verb.has("wish") and clause.has("addressee") and not asked & tool.verbs - _LOOSE:
        return False  # "Tell me", "Show me"
    mends = clause.has("it") and values and (not step.links or "writes.set" in asked)
    if step.again and mends and "set" not in words_of(tool.name):
        return False  # "Make it 30" mends the last call, and asks for no second one
    if asked & tool.verbs:
        return True
    if tool.grave:
        return False
    if clause.verb.has("wish") or asked & _LOOSE:  # "Give him a warning"
        begins = asked & {"writes.set", "writes.take"} and tool.verbs & {"writes.start", "writes.go"}  # "Set a timer"
        return bool(keys_in(step.hits) & tool.verbs or (begins and spoken and all(spoken)))
    return bool(asked & tool.subject)  # "Email Ann"
