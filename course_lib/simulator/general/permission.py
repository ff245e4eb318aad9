"""Which tools a clause may call at all, by whether it orders, asks or states, and by its verb."""

from .clauses import Clause
from .tokens import senses_in, words_of
from .tools import Tool
from .vocabulary import GET, Senses, senses, verbs

HARMLESS = frozenset(
    f"writes.{each}" for each in ("add", "send", "book", "set", "start", "buy", "go", "take", "brew", "submit", "clean")
)


def permits(clause: Clause, tool: Tool, again: bool) -> bool:
    """A write needs an order with the tool's own verb, and an order to write is never met by a read."""
    asked = clause.verb.senses if clause.verb else frozenset()
    if tool.delegates:
        return True
    pairs = list(zip(clause.tokens, clause.tokens[1:], strict=False))
    words = words_of(tool.name)
    if "all" in words and tool.effect != "reads" and not clause.has("all"):
        return False
    if "to" in words[1:2] and any(
        a.has("target") and b.senses & senses(words[0]) and not b.senses & senses(words[-1]) for a, b in pairs
    ):
        return False  # celsius_to_fahrenheit does not convert to Celsius
    if any(a.has("advice") and b.senses & tool.verbs - {GET} and not b.senses & tool.subject for a, b in pairs):
        return False
    if tool.effect == "reads":
        return (
            not verbs(asked, "writes")
            or (GET in asked and ("writes.open" not in asked or GET in tool.verbs))
            or bool(asked & tool.vocabulary)
            or (again and "writes.set" in asked)
        )
    if tool.effect == "unknown" and not clause.verb:
        return _may_be_asked(clause, tool)
    if (switch := tool.subject & {"on", "off"}) and switch != _polarity(clause):
        return False
    toggles = switch or any(each.kind in ("boolean", "option") or each.senses & {"status"} for each in tool.parameters)
    if (
        asked & {"writes.on", "writes.off", "writes.switch"}
        and _polarity(clause)
        and not toggles
        and not asked & tool.verbs - {"writes.set"}
    ):
        return False
    if not clause.verb:  # "And 106 too."
        return (
            again and not clause.question and not any(verbs(each.senses) or each.has("actor") for each in clause.tokens)
        )
    if GET in asked and (clause.has("addressee") or not verbs(asked, "writes")) and not clause.verb.has("wish"):
        return tool.effect == "unknown"
    harmless = tool.effect == "unknown" or bool(tool.verbs & HARMLESS)
    if asked & tool.verbs or (harmless and asked & (tool.subject | tool.own_verbs)):
        return True
    loose = not verbs(asked) or verbs(asked, "writes") & {"writes.go", "writes.take", "writes.add", "writes.set"}
    return harmless and bool(loose) and bool(senses_in(clause.tokens) & (tool.subject | tool.own_verbs) or again)


def _may_be_asked(clause: Clause, tool: Tool) -> bool:
    """Whether a clause that orders nothing may call a tool of unknown effect: `bmi`, but not `skip_song`."""
    tokens = clause.tokens
    for i, token in enumerate(tokens):
        done_by = i > 0 and tokens[i - 1].has("actor", "target") and not tokens[i - 1].has("article")
        done_to = any(each.has("article", "it", "them") for each in tokens[i + 1 : i + 2])
        if token.senses & tool.verbs and (done_by or done_to):
            return False
    lookup = (
        len(tool.nouns) == 1 or any(each.required for each in tool.parameters) or not senses_in(tokens) & tool.verbs
    )
    asks = len(tool.nouns) == 1 or clause.has("question") or not clause.has("actor", "yes_no")
    return lookup and asks and not clause.has("advice", "negation")


def _polarity(clause: Clause) -> Senses:
    said = [each.senses & {"on", "off", "writes.on", "writes.off"} for each in clause.tokens]
    return frozenset(each.removeprefix("writes.") for each in next(filter(None, said), ()))
