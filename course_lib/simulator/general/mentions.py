"""The stretches of a task that could be a value: literals, names, plain words and the options of an enum."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from .tokens import Token, spelled, words_of
from .tools import Parameter, Tool
from .vocabulary import dictionary_form, has_form, members, plain, senses, stem, verbs


@dataclass(frozen=True, eq=False)
class Mention:
    kind: str  # a literal's kind, "name" with capitals, "words" without, or "option"
    value: Any
    start: int
    end: int
    owner: Parameter | None = None  # of an option


def mentions_in(tool: Tool, tokens: Sequence[Token], verb: Token | None) -> list[Mention]:
    literals = (
        i for i, each in enumerate(tokens) if each.literal and not (each.kind == "code" and each.keys & tool.subject)
    )
    found = [Mention(tokens[i].kind, tokens[i].value, i, i + 1) for i in literals]
    found = [_signed(each, tool, tokens) for each in found]
    options = [each for parameter in tool.parameters for each in _options(parameter, tool, tokens)]

    def kind_at(i: int) -> str:
        token, following = tokens[i], tokens[i + 1 : i + 2]
        if token.kind != "word" or token is verb or any(each.start <= i < each.end for each in options):
            return ""
        opens = i == 0 or tokens[i - 1].text in (".", "!", "?")
        if opens and any(each.has("article", "addressee") for each in following):
            return ""  # a verb, though no list has it
        if capitalised(token) and not opens:
            return "" if token.keys & (tool.subject | tool.verbs) and not capitalised(tokens[i - 1]) else "name"
        if i and following and capitalised(following[0]) and i > 1 and capitalised(tokens[i - 1]):
            return "name" if token.has("particle") else ""
        if token.has("particle") and i > 2 and following and tokens[i - 1].has("particle"):
            return kind_at(i - 1) or "name" * (capitalised(tokens[i - 2]) and capitalised(following[0]))
        if token.has("particle") and following and following[0].has("particle") and i > 1:
            return "name" * (capitalised(tokens[i - 1]) and any(map(capitalised, tokens[i + 2 : i + 3])))
        if token.has("light") and i and tokens[i - 1].has("place") and not token.keys & tool.vocabulary:
            return "words" if following and kind_at(i + 1) == "words" else ""  # "in new york"
        if token.roles or token.keys & tool.vocabulary or _is_predicate(tokens, i, tool):
            return ""
        return "name" if capitalised(token) and any(map(capitalised, following)) else "words"

    for kind, run in groupby(range(len(tokens)), kind_at):
        if kind and (places := list(run)):
            found.append(Mention(kind, _named(tokens, places[0], places[-1] + 1), places[0], places[-1] + 1))
    return sorted([*_glued(found, tool, tokens), *options], key=lambda mention: mention.start)


def _signed(mention: Mention, tool: Tool, tokens: Sequence[Token]) -> Mention:
    """ "Minus 40" is a number, unless the tool subtracts."""
    signed = mention.kind == "number" and mention.start and tokens[mention.start - 1].has("negative")
    if signed and "reads.minus" not in tool.vocabulary:
        return Mention("number", -mention.value, mention.start - 1, mention.end)
    return mention


def _glued(mentions: list[Mention], tool: Tool, tokens: Sequence[Token]) -> list[Mention]:
    """ "KL19 XPT" is one value, and so is "Apollo 13" for a tool that takes no number."""
    numeric = any(each.kind in ("number", "any", "code", "time") for each in tool.parameters)
    coded = sum(each.kind in ("name", "code", "place") for each in tool.parameters) == 1
    pairs = [("name", "number")] * (not numeric) + [("name", "code"), ("code", "name"), ("code", "code")] * coded
    found: list[Mention] = []
    for mention in sorted(mentions, key=lambda each: each.start):
        if found and found[-1].end == mention.start and (found[-1].kind, mention.kind) in pairs:
            start = found.pop().start
            mention = Mention("name", spelled(tokens[start : mention.end]), start, mention.end)
        found.append(mention)
    return found


def _is_predicate(tokens: Sequence[Token], i: int, tool: Tool) -> bool:
    """Whether a word tells what somebody does or what something is like, and so names nothing."""
    token, before = tokens[i], tokens[max(i - 1, 0)]
    if not token.text.isascii():
        acting = has_form(token.text, "predicate") or (
            token.senses == verbs(token.senses) and has_form(token.text, "imperative")
        )
        return acting and not (i and before.has("place", "source", "light") and not before.literal)
    if i and (before.has("article", "light") or "writes.send" in before.senses):
        return False
    acts = (
        any(each.has("article", "addressee") for each in tokens[i + 1 : i + 2])
        and not capitalised(token)
        and not before.has("yes_no")
    )
    done = i > 0 and before.has("doer") and not before.has("addressee")
    opener = next((each for each in tokens[:i][::-1] if each.has("yes_no", "question") or each.text == "."), token)
    quality = (
        opener.has("copula")
        and before.content
        and before.kind == "word"
        and any(each.has("article") for each in tokens[max(i - 3, 0) : i])
    )
    quality = (
        quality
        and not any(each.content and not each.has("today") for each in tokens[i + 1 : i + 2])
        and bool(before.keys & tool.subject)
    )
    return acts or done or quality or (bool(verbs(token.senses)) and token.senses == verbs(token.senses))


def capitalised(token: Token) -> bool:
    capital = token.text[:1].isupper() or (not token.roles and token.text != token.text.lower())
    return token.kind == "word" and capital and not token.has("person", "name", "polite", "actor", "wish", "doer")


def _named(tokens: Sequence[Token], start: int, end: int) -> str:
    text = spelled(tokens[start:end]).removesuffix("'s").removesuffix("’s")
    if not start or tokens[start - 1].has("name", "light") or tokens[start - 1].text in ":.":
        return text
    before = tokens[start - 1]
    return dictionary_form(text, "1" if before.kind == "number" else before.text)


def _options(parameter: Parameter, tool: Tool, tokens: Sequence[Token]) -> list[Mention]:
    """Where the task names a value of an enum, one that the description lists, or a thing of the argument's kind."""
    found = []
    kind = parameter.keys | (tool.vocabulary if parameter.roles & {"source", "target"} else frozenset())
    for i, token in enumerate(tokens):
        exact, near = [], []
        for option in parameter.options if token.kind != "mark" and token.text not in ("a", "I") else ():
            words = words_of(str(option))
            there = [str(each.value) for each in tokens[i : i + len(words)]]
            if plain(str(token.value)) == plain(str(option)):
                exact.append(Mention("option", option, i, i + 1, parameter))
            elif words and list(map(stem, there)) == list(map(stem, words)):
                exact.append(Mention("option", option, i, i + len(words), parameter))
            elif len(words) == 1 and (shared := bare(token.senses) & bare(senses(words[0]))):
                near.append((len(shared), Mention("option", option, i, i + 1, parameter)))
        closest = [mention for shared, mention in near if shared == max(each[0] for each in near)]
        here = exact[:1] or (closest if len(closest) == 1 else [])
        if not here and parameter.kind in ("name", "any", "place"):
            for member in sorted(token.senses & members(kind))[:1]:
                as_said = not member.isupper() and (token.text.isascii() or not tool.description.isascii())
                here = [Mention("option", _named(tokens, i, i + 1) if as_said else member, i, i + 1, parameter)]
        found += here
    return found


def bare(meanings: frozenset[str]) -> set[str]:
    """Senses without the broad ones that opposites share."""
    return {each.rpartition(".")[2] for each in meanings} - {
        "get",
        "set",
        "currency",
        "amount",
        "weather",
        "temperature",
    }
