"""The stretches of a clause that could be a value: literals, names, plain words and the options of an enum."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from .tokens import Token, spelled, words_of
from .tools import Parameter, Tool
from .vocabulary import dictionary_form, members, plain, senses, stem, verbs


@dataclass(frozen=True, eq=False)
class Mention:
    kind: str
    value: Any
    start: int
    end: int
    owner: Parameter | None = None  # of an option


def mentions_in(tool: Tool, tokens: Sequence[Token], verb: Token | None) -> list[Mention]:
    found = [Mention(each.kind, each.value, i, i + 1) for i, each in enumerate(tokens) if each.literal]
    options = [each for parameter in tool.parameters for each in _options(parameter, tool, tokens)]
    own, vocabulary = tool.subject | tool.verbs, tool.vocabulary

    def kind_at(i: int) -> str:
        token = tokens[i]
        if token.kind != "word" or token is verb:
            return ""
        opens = i == 0 or tokens[i - 1].text in (".", "!", "?")
        if opens and any(each.has("article", "addressee") for each in tokens[i + 1 : i + 2]):
            return ""  # a verb, though no list has it
        if capitalised(token) and (not opens or not (token.senses & vocabulary or token.roles or verbs(token.senses))):
            return "name" if not token.senses & own or (i > 1 and capitalised(tokens[i - 1])) else ""
        if token.has("particle") and 0 < i < len(tokens) - 1 and not tokens[i + 1].text.isupper():
            beside = [each for each in tokens[max(i - 2, 0) : i + 3] if not each.has("particle")]
            left = [each for each in tokens[1:i] if not each.has("particle")][-1:]
            if left and capitalised(left[0]) and capitalised(beside[-1]) and tokens[i].text.islower():
                return "name"
        if token.has("light") and i and tokens[i - 1].has("place") and not token.senses & vocabulary:  # "in new york"
            return "words" if i + 1 < len(tokens) and kind_at(i + 1) == "words" else ""
        if any(each.start <= i < each.end for each in options):
            return "option"
        return "words" if token.content and not token.senses & vocabulary and not token.roles else ""

    for kind, run in groupby(range(len(tokens)), kind_at):
        if kind and (places := list(run)):
            found += [Mention(kind, _named(tokens, places, kind), places[0], places[-1] + 1)] * (kind != "option")
    return sorted([*found, *options], key=lambda mention: mention.start)


def capitalised(token: Token) -> bool:
    capital = token.text[:1].isupper() or (not token.roles and token.text != token.text.lower())
    return (
        token.kind == "word"
        and capital
        and not token.has("person", "name", "polite", "actor", "wish")
        and token.text[:2] != "I'"
    )


def _named(tokens: Sequence[Token], places: list[int], kind: str) -> str:
    text = spelled(tokens[places[0] : places[-1] + 1]).removesuffix("'s").removesuffix("’s")
    declined = places[0] and not tokens[places[0] - 1].has("name") and (kind == "name" or len(places) == 1)
    return " ".join(map(dictionary_form, text.split())) if declined else text


def _options(parameter: Parameter, tool: Tool, tokens: Sequence[Token]) -> list[Mention]:
    """Where the clause names a value of an enum, one that the description quotes, or a thing of the argument's kind."""
    found = []
    options = parameter.options or parameter.examples
    for i, token in enumerate(tokens):
        exact, near = [], []
        for option in options if token.kind != "mark" else ():
            words = words_of(str(option))
            there = [str(each.value) for each in tokens[i : i + len(words)]]
            if plain(str(token.value)) == plain(str(option)) and (token.text != "a" or option == "a"):
                exact.append(Mention("option", option, i, i + 1, parameter))
            elif words and list(map(stem, there)) == list(map(stem, words)) and token.text != "a":
                exact.append(Mention("option", option, i, i + len(words), parameter))
            elif len(words) == 1 and bare_senses(token) & {each.rpartition(".")[2] for each in senses(words[0])}:
                near.append(Mention("option", option, i, i + 1, parameter))
        if len(near) > 1:  # dollars and euros are both a currency
            near = [each for each in near if senses(str(each.value)) <= token.senses]
        here = exact[:1] or (near if len(near) == 1 else [])
        if not here and parameter.kind in ("name", "any", "place"):
            kind = parameter.senses | (tool.vocabulary if parameter.roles & {"source", "target"} else frozenset())
            for member in sorted(token.senses & members(kind))[:1]:
                as_said = not member.isupper() and (token.text.isascii() or not tool.in_english)
                here = [Mention("option", dictionary_form(token.text) if as_said else member, i, i + 1, parameter)]
        found += here
    return found


def bare_senses(token: Token) -> set[str]:
    return {each.rpartition(".")[2] for each in token.senses} - {"get", "set", "currency", "amount"}
