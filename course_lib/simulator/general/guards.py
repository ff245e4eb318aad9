"""What stops a step before anything is called: a word that nothing accounts for, an unclean value, or a ban."""

from collections.abc import Sequence
from itertools import pairwise

from ..wire import Json
from .arguments import CUED, Value
from .clauses import Clause
from .mentions import capitalised
from .steps import Step
from .tokens import STOP, Token, keys_in, tokenize, words_of
from .tools import Parameter, Tool
from .vocabulary import GET, has_form, is_known, measure, nouns, plain, stem, unit_factor, verbs

_LOOKS = {GET, "reads.search", "reads.calculate"}
_WEIGHTY = ("weighty", "limit", "without", "negation", "except", "later", "vague", "else", "reported", "spare")
_ASKING = ("or", "advice", "judge", "above", "below", "at_least", "at_most")  # a read may leave these to its reader
_JOINING = ("and", "or", "but", "then", "if", "unless", "limit", "negation", "vague", "it", "them")
_MOST_WORDS = {"words": 3, "name": 5, "text": 8}


def doubts(step: Step, tools: Sequence[Tool]) -> list[Token]:
    """The words that keep the step from being the one reading of its clause."""
    found = [each for each in unaccounted(step.clause.tokens, [step]) if matters(each, step.clause.tokens, step)]
    for each in step.chain:
        for row in each.rows:
            lists = sum(len(value.values) > 1 for value in row.values())
            for parameter in (parameter for parameter in each.tool.parameters if parameter.name in row):
                value = row[parameter.name]
                if lists > 1 or _is_ambiguous(value, each) or not _is_clean(value, parameter, each, tools):
                    found += value.tokens
    return [each for each in (*step.clause.background, *step.clause.tokens) if each in found] or found


def unaccounted(tokens: Sequence[Token], steps: Sequence[Step]) -> list[Token]:
    """The words that are no value of these steps, no word of their tools, and no filler."""
    used = frozenset().union(*(each.used for each in steps))
    chain = [link for each in steps for link in each.chain]
    return [
        token
        for token in tokens
        if token not in used and token.kind != "mark" and not any(_accounts(each, token, tokens) for each in chain)
    ]


def matters(token: Token, tokens: Sequence[Token], step: Step) -> bool:
    """Whether a spare word rules a call out. A read may pass over a plain one, and its answer then names that word."""
    at = tokens.index(token)
    purpose = any(each.has("purpose") for each in tokens[:at]) and not capitalised(token)  # "a timer for my eggs"
    fact = token not in step.clause.tokens and bool(step.used & {*tokens})
    if token.literal or (step.writes and not (token.content and (purpose or (fact and not step.tool.grave)))):
        return True
    if token.has("advice", "question", "if", "reported") and step.clause.has("question", "advice"):
        return False
    if at and tokens[at - 1].kind == "number" and not step.writes:
        if not token.content and not token.has("judge", "above", "below") and step.used & {*tokens[at + 1 : at + 3]}:
            return False  # "3 out of 10"
        if len(token.text) == 1 or measure(token.keys, units=True):  # miles matter to a tool that takes kilometres
            return bool(measure(token.keys, units=True) & measure(step.tool.vocabulary, units=True))
    if token not in step.clause.tokens and not step.writes:
        return token.has("negation")
    if step.tool.nouns and step.hits == [step.clause.verb] and not step.links and token.content:
        return True  # "Count the sheep" is no job for count_vowels
    weighty = token.has(*_WEIGHTY, "first", "second", "last") or has_form(token.text, "relative")
    named = bool(at and capitalised(token)) or (token.text.endswith("'s") and bool(token.keys & step.tool.subject))
    return weighty or named or any(each.has("and") for each in tokens[:at])


def _accounts(step: Step, token: Token, tokens: Sequence[Token]) -> bool:
    tool, clause, word = step.tool, step.clause, plain(token.text)
    kinds = {value.kind for row in step.rows for value in row.values()}
    at = tokens.index(token)
    beside = [*tokens[max(at - 1, 0) : at], *tokens[at + 1 : at + 2]]
    if word in words_of(tool.name):
        return not token.has("negation")
    if (
        has_form(word, "relative") and (step.writes or kinds & {"number", "text"}) and not token.has("it")
    ):  # "down 2" is not 2
        aimed = "writes.set" in tool.verbs and "number" in kinds and any(each.has("goal") for each in tokens[at:])
        named = not token.roles and "writes.set" not in tool.verbs and bool(token.keys & (tool.verbs | tool.subject))
        noted = word == "down" and "writes.add" in tool.verbs and token is tokens[-1]  # "Note that down"
        return named or noted or (aimed and not token.content)
    if token.has("maker") and not any("maker" in each.roles for each in tool.parameters):  # "by 2", "by Queen"
        sides = len(beside) == 2 and all(each.kind == "number" for each in beside)
        return sides or not step.writes
    if token.has("first", "second", "last") and not (token.has("polite") and at + 1 == len(tokens)):
        return step.picks or bool(token.keys & tool.vocabulary) or word in words_of(tool.description)
    if (
        token.has(*_WEIGHTY)
        and not (token.has("question", "if") and clause.question)
        or (step.writes and token.has(*_ASKING))
    ):
        return bool(token.keys & tool.vocabulary) and not token.has("negation", "later", "without")
    if token.has("advice"):
        return tokens[0].has("question") and not tokens[0].has("advice")
    if token.has("all") and step.writes:
        return step.picks or not kinds
    if token.literal:
        repeats = step.times > 1 and token.value == step.times
        return repeats or token.has("today") or token is step.formula or token in step.hits or word == "one"
    if token.text.endswith("'s") and token.content and token.keys & tool.subject:  # "her mother's mother"
        return bool(step.links) or any(each.has("of") for each in beside) or not kinds
    if token.keys & tool.vocabulary or token.senses & _LOOKS:
        return True
    if measure(token.keys, units=True) or token.has("sign"):
        return any(each.kind == "number" for each in beside) and _takes_unit(tool, token)
    if token is clause.verb:
        return bool(verbs(token.senses)) or token.has("wish", "invoke")
    if token.has("evening"):
        return "time" in kinds or token.has("today") or any(each.kind == "time" for each in tool.parameters)
    return not token.content or token.has("invoke", "wish", "times", "steps") or (step.picks and token in step.left)


def _takes_unit(tool: Tool, unit: Token) -> bool:
    """Whether the number was converted, or is a sum or a temperature for a tool that names no unit of its own."""
    if any(unit_factor(unit.keys, each.keys) or unit_factor(unit.keys, each.hints) for each in tool.parameters):
        return True
    said = measure(unit.keys, units=True) & {"money", "heat"}
    return bool(said & measure(tool.vocabulary) and (unit.has("sign") or not said & measure(tool.inputs, units=True)))


def _is_ambiguous(value: Value, step: Step) -> bool:
    operands = sum("operand" in each.roles for each in step.tool.parameters)
    return (
        value.rivalled
        or value.swappable
        or (value.vague and bool(step.links) and value.kind not in ("quote", "dictated"))
        or (len(value.values) > 1 and operands > 1)
        or (step.writes and value.kind != "dictated" and any(each.has("or") for each in value.tokens))
    )


def _is_plain_number(parameter: Parameter, step: Step, before: Token, number: Token, after: Token) -> bool:
    """Not "that one", "add 3 to the volume", "divide 2 into 10", or the 5 miles that km_to_miles should return."""
    tool, verb = step.tool, step.clause.verb
    pointed = before.has("article", "it", "first", "second", "last", "which", "all") or parameter.is_id
    if (number.value == 1 or parameter.is_id) and number.text.isalpha() and pointed and not before.keys & tool.subject:
        return False
    if verb and "writes.set" in tool.verbs and verb.senses & {"reads.plus", "reads.minus"} - tool.verbs:
        return False
    if "reads.divide" in tool.verbs and plain(before.text) == "into":
        return False
    return not ("_to_" in tool.name and tool.nouns and after.keys & tool.nouns[-1] - parameter.keys)


def _is_clean(value: Value, parameter: Parameter, step: Step, tools: Sequence[Tool]) -> bool:
    """Without quotes, a value is a short phrase that stands where a value does, and holds no word of a tool."""
    tool, clause = step.tool, step.clause
    around = [STOP, *clause.background, *clause.tokens]
    words = [each for each in around if each in value.tokens]
    before = around[around.index(words[0]) - 1] if words else STOP
    after = [*around, STOP][around.index(words[-1]) + 1] if words else STOP
    if any(a.has("which") and b.keys & parameter.keys for a, b in pairwise(around)) and value.kind != "number":
        return False  # "Which country has Lima?" asks for the argument
    if value.kind in ("path", "url", "email") and parameter.kind == "name" and len(tool.parameters) > 1:
        return value.cue >= CUED or bool(parameter.roles)
    if value.kind == "number":
        if parameter.type == "integer" and not all(isinstance(each, int) for each in value.values):
            return False
        return not words or _is_plain_number(parameter, step, before, words[0], after)
    said = keys_in(each for each in around if each not in value.tokens)
    own = tool.nouns[-1] if tool.nouns else frozenset(each for each in tool.verbs if each.startswith("~"))
    named = bool(said & (own | nouns(parameter.keys | tool.described))) or step.again
    if clause.verb and not (step.writes or clause.verb.senses & _LOOKS or before.has("article")):  # "Define laconic"
        named |= plain(clause.verb.text) in words_of(tool.name)
    topics = nouns(keys_in(each for each in step.hits if each is not clause.verb))
    named |= (tool.effect == "reads" and bool(topics & tool.vocabulary)) or _is_the_object(step, before, words)
    if value.kind == "dictated":
        words = tokenize(" ".join(map(str, value.values)))
        joined = next((i for i, each in enumerate(words) if each.has("and", "or", "then") or each.text in ",.;?"), None)
        actions = frozenset().union(*(each.verbs for each in tools))
        if parameter.kind == "text" and not parameter.many:
            return joined is None or not ("topic" in parameter.roles or keys_in(words[joined:]) & actions)
        short = joined is None and len(words) <= _MOST_WORDS["name"]
        whole = not step.writes and len(tool.parameters) == 1 and not any(each.has("or") for each in words)
        return named and not parameter.many and (short or whole)
    if value.kind == "text" and tool.answers_anything:  # a question is its own query
        return not (clause.points or clause.background)
    if value.kind not in _MOST_WORDS:
        return True
    near = [tool] if value.kind == "text" else tools  # a reminder may well be about the weather
    taken = frozenset().union(*(each.subject | each.inputs for each in near), *(each.verbs for each in tools)) - _LOOKS
    for phrase in (tokenize(str(each)) for each in value.values):
        if len(phrase) > _MOST_WORDS[value.kind] or any(each.text in ",;:?" or each.has(*_JOINING) for each in phrase):
            return False
        if (len(phrase) > 1 or value.kind != "name") and keys_in(each for each in phrase if each.content) & taken:
            return False
    if not words:  # it comes from a condition, a ban or an earlier message
        return value.kind == "name" or (value.kind == "words" and (value.cue >= CUED or (named and not step.writes)))
    if all(each.kind == "number" for each in words) and value.kind != "name":  # "room 5", but not any 5
        return value.kind == "words" and bool(before.keys & (tool.subject | parameter.keys))
    if value.kind == "text":  # "Send a poem" and "the words in my essay" describe a text, and don't give it
        led = before.has("topic", "of", "place") and (step.writes or len(words) > 1)
        described = led or before.has("article", "question") or any(each.has("about") for each in words)
        searches = "topic" in parameter.roles and not step.writes
        return named and (searches or not (described or clause.question or after.keys & tool.subject))
    if words[0].has("of") or (len(words) == 1 and measure(words[0].keys, units=True)):
        return False
    if value.kind == "name" or (all(map(capitalised, words)) and (named or parameter.kind == "place")):
        return True
    if (before.has("one") and after.keys & parameter.keys) or (before.has("yes_no") and " " in before.text):
        return False  # "a long word", "do I cast"
    if parameter.kind == "place" and value.cue < CUED and not before.has("article", "topic", "of", "target"):
        return step.again and clause.question and len(clause.tokens) == len(words)  # "and prague?"
    return named and not measure(keys_in(words), units=True) and not (step.writes and value.lead < 0.55)


def _is_the_object(step: Step, before: Token, words: Sequence[Token]) -> bool:
    """Whether the words are the thing that the tool's own verb acts on: "Water the basil", but not "Book a flight"."""
    tool = step.tool
    if not (words and keys_in(step.hits) & tool.verbs - {GET}) or step.left or tool.grave:
        return False
    if "reads.search" in tool.verbs:
        return True
    pointed = (before.has("article") and not before.has("one")) or len(step.rows[0]) > 1
    return all(map(capitalised, words)) or (pointed and not any(is_known(each.senses) for each in words))


def forbidding(step: Step, arguments: Json, bans: Sequence[Clause]) -> Clause | None:
    """A ban that names this call's value, or its action and no other value, or nothing at all."""
    tool = step.tool
    values = {stem(word) for each in arguments.values() for word in str(each).split()}
    for ban in bans:
        words = [each for each in ban.tokens if each.content and not each.roles]
        acts = [each for each in words if verbs(each.senses, "writes") or each.keys & tool.verbs]
        if ban.has("negation") and acts and not keys_in(acts) & tool.verbs:
            continue
        named = [each for each in words if each not in acts and not each.keys & tool.vocabulary]
        if values & {stem(str(each.value)) for each in named}:
            return ban
        others = any(each.literal or capitalised(each) for each in named) or ban.has("else")
        if not others and acts and not (named and step.used):
            return ban
        if ban.has("except", "spare") and step.sources and not others:
            return ban
    return None
