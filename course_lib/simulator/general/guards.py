"""What stops a write: a word of the order that nothing explains, or a clause that forbids it."""

from collections.abc import Sequence

from ..wire import Json
from .choice import Match
from .clauses import Clause
from .permission import HARMLESS
from .tokens import Token, senses_in
from .vocabulary import is_known, verbs


def doubts(match: Match) -> list[Token]:
    """The words that might change what the write should be."""
    filled, harmless = match.filled, match.tool.effect == "unknown" or bool(match.tool.verbs & HARMLESS)
    tokens = match.clause.tokens
    spare = [each for each in tokens if each not in filled.used]
    found = [each for each in spare if each.has("limit", "without", "above", "below")]
    reason = next((i for i, each in enumerate(tokens) if each.has("because", "that") or each.text == ","), len(tokens))
    found += [each for each in tokens[:reason] if each.has("copula") and each in spare]  # "Exploding would be bad"
    texts = [each for each in match.tool.parameters if each.kind == "text" and "topic" not in each.roles]
    said = {token for each in texts for token in filled.tokens.get(each.name, ())} & filled.guessed
    found += [each for each in tokens if each.has("or") and each not in filled.guessed]
    for before, token in zip(tokens, tokens[1:], strict=False):
        relative = before.has("maker") and token.kind == "number" and "writes.set" in match.tool.verbs  # "up by 2"
        described = before.has("about") and token in filled.guessed and not harmless  # "the notes about Python"
        asked_for = before.has("article") and before not in said and token in said  # "Send a poem" gives no text
        found += [before] * (relative or described) + [token] * (asked_for and "writes.send" in match.tool.verbs)
    if not match.sources:  # with a source, the spare words pick among its records
        strict = not harmless or not (match.on_subject or filled.used - filled.guessed)
        found += [each for each in match.left if strict or each.kind in ("number", "sum", "time", "email", "path")]
        found += [each for each in match.left if not match.on_subject and is_known(each.senses)]
        found += [each for each in spare if each.has("all") and not harmless and filled.guessed]
    if not match.on_subject and not harmless:  # "Delete my account" is no job for delete_note(title)
        found += [each for each in tokens if each in filled.guessed and is_known(each.senses)]
    told = match.clause.background
    if taken := filled.used & {*told}:  # a value from a statement, which may hold others that belong with it
        found += [each for each in told if each.kind == "number" and each not in taken]
        after = [b for a, b in zip(told, told[1:], strict=False) if a.kind == "number" and b.content and not b.roles]
        found += [
            each
            for each in after
            if each not in taken and not each.senses & match.tool.vocabulary and taken & filled.guessed
        ]
    return list(dict.fromkeys(found))


def spare_numbers(match: Match) -> list[Token]:
    """With more numbers than a tool takes, even a read would answer another question."""
    numeric = sum(each.kind in ("number", "any") for each in match.tool.parameters) > 1
    return [each for each in match.left if each.kind == "number"] if numeric and not match.sources else []


def forbidding(match: Match, arguments: Json, clauses: Sequence[Clause], rules: Sequence[Clause]) -> Clause | None:
    """A negated clause that names this call's value, or its verb and no value, or takes the order back."""
    values = {str(each).lower() for each in arguments.values()}
    for rule in [*rules, *(each for each in clauses if each.negated)]:
        if rule.has("retract") and rule in clauses:
            if any(match.clause.tokens[-1] in each.tokens for each in clauses[: clauses.index(rule)]):
                return rule
            continue
        action = verbs(senses_in(rule.tokens), "writes") if rule.tokens[0].has("negation") else frozenset()
        if action and not action & match.tool.verbs:
            continue
        words = [each for each in rule.tokens if each.content and not each.roles and not verbs(each.senses)]
        named = [each for each in words if not each.senses & match.tool.vocabulary]
        if values & {str(each.value).lower() for each in named}:
            return rule
        if not named and not rule.has("else") and (action or (rule is clauses[-1] and not words)):
            return rule
        if rule.tokens[0].has("except", "spare") and match.sources and not any(each.literal for each in named):
            return rule
    return None
