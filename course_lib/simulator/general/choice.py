"""Which tool a clause asks for: every tool is scored by the words that it explains and the words that it leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..context import Call
from .arguments import Filled, fill
from .clauses import Clause
from .permission import permits
from .tokens import COMPARISONS, Token, senses_in, spelled, tokenize
from .tools import Parameter, Tool
from .vocabulary import GET, is_known, nouns, stem, verbs

_VAGUE = frozenset({"writes.add", "writes.set", "writes.start"})  # verbs that say little without their object
_LONGEST_CHAIN = 3
LONGEST_CLAUSE = 100  # tokens, a quotation being one
_MOST_HALVES = 6
_NAME, _DESCRIPTION = 3, 1.5  # what a word is worth, by where the tool has it


@dataclass
class Match:
    tool: Tool
    clause: Clause
    filled: Filled
    hits: list[Token]  # the words that point at the tool
    left: list[Token]  # the words that nothing explains
    score: float
    on_subject: bool  # the clause names what the tool is about
    sources: dict[str, "Match"] = field(default_factory=dict)  # the calls that will give the missing arguments
    rival: Tool | None = None  # another tool that fits just as well

    @property
    def missing(self) -> list[Parameter]:
        return [each for each in self.tool.parameters if each.required and each.name not in self.filled.values]


def choose(clause: Clause, tools: Sequence[Tool], recent: Call | None = None) -> Match | None:
    """The best of the tools that the clause permits. `recent` is the call of the step before."""
    ranked = []
    for tool in tools:
        again = bool(recent and recent.name == tool.name and tool.fixed.items() <= recent.input.items())
        if permits(clause, tool, again) and _convincing(match := _assess(clause, tool, tools), again):
            if again and not match.left and (match.filled.values or clause.has("it", "them")):
                match.score += (0.4 if match.hits and match.on_subject else 2) + 0.7 * len(match.missing)
            ranked.append(match)
    ranked.sort(key=lambda each: -each.score)
    if len(ranked) > 1 and abs(ranked[0].score - ranked[1].score) < 0.01:
        ranked[0].rival = ranked[1].tool
    return ranked[0] if ranked else None


def parts(clause: Clause, tools: Sequence[Tool]) -> list[Clause]:
    """A clause in several, if its halves name different tools or each has arguments of its own."""
    joins = [(i, each) for i, each in enumerate(clause.tokens[1:-1], 1) if each.has("and") or each.text == ","]
    for i, token in [] if clause.negated else joins[:_MOST_HALVES]:
        left, right = replace(clause, tokens=clause.tokens[:i]), replace(clause, tokens=clause.tokens[i + 1 :])
        if not (first := choose(left, tools)):
            continue
        second = choose(right, tools) or choose(right := replace(right, verb=None, question=True), tools)
        if (
            second
            and second.tool is not first.tool
            and any(_weight(each, second.tool) > _weight(each, first.tool) for each in second.hits if each.content)
        ):
            return [left, *parts(right, tools)]
        right = replace(clause, tokens=(*(each for each in first.hits if each.kind == "word"), *right.tokens))
        again = _assess(replace(right, background=()), first.tool, [])
        items = first.filled.guessed and again.filled.guessed and token.has("and")  # "3 apples and a pear"
        whole = len(first.filled.values) > 1 and not first.missing and not again.missing
        if whole and (len(again.filled.values) > 1 or items):  # "5 to Ann and 7 to Bob"
            return [left, *parts(right, tools)]
    return [clause]


def reader_for(claim: Sequence[Token], clause: Clause, tools: Sequence[Tool], *, fresh: bool) -> Match | None:
    """The call that may tell whether a condition holds. With `fresh`, no earlier result could."""
    compared = [b for a, b in zip(claim, claim[1:], strict=False) if a.has(*COMPARISONS)]
    bound = (
        next((each for each in claim[claim.index(compared[0]) :] if each.kind == "number"), None) if compared else None
    )
    words = tuple(each for each in claim if each is not bound and not each.has("negation", "actor"))
    action = clause.verb.senses if clause.verb else frozenset()
    readers = [
        each for each in tools if each.effect == "reads" or (each.effect == "unknown" and not action & each.own_verbs)
    ]
    readers = [each for each in readers if not each.delegates]
    probe = Clause(words, question=True, test=(*clause.test[:1], *clause.tokens), background=clause.background)
    if (match := choose(probe, readers) if words else None) or not fresh:
        return match
    subject = tuple(each for each in clause.tokens if each is not clause.verb and not each.has("it"))
    matches = [_assess(replace(probe, tokens=tokens), tool, readers) for tokens in (words, subject) for tool in readers]
    ready = [each for each in matches if each.tool.effect == "reads" and not each.missing]
    ready = [
        each
        for each in ready
        if each.hits
        or each.filled.used - each.filled.guessed
        or len(readers) == 1
        or (each.filled.used and len({one.tool for one in ready}) == 1)
    ]
    return max(ready, key=lambda each: (bool(each.filled.used & {*words} and not each.left), each.score), default=None)


def _weight(token: Token, tool: Tool) -> float:
    if token.senses & tool.subject - {"on", "off"}:
        return _DESCRIPTION if token.roles - {"judge"} else _NAME
    if token.senses & tool.verbs - {GET}:
        return _NAME if token.content else _DESCRIPTION
    if token.senses & tool.described - {GET}:
        return _DESCRIPTION if token.content or token.has("judge") else 0.5
    return 1 if token.content and token.senses & tool.vocabulary - {GET} else 0


def _assess(clause: Clause, tool: Tool, tools: Sequence[Tool], depth: int = 1) -> Match:
    if tool.delegates:
        return _delegation(clause, tool)
    match = min(
        (_scored(each, tool) for each in _readings(clause, tool)), key=lambda each: (len(each.missing), -each.score)
    )
    promising = match.hits or match.filled.used or (depth == 1 and not match.left)  # else no source can save it
    for parameter in tool.parameters if promising and depth < _LONGEST_CHAIN else ():
        _find_source(match, parameter, tools, depth)
    match.score -= 0.7 * sum(each.name not in match.sources for each in match.missing)
    return match


def _readings(clause: Clause, tool: Tool) -> list[Clause]:
    """What follows a colon may be one text, or several values."""
    if not any(each.has("saying") and each.text == ":" for each in clause.tokens) and any(
        each.kind == "text" for each in tool.parameters
    ):
        return [clause]
    opened = [t for each in clause.tokens for t in (tokenize(each.text) if each.kind == "dictated" else [each])]
    return (
        [clause, replace(clause, tokens=tuple(opened))]
        if clause.has("saying") and len(opened) <= LONGEST_CLAUSE
        else [clause]
    )


def _scored(clause: Clause, tool: Tool) -> Match:
    filled = fill(tool, clause.tokens, clause.verb)
    _fill_from_background(filled, clause, tool)
    pointing = (each for each in clause.tokens if each not in filled.used or each.kind == "sum")
    hits = list({each.senses: each for each in pointing if _weight(each, tool)}.values())
    reason = next((i for i, each in enumerate(clause.tokens) if each.has("because")), len(clause.tokens))
    spare = [each for each in clause.tokens[:reason] if each.content and each not in filled.used and not each.roles]
    plain_verb = clause.verb if clause.verb and (verbs(clause.verb.senses) or clause.verb.has("wish")) else None
    left = [each for each in spare if not _weight(each, tool) and GET not in each.senses and each is not plain_verb]
    left += [each for each in spare if each.kind == "sum" and each not in left]
    said = senses_in(clause.tokens)
    score = sum(_weight(each, tool) for each in hits) + 1.5 * filled.evidence
    score += 0.5 * len([each for each in filled.used - filled.guessed if each.content][:3])
    score -= 1.5 * any(each.kind == "number" for each in filled.guessed if tool.effect == "reads")
    score += 0.3 * min(sum(_weight(each, tool) for each in clause.background), _NAME)
    score -= sum(1 if each.literal else 0.5 for each in left) + 0.3 * sum(not each & said for each in tool.nouns)
    score += 0.3 * bool(said & tool.verbs) + 0.6 * bool(
        tool.effect == "writes" and clause.verb and clause.verb.senses & tool.verbs and not clause.verb.has("wish")
    )
    score += 0.4 * bool(clause.verb and stem(clause.verb.text) == stem(tool.name.partition("_")[0]))
    about = tool.subject | tool.described - tool.verbs
    on_subject = tool.subject <= {"on", "off"} or any(each.senses & about for each in (*hits, *clause.background))
    return Match(tool, clause, filled, hits, left, score, on_subject)


def _fill_from_background(filled: Filled, clause: Clause, tool: Tool) -> None:
    """ "I weigh 72 kg. What is my BMI?": the task's statements fill what its requests leave open."""
    open_ones = tuple(each for each in tool.parameters if each.name not in filled.values)
    if not clause.background or not open_ones:
        return
    more = fill(replace(tool, parameters=open_ones), clause.background)
    labelled, bare = fill(tool, clause.background, sure=True).values, not filled.values
    points = clause.has("it", "them", "that") or not any(
        each.content and not _weight(each, tool) and each is not clause.verb and each not in filled.used
        for each in clause.tokens
    )
    for parameter in open_ones:
        taken = more.tokens.get(parameter.name, set())
        guess = bool(taken & more.guessed)
        if not (parameter.required or parameter.name in labelled or parameter.kind == "number"):
            continue
        sought = points and parameter.required and parameter.kind != "code"
        if taken and (not guess or (sought and (tool.effect == "reads" or bare))):
            filled.take(parameter, more.values[parameter.name], taken, guessed=guess)
            filled.by_order += [parameter.name] * (parameter.name in more.by_order)


def _delegation(clause: Clause, tool: Tool) -> Match:
    """An agent gets the clause whole, less an opening such as "Ask the writer to"."""
    tokens = list(clause.tokens)
    hits = list({each.senses: each for each in tokens if _weight(each, tool)}.values())
    score = sum(_weight(each, tool) for each in hits) + 0.3 * bool(senses_in(tokens) & tool.described)
    named = next((i for i, each in enumerate(tokens[:4]) if i and each.senses & tool.subject), None)
    if named is not None and tokens[0].has("delegate") and _opens_request(tokens[named + 1 :]):
        tokens, score = tokens[named + 1 :], score + 5
        while len(tokens) > 1 and (tokens[0].has("target", "light", "saying") or tokens[0].kind == "mark"):
            tokens.pop(0)
    if clause.verb and clause.verb not in clause.tokens and not any(verbs(each.senses) for each in tokens[:1]):
        tokens.insert(0, clause.verb)
    name = next(each.name for each in tool.parameters if each.required)
    filled = Filled({name: [spelled(tokens) + "?" * clause.question]}, {name: {*clause.tokens, *clause.background}})
    return Match(tool, clause, filled, hits, [], score, True)


def _opens_request(tokens: list[Token]) -> bool:
    leads = ("target", "question", "topic", "saying", "if")
    return any(
        each.kind == "mark" or verbs(each.senses) or (each.has(*leads) and not each.has("place")) for each in tokens[:1]
    )


def _find_source(match: Match, parameter: Parameter, tools: Sequence[Tool], depth: int) -> None:
    """Another tool that can give an argument: one that takes what this one left, or lists things to pick from."""
    given = match.filled.values.get(parameter.name, [])
    doubtful = parameter.kind == "code" and any(not any(map(str.isdigit, str(each))) for each in given)
    tokens, taken = match.clause.tokens, match.filled.tokens.get(parameter.name, set())
    label = [a.senses for a, b in zip(tokens, tokens[1:], strict=False) if b in taken and a in match.left]
    doubtful |= parameter.kind == "code" and any(map(is_known, label))  # "order 5" is no tracking code
    others = [each for each in tools if each is not match.tool and each.effect != "writes" and not each.delegates]
    names = [each for each in others if not any(one.required for one in each.parameters)]
    doubtful |= any(senses_in(taken & match.filled.guessed) & each.subject for each in names)  # "top of the league"
    if not parameter.required or (given and not doubtful) or parameter.kind in ("text", "option", "boolean"):
        return
    freed = match.filled.tokens.get(parameter.name, set())
    unexplained = {*match.left, *freed}
    rest = replace(
        match.clause, tokens=tuple(each for each in match.clause.tokens if each not in match.filled.used - freed)
    )
    about = nouns(parameter.senses) - {"~id", "number"}
    if not about or not (parameter.kind == "number" or "code" in parameter.roles):
        about |= match.tool.subject
    picks = (
        parameter.kind not in ("number", "date", "time")
        or "code" in parameter.roles
        or "number" in parameter.senses
        or parameter.many
    )
    found = []
    for tool in others:
        if tool.effect == "unknown" and not unexplained:
            continue
        source = _assess(rest, tool, others, depth + 1)
        if any(each.kind == "number" for each in source.filled.guessed):  # the 2 of "2 tickets" is nothing to look up
            continue
        takes = (
            unexplained - {*source.left, *source.hits}
            or source.filled.used & {*match.clause.background} - match.filled.used
        )
        related = bool(about & (tool.subject | tool.described))
        named = any(each in unexplained for each in source.hits)
        lists = picks and related and not source.filled.used and not source.sources
        if (
            all(each.name in source.sources for each in source.missing)
            and (named or lists or (takes and (related or not source.filled.guessed) and parameter.kind != "date"))
            and (tool.effect == "reads" or named or related)
        ):
            found.append((related + bool(takes) + named + source.score / 100, source))
    if found:
        source = match.sources[parameter.name] = max(found, key=lambda each: each[0])[1]
        match.filled.drop(parameter)
        still = [each for each in source.left if each in unexplained]
        match.score += 0.8 * len({*match.left} - {*still}) + sum(
            _weight(each, source.tool) for each in source.hits if each not in match.hits
        )
        match.score += 0.5 * bool(about & source.tool.subject and nouns(parameter.senses) & source.tool.subject)
        match.score -= 1.0 * len(source.sources)
        match.left = still


def _convincing(match: Match, again: bool) -> bool:
    tool, clause, filled = match.tool, match.clause, match.filled
    if tool.delegates:
        return (
            any(each.content for each in match.hits)
            or match.score > 4
            or (again and clause.question and len(clause.tokens) < 5 and not clause.has("question"))
        )
    if clause.is_statement and clause.has("actor") and not again:
        return False  # "My order is 5" asks for nothing
    if tool.effect == "writes" and not match.on_subject and tool.verbs & _VAGUE and match.missing:
        return bool(filled.evidence or (again and clause.has("it", "same") and filled.values))  # "make it 10"
    if tool.effect == "writes" and not clause.verb:
        named = not filled.guessed or clause.tokens[-1].has("same")  # "and milk too", but not "too bright"
        return bool(filled.used & {*clause.tokens}) and named and not match.left
    if any(_weight(each, tool) >= _NAME for each in match.hits):
        return True
    if "reads.search" in tool.verbs and filled.values and tool.subject <= {"knowledge"}:
        return clause.question or bool(clause.verb and GET in clause.verb.senses)
    foreign = [each for each in match.left if not each.literal]
    if strong := [each for each in match.hits if _weight(each, tool) >= _DESCRIPTION]:
        solid = bool(filled.used - filled.guessed) and not any(is_known(each.senses) for each in foreign)
        return len(strong) + solid > len(foreign) or len(strong) > 1
    if match.left:
        return False
    if again and filled.used and (not clause.verb or clause.has("it", "same")):
        return sum(each.content for each in clause.tokens) < 5 and not (filled.guessed and clause.has("actor"))
    looks = clause.question or bool(clause.verb and GET in clause.verb.senses)
    if not any(each.required for each in tool.parameters) and tool.effect == "reads":  # "Show me everything."
        return bool(filled.evidence) or (looks and not filled.guessed and not clause.has("advice", "yes_no"))
    told = any(_weight(each, tool) for each in clause.background) and not match.missing
    solid = bool(filled.used - filled.guessed)
    ordered = bool(clause.verb and (GET in clause.verb.senses or clause.verb.senses & tool.verbs))
    return bool(
        filled.evidence
        or told
        or (match.hits and solid)
        or (ordered and (solid or (clause.has("it", "them") and not filled.guessed)))
    )
