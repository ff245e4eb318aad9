"""Which tool a clause asks for: every tool is scored by the words that it explains and the words that it leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from .arguments import Filled, fill
from .clauses import Clause
from .tokens import Token, senses_in, spelled, tokenize
from .tools import Parameter, Tool
from .vocabulary import GET, Senses, nouns, verbs

_HARMLESS = frozenset({"writes.add", "writes.send", "writes.book", "writes.set", "writes.start", "writes.buy"})
_LONGEST_CHAIN = 3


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


def choose(clause: Clause, tools: Sequence[Tool], recent: Sequence[str] = ()) -> Match | None:
    """The best of the tools that the clause permits. `recent` names the tools of the step before."""
    matches = [match for tool in tools if _permits(clause, tool, recent) and (match := assess(clause, tool, tools))]
    for match in matches:
        follows = match.tool.name in recent and not match.left and (match.filled.values or clause.has("it", "them"))
        match.score += 0.4 * bool(follows) if match.hits or match.filled.evidence else 2 * bool(follows)
    ranked = sorted((each for each in matches if _convincing(each, recent)), key=lambda each: -each.score)
    if len(ranked) > 1 and ranked[0].score == ranked[1].score:
        ranked[0].rival = ranked[1].tool
    return ranked[0] if ranked else None


def _polarity(clause: Clause) -> Senses:
    said = [each.senses & {"on", "off", "writes.on", "writes.off"} for each in clause.tokens]
    return frozenset(each.removeprefix("writes.") for each in next(filter(None, said), ()))


def _permits(clause: Clause, tool: Tool, recent: Sequence[str]) -> bool:
    """A write needs an order with the tool's own verb, and an order to write is never met by a read."""
    asked = clause.verb.senses if clause.verb else frozenset()
    if tool.delegates:
        return True
    if tool.effect == "reads":
        return not verbs(asked, "writes") or GET in asked or bool(asked & tool.vocabulary)
    if tool.effect == "unknown":
        if clause.verb:
            return bool(asked & tool.vocabulary or verbs(asked, "reads"))
        used_as_verb = any(
            each.senses & tool.verbs and before.has("actor", "advice")
            for before, each in zip(clause.tokens, clause.tokens[1:], strict=False)
        )
        named_only = len(tool.nouns) == 1 or clause.tokens[0].has("question") or not clause.has("actor", "yes_no")
        return not used_as_verb and not clause.has("advice") and named_only
    if (switch := tool.subject & {"on", "off"}) and switch != _polarity(clause):
        return False
    if not clause.verb:  # "And 106 too."
        bare = not any(verbs(each.senses) or each.has("actor", "yes_no") for each in clause.tokens)
        return tool.name in recent and bare and not clause.question
    if clause.verb.has("filler") or (GET in asked and clause.has("addressee")):
        return False
    return bool(asked & tool.verbs or (nouns(asked) & tool.subject and tool.verbs & _HARMLESS))


def assess(clause: Clause, tool: Tool, tools: Sequence[Tool], depth: int = 1) -> Match:
    if tool.delegates:
        return _delegation(clause, tool)
    match = min((_assess(each, tool) for each in _readings(clause)), key=lambda each: (len(each.missing), -each.score))
    for parameter in tool.parameters if depth < _LONGEST_CHAIN else ():
        _find_source(match, parameter, tools, depth)
    match.score -= 0.7 * sum(each.name not in match.sources for each in match.missing)
    return match


def _readings(clause: Clause) -> list[Clause]:
    """What follows a colon may be one text, or several values."""
    opened = [t for each in clause.tokens for t in (tokenize(" " + each.text) if each.kind == "dictated" else [each])]
    return [clause, replace(clause, tokens=tuple(opened))] if clause.has("saying") else [clause]


def _weight(token: Token, tool: Tool) -> float:
    if token.senses & tool.subject - {"on", "off"}:
        return 1.5 if token.has("light", "question") else 3
    if token.senses & tool.verbs - {GET}:
        return 3 if token.content else 1.5
    if token.senses & tool.described - {GET}:
        return 1.5 if token.content else 0.5
    return 1 if token.content and token.senses & tool.vocabulary - {GET} else 0


def _assess(clause: Clause, tool: Tool) -> Match:
    filled = fill(tool, clause.tokens, clause.verb)
    pointing = (each for each in clause.tokens if each not in filled.used or each.kind == "sum")
    hits = list({each.senses: each for each in pointing if _weight(each, tool)}.values())
    reason = next((i for i, each in enumerate(clause.tokens) if each.has("because")), len(clause.tokens))
    left = [
        each
        for each in clause.tokens[:reason]
        if each.content and not each.roles and each not in filled.used and not _weight(each, tool)
        and GET not in each.senses and not (each is clause.verb and verbs(each.senses, "reads"))
    ]  # fmt: skip
    left += [each for each in clause.tokens if each.kind == "sum" and each not in filled.used]
    said = senses_in(clause.tokens)
    unsaid = sum(not each & said for each in tool.nouns)
    score = sum(_weight(each, tool) for each in hits) + 1.5 * filled.evidence - 0.3 * unsaid
    score += 0.5 * len([each for each in filled.used - filled.guessed if each.content][:3])
    score -= sum(1 if each.literal else 0.5 for each in left)
    score += 0.3 * bool(said & tool.verbs) + 0.6 * bool(tool.effect == "writes")
    on_subject = not tool.nouns or any(nouns(each.senses) & (tool.subject | tool.described) for each in hits)
    return Match(tool, clause, filled, hits, left, score, on_subject)


def _delegation(clause: Clause, tool: Tool) -> Match:
    """An agent gets the clause whole, less an opening such as "Ask the writer to"."""
    tokens = list(clause.tokens)
    hits = list({each.senses: each for each in tokens if _weight(each, tool)}.values())
    named = next((i for i, each in enumerate(tokens[:4]) if i and each.senses & tool.subject), None)
    addressed = named is not None and tokens[0].has("delegate") and len(tokens) > named + 1
    if named is not None and addressed:
        tokens = tokens[named + 1 :]
        while len(tokens) > 1 and (tokens[0].has("target", "light", "saying") or tokens[0].kind == "mark"):
            tokens.pop(0)
    brief = spelled(tokens) + "?" * (clause.question and not spelled(tokens).endswith("?"))
    name = next(each.name for each in tool.parameters if each.required)
    score = (
        sum(_weight(each, tool) for each in hits)
        + 5 * addressed
        + 0.3 * bool(senses_in(clause.tokens) & tool.described)
    )
    return Match(tool, clause, Filled({name: [brief]}, set(clause.tokens)), hits, [], score, True)


def _find_source(match: Match, parameter: Parameter, tools: Sequence[Tool], depth: int) -> None:
    """Another tool that can give an argument: one that takes what this one left, or lists things to pick from."""
    given = match.filled.values.get(parameter.name, [])
    doubtful = parameter.kind == "code" and any(not any(map(str.isdigit, str(each))) for each in given)
    if not parameter.required or (given and not doubtful) or parameter.kind in ("text", "option", "boolean"):
        return
    freed = [each for each in match.filled.used if given and not each.literal or each.value in given]
    spare = [each for each in match.clause.tokens if each not in match.filled.used or each in freed]
    rest = replace(match.clause, tokens=tuple(spare))
    about = nouns(parameter.senses) - {"~id"} or match.tool.subject
    found = []
    for tool in tools:
        if tool is match.tool or tool.effect == "writes" or tool.delegates or (tool.effect == "unknown" and depth > 1):
            continue
        source = assess(rest, tool, [each for each in tools if each is not match.tool], depth + 1)
        takes = {*match.left, *freed} - {*source.left, *source.hits}
        related = bool(about & (tool.subject | tool.described))
        named = any(each in match.left for each in source.hits)
        ready = all(each.name in source.sources for each in source.missing)
        guess = source.filled.used and source.filled.used <= source.filled.guessed
        lists = (
            not source.filled.used
            and not source.sources
            and (about | match.tool.subject) & tool.subject
            and not match.clause.has("it", "them")
        )
        if ready and tool.effect != "unknown" and ((takes and (related or named or not guess)) or lists or named):
            found.append((related + bool(takes) + named + source.score / 100, source))
    if found:
        source = match.sources[parameter.name] = max(found, key=lambda each: each[0])[1]
        match.filled.values.pop(parameter.name, None)
        match.filled.guessed -= set(freed)
        still = [each for each in match.left + freed if each in source.left]
        match.score += 0.8 * len({*match.left} - {*still}) + 0.5 * any(each not in match.hits for each in source.hits)
        match.left = sorted(set(still), key=match.clause.tokens.index)


def _convincing(match: Match, recent: Sequence[str]) -> bool:
    tool, clause = match.tool, match.clause
    if tool.delegates:
        return match.score > 0.4
    if not clause.verb and not clause.question and clause.has("actor") and not clause.has("wish"):
        return False  # "My order is 5" asks for nothing
    if tool.effect == "writes" and not clause.verb:
        return bool(match.filled.values) and not match.left
    if any(_weight(each, tool) >= 3 for each in match.hits):
        return True
    if "reads.search" in tool.verbs and match.filled.values and tool.subject <= senses_in(tokenize("web")):
        return clause.question or bool(clause.verb and GET in clause.verb.senses)
    if strong := [each for each in match.hits if _weight(each, tool) >= 1.5]:
        foreign = [each for each in match.left if not each.literal]
        return len(strong) > len(foreign) or len(strong) > 1
    solid = match.filled.used - match.filled.guessed
    if match.left or not (match.filled.values or match.sources or clause.has("it", "them")):
        return False
    if tool.name in recent and not clause.verb and len([each for each in clause.tokens if each.content]) < 5:
        return True
    bare = clause.has("it", "them") and not match.filled.guessed
    return bool(
        match.filled.evidence or match.hits and solid or (clause.verb and GET in clause.verb.senses and (solid or bare))
    )
