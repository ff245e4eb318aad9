"""What stops a step before anything is called: a spare word that changes the meaning, an unclean value, or a ban.

Any other spare word is passed over, and the answer names it.
"""

from collections.abc import Sequence
from itertools import pairwise

from ..wire import Json
from .arguments import Value
from .clauses import Clause
from .evidence import CUED
from .steps import Step
from .tokens import COMPARISONS, STOP, Token, beside, capitalised, has, keys_in, tokenize, words_of
from .tools import Parameter
from .vocabulary import GET, has_form, is_known, measure, members, nouns, plain, stem, unit_factor, verbs, verbs_that

_NARROWING = ("negation", "except", "without", "limit", "later", "when", "vague", "else", "first", "second", "last")
_DOUBTING = ("modal", "hedge", "advice", "reported", "spare", "or", "judge", "all", *COMPARISONS[:4])  # for a write
_RIVALS = {"number": ["number"]} | dict.fromkeys(("words", "name"), ["code", "quote", "url", "email"])


def doubts(step: Step) -> list[Token]:
    """The words that keep the step from being the one reading of its clause."""
    found = {each for each in spare(step.clause.tokens, [step]) if matters(each, step.clause.tokens, step)}
    for value in (each for each in step.rows[0].values() if each.cue < CUED):  # nothing marks it out from a rival
        near = step.clause.tokens if value in step.own else step.clause.background
        found |= {each for each in spare(near, [step]) if each.kind in _RIVALS.get(value.kind, ())}
    for link, row in ((each, row) for each in step.chain for row in each.rows):
        lists = sum(len(value.values) > 1 for value in row.values())
        for parameter, value in ((each, row[each.name]) for each in link.tool.parameters if each.name in row):
            if lists > 1 or _is_ambiguous(value, link) or not _is_clean(value, parameter, link):
                found |= value.tokens
    return [each for each in (*step.clause.background, *step.clause.tokens) if each in found] or [*found][:1]


def spare(tokens: Sequence[Token], steps: Sequence[Step]) -> list[Token]:
    """The words that are no value of these steps, no word of their tools, and no filler."""
    used, chain = {word for each in steps for word in each.used}, [link for each in steps for link in each.chain]
    words = ((i, each) for i, each in enumerate(tokens) if each not in used and each.kind != "mark")
    return [word for i, word in words if not any(_accounts(each, tokens, i) for each in chain)]


def _accounts(step: Step, tokens: Sequence[Token], at: int) -> bool:
    tool, token, word, (before, after) = step.tool, tokens[at], plain(tokens[at].text), beside(tokens, at)
    if word in words_of(tool.name):
        return not token.has("negation")
    if has_form(word, "relative") and step.has("number"):  # "down 2" is not 2, but "down to 2" is
        aimed = any(a.has("goal") and b in step.used for a, b in pairwise(e for e in tokens if not e.has("sign")))
        shifts = tool.verbs & {"writes.set", "reads.transform"} or "negative" in tool.description
        return not (tool.grave and after.has("goal")) and (aimed or not shifts)  # "Pay up to 50" names no sum
    if token.has("maker", *COMPARISONS):  # "3 by 4" and "under the name Lee", but not "change it by 4"
        changes = token.has(*COMPARISONS) or ("writes.set" in tool.verbs and before.kind != "number")
        return not (changes and (after.literal or after.has("sign")))
    whole = token.has("all") and not (tool.grave or token.has("when"))
    if whole or (token.has("first", "second", "last", "all") and step.picks):
        return True
    if token.has(*_NARROWING) or (step.writes and token.has(*_DOUBTING) and (step.own or not token.has("all"))):
        asked = (token.has("question", "if") and step.clause.question) or (token.has("polite") and after is STOP)
        return asked or (not token.has("negation", "later") and word in words_of(tool.description))
    if token.literal:
        return token.value == step.times > 1 or token.has("today") or token in step.hits or word == "one"
    if token.keys & (tool.vocabulary | {GET, "reads.search", "reads.calculate"}) or not token.content:
        return not _is_another_unit(token, step) if before.kind == "number" else True
    if before.kind == "number" and measure(token.keys, units=True):
        return not _is_another_unit(token, step)
    acts = token is step.clause.verb and bool(verbs(token.senses)) and not verbs(token.keys & tool.foreign, "reads")
    return acts or token.has("invoke", "wish", "times", "steps", "portion") or (step.picks and token in step.left)


def _is_another_unit(unit: Token, step: Step) -> bool:
    """Whether the tool names a different unit for such a quantity, and the number was not converted to it."""
    taken = (each for parameter in step.tool.parameters for each in (parameter.keys, parameter.hints))
    named = unit.has("sign") or unit.keys & (step.tool.vocabulary | {"temperature"})
    converted = named or any(unit_factor(unit.keys, each) for each in taken)
    return not converted and bool(measure(unit.keys, units=True) & measure(step.tool.inputs, units=True))


def matters(token: Token, tokens: Sequence[Token], step: Step) -> bool:
    """Whether a spare word rules a call out. Few do for a read, which harms nothing."""
    tool, at = step.tool, tokens.index(token)
    before, after = beside(tokens, at)
    measures = any(each.kind == "number" and each in step.used for each in (before, after))  # "diameter 10", "3 yards"
    shifts = step.has("number") and has_form(token.text, "relative")
    if shifts or (measures and measure(token.keys) & measure(tool.inputs)):
        return True
    if has(tokens[:at], "because") or (not tool.nouns and nouns(token.keys) & tool.foreign):
        return False
    purpose = has(tokens[:at], "purpose") and step.used & {*tokens[:at]} and not step.used & {before, after}
    thing = token.plain and not (token.has("common") or purpose) and token in step.clause.tokens
    leading = thing and step.used.isdisjoint(tokens[:at]) and (not step.used or is_known(token.senses))
    if step.clause.verb and not step.named and (thing if step.writes else leading):
        return True  # "Count the sheep" is no job for count_vowels, nor "Book a flight to Rome" for book_table
    dated = step.has("time") or bool(tool.verbs & {"writes.log", "writes.append", "writes.remind", "writes.book"})
    if (token.kind == "date" or token.has("when")) and dated and not tool.grave:
        return False  # a record may be dated, but an action is not put off
    heads = any(each in step.used and each.plain and not capitalised(each) for each in (before, after))  # "dark red"
    stray = thing and (before.has("and") or heads or tool.grave) and not after.keys & tool.subject
    return step.writes and (stray or token.literal or token.has(*_NARROWING, *_DOUBTING, "maker"))


def _is_ambiguous(value: Value, step: Step) -> bool:
    if value.values[1:]:
        operands = sum("operand" in each.roles for each in step.tool.parameters)
        return operands > 1 or (step.writes and has(value.tokens, "or"))
    worded = value.kind in ("words", "name") and value.cue < CUED
    shaky = value.lead < (0.15 if not worded else 0.6 if value in step.own else 1)
    return shaky or value.swappable


def _is_plain_number(parameter: Parameter, step: Step, before: Token, number: Token, after: Token) -> bool:
    """Not "that one", "add 3 to the volume", "divide 2 into 10", or the 5 miles that km_to_miles should return."""
    tool, pointed = step.tool, before.has("article", "it", "first", "second", "last", "which", "all")
    if number.text.isalpha() and (parameter.is_id or (number.value == 1 and pointed)):
        return bool(before.keys & tool.subject)
    if "writes.set" in tool.verbs and step.clause.action & {"reads.plus", "reads.minus"} - tool.verbs:
        return False
    into = "reads.divide" in tool.verbs and plain(before.text) == "into" and "operand" in parameter.roles
    return not into and not ("_to_" in tool.name and tool.nouns and after.keys & tool.nouns[-1] - parameter.keys)


def _is_clean(value: Value, parameter: Parameter, step: Step) -> bool:
    """Without quotes, a value must stand where a value does, and be a thing that the tool could take."""
    tool, clause = step.tool, step.clause
    around = [STOP, *clause.background, *clause.tokens]
    words = [each for each in around if each in value.tokens] or [STOP]
    before, after = beside(around, around.index(words[0]))[0], beside(around, around.index(words[-1]))[1]
    if tool.grave and words[0] in clause.background and not clause.points and (clause.has("all") or step.left):
        return False
    if value.kind == "number":
        whole = parameter.type != "integer" or all(isinstance(each, int) for each in value.values)
        told = "writes.set" in tool.verbs and value not in step.own and before.plain and before in spare(around, [step])
        return whole and not told and _is_plain_number(parameter, step, before, words[0], after)
    if value.kind == "dictated" and (parameter.kind != "text" or parameter.many):
        said = tokenize(" ".join(map(str, value.values)))
        short = step.named and not said[6:] and not any(each.has("and") or each.text == "," for each in said)
        return not (parameter.many or has(said, "or")) and (short or not (step.writes or tool.parameters[1:]))
    if value.cue < CUED and any(a.has("which") and b.keys & parameter.keys for a, b in pairwise(around)):
        return False  # "Which country has Lima?" asks for the argument
    if "reads.generate" in clause.action and keys_in(words) & members(frozenset({"composition"})) - tool.vocabulary:
        return False  # "Write a poem"
    if parameter.kind == "text" and value.kind != "quote" and step.writes and before.has("purpose", "maker"):
        return not all(map(capitalised, words))  # "a song by Queen" has no title
    if value.kind == "text" and step.writes and value not in step.own and after.has("article"):
        return False  # it breaks off: "Lift 3 is making"
    if value.kind == "text" and "topic" in parameter.roles and not step.writes:
        return not (clause.has("versus", *COMPARISONS) or (tool.answers_anything and clause.points and not step.named))
    if value.kind == "text" and ("writes.send" in tool.verbs or not step.writes) and not after.keys & tool.subject:
        bare = step.writes and not words[1:] and is_known(words[0].senses)  # "Send flowers"
        bare |= not step.writes and "reads.translate" not in tool.verbs and all(each.has("common") for each in words)
        bare |= len(words) > 2 and not any(each.content or each.has("light") for each in step.hits) and not step.again
        return not (bare or before.has("article", "about", "first", "last") or has(words, "about"))
    fits = "person" in parameter.roles or keys_in(words) & tool.takes or "anything" in tool.holds
    if step.writes and value.kind in ("words", "name") and not (step.named or step.again or fits or value.cue >= CUED):
        narrow = clause.action & verbs(tool.verbs) - verbs_that("broad") or step.has("date")
        if value.kind == "name":
            return bool(narrow or (before is clause.verb and (clause.action & tool.verbs or step.has("flag"))))
        anything = not tool.verbs & verbs_that("broad")  # "Water the tomatoes", but not order_pizza(taxi)
        return bool(narrow) and (anything or not is_known(nouns(keys_in(words))))
    if not value.guessed or words == [STOP] or step.again:
        return True
    if step.writes and value not in step.own and not clause.points:
        return not step.left
    if parameter.kind == "place" and not before.has("article", "topic", "of", "target", "place", "source"):
        return step.named and (value in step.own or before is STOP) and not clause.has("common")
    return bool(step.named or not clause.verb or fits) or not is_known(nouns(keys_in(words)))


def forbidding(step: Step, arguments: Json, bans: Sequence[Clause]) -> Clause | None:
    """A ban that names this call's value, or its action and no other value, or nothing at all."""
    tool, values = step.tool, {stem(word) for each in arguments.values() for word in str(each).split()}
    for ban in bans:
        words = [each for each in ban.tokens if each.literal or each.plain]
        acts = [each for each in words if verbs(each.senses, "writes") or each.keys & tool.verbs]
        if (ban.has("negation") or not tool.grave) and acts and not keys_in(acts) & tool.verbs:
            continue
        named = [each for each in words if each not in acts and not each.keys & tool.vocabulary]
        others = any(each.literal or capitalised(each) for each in named) or ban.has("else")
        blanket = (acts and not (named and step.used)) or (ban.has("except", "spare") and step.sources)
        if values & {stem(str(each.value)) for each in named} or (blanket and not others):
            return ban
    return None
