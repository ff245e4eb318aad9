"""What speaks for a stretch of the task as an argument's value: its shape, the words beside it, and how it stands."""

import re
from collections.abc import Sequence

from .mentions import Mention
from .tokens import STOP, Token, beside, capitalised, has, keys_in, words_of
from .tools import Parameter, Tool
from .vocabulary import GET, Senses, counted, is_known, measure, members, nouns, stem, unit_factor, verbs

CUED = 1.5  # what a word beside a value must be worth to say where the value belongs

# How well each kind of mention suits each kind of argument. From 4 up, its shape alone is evidence.
_NAMES = {"quote": 3, "name": 2.5, "code": 2.2, "words": 1}
_SHAPES = {"email": 2, "path": 2, "url": 2, "phone": 2, "dictated": 1.5}
_SUITS: dict[str, dict[str, float]] = {
    "number": {"number": 3},
    "code": {"code": 4, "number": 3, "quote": 2, "phone": 1},
    "email": {"email": 5},
    "url": {"url": 5, "quote": 1},
    "path": {"path": 5, "quote": 2, "words": 0.5, "name": 1},
    "phone": {"phone": 5, "code": 2},
    "date": {"date": 5},
    "time": {"time": 5},
    "sum": {"sum": 5, "quote": 2, "dictated": 2, "name": 0.6, "code": 0.6},
    "place": _NAMES | {"path": 1, "number": 0.2},
    "name": _NAMES | _SHAPES | {"date": 0.3, "time": 0.3, "number": 0.2},
    "any": _NAMES | _SHAPES | {"number": 2.6},
    "text": {"quote": 4, "dictated": 4},
}


def suit(parameter: Parameter, mention: Mention, tokens: Sequence[Token]) -> float:
    kind, value, before = mention.kind, mention.value, beside(tokens, mention.start)[0]
    match kind, parameter.kind:
        case "option", _:
            return 5 * (mention.owner is parameter)
        case "weak", "name":
            labels = {before.text, beside(tokens, mention.end - 1)[1].text} & {*words_of(parameter.name)}
            return 0.1 * bool(labels or "wordlike" in parameter.roles or parameter.many) * (not before.has("one"))
        case "time", "number":
            return 4 * bool("hour" in parameter.keys or parameter.name == "minute")
        case "number", "time":
            sure = value in range(7, 24) or (value in range(7) and has(tokens[mention.end :][:3], "morning", "evening"))
            return 3.5 * (before.has("at") and sure and not measure(_unit(mention, tokens) - {"hour"}))
        case "number", _ if parameter.type == "integer":
            return 0 if round(value * (unit_factor(_unit(mention, tokens), parameter.keys) or 1), 4) % 1 else 3
        case "name" | "code", "name" | "place":
            proper = parameter.kind == "place" or ("person" in parameter.roles and parameter.name != "name")
            odd = kind == "code" or tokens[mention.end - 1].text.islower()  # "Singapore offices"
            if proper and parameter.kind == "name" and tokens[mention.end - 1].kind == "number":
                return 0  # "Give Ann 5"
            return _NAMES[kind] + proper * (-0.6 if odd else 0.4)
        case "name", "text":
            return 2.5 * ("title" in parameter.roles)
        case "name", "code":
            return float(value.isupper() * (4 if re.search(r"\d", value) else 0.6))
        case "path", "path" if value.endswith("/") and "folder" not in parameter.roles:
            return 3
        case "date", "name" if value.isalpha():
            return 0.2 * (not tokens[mention.start].has("today", "later"))
    return _SUITS.get(parameter.kind, {}).get(kind, 0) or 4 * (kind == "time" and "time" in parameter.roles)


def _unit(mention: Mention, tokens: Sequence[Token]) -> Senses:
    sign = beside(tokens, mention.start)[0]
    return sign.keys if sign.text in "$€£₽" and sign.text else beside(tokens, mention.end - 1)[1].keys


def cue(parameter: Parameter, mention: Mention, tool: Tool, tokens: Sequence[Token]) -> float:
    """What the words around a value say for this argument. Below zero, they rule it out."""
    named = nouns(parameter.keys | (tool.subject if parameter.name in ("id", "number", "name") else frozenset()))
    cued, roles = _labels(parameter, named, mention, tool, tokens), parameter.roles
    earlier = [each for each in tokens[: mention.start] if not each.has("article", "sign")]
    labelled = earlier[1:] and earlier[-1].keys & named and earlier[-2].roles & roles & {"source", "target"}
    lead = [STOP, *earlier][-1 - bool(labelled)]  # the "to" of "to bay C4"
    aimed = lead.has("place") and mention.owner and "target" in roles  # "And in euros?"
    taken = "reads.minus" in tool.verbs and lead.has("source") and parameter is tool.parameters[0]
    if lead.roles & roles - {"date", "time"} or aimed or taken or ("source" in roles and lead.kind == "number"):
        cued += CUED + 0.1 * lead.literal
    elif lead.roles & parameter.leads:
        cued += 0.8
    elif lead.has("source") and not lead.has("company") and "target" in roles:
        return -1
    counts = any("count" in each.roles for each in tool.parameters)
    unit, after = _unit(mention, tokens), beside(tokens, mention.end - 1)[1]
    if tokens[mention.end - 1].text.endswith("'s") and after.keys & parameter.keys and "name" not in roles:
        return -1  # "Saka's team" is no team
    if mention.kind != "number":
        cued += CUED * bool(keys_in(tokens[mention.start : mention.end]) & members(named))
        cued += 3 * ("month" in parameter.keys and stem(tokens[mention.start].text) in map(stem, counted("months", 1)))
        cued += 3 * ("letter" in parameter.keys and len(str(mention.value)) == 1)
        return cued + CUED * (counts and lead.kind == "number" and mention.kind in ("words", "name"))  # "3 apples"
    if after.has("per", "one") and keys_in(tokens[mention.end + 1 :][:1]) & parameter.keys:  # "15 an hour"
        return cued + CUED if parameter.keys & {"percent", "price"} else -1
    said, wanted = measure(unit, units=True), measure(parameter.keys) or measure(parameter.hints)
    if said & wanted:
        cued += CUED + 0.5 * bool(unit_factor(unit, parameter.keys))
    elif said and (wanted or parameter.is_id) and cued < CUED and "per" not in words_of(parameter.name):
        return -1
    elif "count" in roles and not said:
        cued += 0.1 + CUED * (after.plain and not unit & tool.inputs - parameter.keys - tool.subject)
    several = (unit & tool.subject and after.text.endswith("s")) or (counts and not cued and mention.value < 100)
    mends = lead.has("it", "that") and any(each.kind == "number" and not each.is_id for each in tool.parameters)
    if parameter.is_id and (several or mends):
        return -1  # "2 tickets" is no ticket, and neither "put 2 in my cart" nor "make that 2" names a product
    return -1 if parameter.kind in ("name", "place") and len(tool.parameters) > 1 and cued < CUED else cued


def _labels(parameter: Parameter, named: Senses, mention: Mention, tool: Tool, tokens: Sequence[Token]) -> float:
    """The argument's own words beside a value: "room 5", "3 days". A number may have them a few words away."""
    shared = frozenset().union(*(each.keys for each in tool.parameters if each is not parameter))
    before, after = _neighbours(tokens[: mention.start][::-1], True), _neighbours(tokens[mention.end :], False)
    led, following = beside(tokens, mention.start)[0], beside(tokens, mention.end - 1)[1]
    if not (number := mention.kind == "number"):
        before, after = [] if led.has("target", "source", "place", "company", "topic") else before[:1], after[:1]
    elif before and not (following.content or following.has("light", "sign", "sides", "of", "per")):
        after = []
    if following.text == parameter.name.rstrip("s") and any(each.literal for each in tokens[mention.end + 1 :][:1]):
        after = []  # the "cost" of "25 cost 9" is the 9's
    return sum(
        worth
        * 0.8**distance
        * (1 if each.keys & named - shared else 0.8 if each.keys & parameter.hints - shared else 0)
        for side, worth in ((before, 1.5 if led.has("of") and not number else 2.0), (after, 2.2 if number else 1.6))
        for distance, each in enumerate(side)
    )


def _neighbours(tokens: Sequence[Token], backwards: bool) -> list[Token]:
    """The telling words on one side of a value, as far as the next value or comma, less that value's unit."""
    found: list[Token] = []
    for i, token in enumerate(tokens[:6]):
        if token.literal or token.text in (",", ".", ";") or token.has("and", "but"):
            unit = backwards and token.kind == "number" and found and found[-1] is tokens[i - 1]
            return found[:-1] if unit and (i > 1 or measure(found[-1].keys, units=True)) else found
        if token.kind == "word" and (token.content or token.has("light", "sign", "sides")):
            found.append(token)
    return found[:3]


def standing(mention: Mention, tool: Tool, tokens: Sequence[Token], verb: Token | None) -> float:
    """How much like a thing words stand: as a verb's object, after a preposition, or beside the tool's word."""
    if mention.kind not in ("words", "name", "code", "weak"):
        return 0
    words, after = tokens[mention.start : mention.end], beside(tokens, mention.end - 1)[1]
    *_, head, led = STOP, STOP, *(each for each in tokens[: mention.start] if not each.has("article", "addressee"))
    own, owns = (tool.subject | tool.described | tool.verbs) - {GET}, words[-1].text.endswith("'s")
    plain = mention.kind == "words"
    return (
        0.5 * bool(led is verb or led.kind == "number" or led.has("light") or (led.content and verbs(led.senses)))
        + led.has("place", "topic", "of", "source", "target", "company") * (0.3 + 0.4 * bool(head.keys & own))
        + 0.2 * (beside(tokens, mention.start)[0].has("article") + (after.kind == "mark" or after.has("and", "plea")))
        + 0.4 * (bool(keys_in((led, after)) & own) + owns)
        + 0.3 * (min(len(words) - 1, 2) + (plain and not is_known(words[-1].senses)))
        + 0.8 * bool(keys_in(words) & tool.takes)
        + 0.9 * bool(plain and capitalised(words[0]) and (after.has("copula", "cannot") or after.keys & own or owns))
        - 0.6 * (plain and mention.value.endswith(("ed", "ing", "ly")))
    )
