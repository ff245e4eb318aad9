"""What a tool's name, description and schema say: what it is about, whether it writes, and what each argument holds."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from ..schema import variants
from ..wire import Json
from .tokens import Token, senses_in, tokenize, words_of
from .vocabulary import GET, Senses, index, nouns, senses, verbs

_KINDS = ("code", "email", "url", "path", "phone", "date", "time", "sum", "place", "brief", "text")
_TYPES = {"integer": "number", "number": "number", "boolean": "boolean", "object": "object"}


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    kind: str  # one of _KINDS or _TYPES, "option", "name", or "any" when the schema gives no type
    type: str
    required: bool
    many: bool
    senses: Senses  # of its name
    hints: Senses  # of its description
    roles: Senses  # the kinds that its name suggests, which prepositions point at
    options: tuple[Any, ...] = ()
    schema: Json = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    parameters: tuple[Parameter, ...]
    verbs: Senses
    nouns: tuple[Senses, ...]  # the other words of its name
    described: Senses
    effect: str  # "reads", "writes" or "unknown"
    fixed: Json = field(default_factory=dict)  # the argument that makes it one agent out of several

    @property
    def subject(self) -> Senses:
        return frozenset().union(*self.nouns)

    @property
    def vocabulary(self) -> Senses:
        return self.verbs.union(self.subject, self.described, *(each.senses for each in self.parameters))

    @property
    def delegates(self) -> bool:
        return [each.kind for each in self.parameters if each.required] == ["brief"]

    @property
    def label(self) -> str:
        return " ".join([self.name, *self.fixed.values()])


def read_tools(definitions: list[Json]) -> list[Tool]:
    return [tool for each in definitions if "input_schema" in each for tool in _read(json.dumps(each))]


@lru_cache(maxsize=512)
def _read(definition: str) -> list[Tool]:
    """A tool whose description tells what each value of an enum does, as `Task` does, is a tool for each value."""
    tool = json.loads(definition)
    description = tool.get("description") or ""
    whole = read_tool(tool["name"], description, tool["input_schema"])
    for choice in whole.parameters:
        lines = [re.search(rf"^\W*{re.escape(str(each))}: (.*)", description, re.M) for each in choice.options]
        rest = tuple(each for each in whole.parameters if each is not choice)
        if lines and all(lines) and replace(whole, parameters=rest).delegates:
            return [
                _agent(whole.name, rest, {choice.name: o}, m[1])
                for o, m in zip(choice.options, lines, strict=True)
                if m
            ]
    return [whole]


def _agent(name: str, parameters: tuple[Parameter, ...], fixed: Json, description: str) -> Tool:
    words = words_of(*fixed.values())
    trade = tuple(senses(word) | senses(re.sub("(er|or)$", "ing", word)) for word in words)  # a writer does writing
    return Tool(name, parameters, frozenset(), trade, senses_in(_prose(description)), "reads", fixed)


def _prose(description: str) -> list[Token]:
    """The words of a description, without its examples and what it says that the tool does not do."""
    found, skipping = [], False
    for token in tokenize(description):
        skipping = (skipping or token.has("example", "negation")) and token.text not in (".", ")", ";")
        if not skipping and token.kind == "word":
            found.append(token)
    return found


def read_tool(name: str, description: str, schema: Json) -> Tool:
    words, prose = words_of(name), _prose(description)
    meanings = [senses(word) for word in words if word in ("on", "off") or not _is_grammar(word)]
    meanings = meanings or [senses(name)]
    properties = schema.get("properties") or {}
    parameters = tuple(_parameter(key, each, schema, words) for key, each in properties.items())
    told = verbs(prose[0].senses) if prose else frozenset()
    at = next((i for i, each in enumerate(meanings) if verbs(each) and (i == 0 or not nouns(each))), None)
    named = frozenset() if at is None else verbs(meanings[at])
    if at is not None and nouns(meanings[at]):  # order_status and order_pizza, book_info and book_table
        about = len(words) > 1 and words[-1] in index("attributes")
        if about or (GET in told and not verbs(told, "writes")):
            at, named = None, frozenset()
    rest = tuple(nouns(each) or each for i, each in enumerate(meanings) if i != at)
    if at is not None and not rest and nouns(meanings[at]):
        rest = (nouns(meanings[at]),)
    effect = _effect(named or told, told, rest, parameters)
    actions = named | told if effect == "reads" or not named else named | (told if not named & told else frozenset())
    if effect == "unknown":
        actions = meanings[0].union(*(each.senses for each in prose[:1]))
    actions = verbs(actions, effect) or actions
    return Tool(name, parameters, actions, rest, senses_in(prose), effect)


def _is_grammar(word: str) -> bool:
    roles = index("grammar").get(word, frozenset())
    return bool(roles) and not roles & {"light", "steps"} and word not in ("get", "is")


def _effect(actions: Senses, told: Senses, rest: tuple[Senses, ...], parameters: tuple[Parameter, ...]) -> str:
    if not actions:
        return "unknown" if not rest or any(each.startswith("~") for each in rest[0]) else "reads"
    if not verbs(actions, "reads"):
        return "writes"
    if not verbs(actions, "writes"):
        return "writes" if told and not verbs(told, "reads") and GET not in actions else "reads"
    numbers = parameters and all(each.kind in ("number", "any") and "code" not in each.roles for each in parameters)
    if "reads.plus" in actions:  # add(a, b) and add_task(title)
        return (
            "reads"
            if numbers and all(each & {"number"} or "~" in min(each) and len(parameters) > 1 for each in rest)
            else "writes"
        )
    if told and not verbs(told, "writes"):
        return "reads"
    return "reads" if actions & {GET, "reads.convert"} and "writes.send" not in actions and told & {GET} else "writes"


def _parameter(name: str, schema: Json, root: Json, tool_words: list[str]) -> Parameter:
    def plainest(each: Any) -> Json:
        return next((variant for variant in variants(each, root) if variant.get("type") != "null"), {})

    outer = plainest(schema)
    many = outer.get("type") == "array"
    inner = plainest(outer.get("items")) if many else outer
    words = words_of(name)
    described = tokenize(str(schema.get("description", "")) if isinstance(schema, dict) else "")
    roles = _roles([*words, *words_of(str(inner.get("format", "")))])
    kind = _TYPES.get(str(inner.get("type"))) or next((each for each in _KINDS if each in roles), None)
    if "name" in words and kind in ("text", "brief"):
        kind = "text"
    if not kind and ("email" in senses_in(described) or (roles & {"target"} and "email" in _roles(tool_words))):
        kind = "email"
    if not kind and "type" not in inner:
        kind = "number" if "number" in roles else "any"
    if kind == "text" and name == "task" and _roles(tool_words) & {"agent"}:
        kind = "brief"
    return Parameter(
        name,
        "option" if inner.get("enum") else kind or "name",
        str(inner.get("type", "")),
        name in (root.get("required") or []),
        many,
        frozenset().union(*(senses(word) for word in words if word == "on" or not _is_grammar(word))),
        senses_in(described),
        roles,
        tuple(inner.get("enum") or ()),
        inner,
    )


def _roles(words: list[str]) -> Senses:
    kinds = index("kinds")
    return frozenset().union(*(kinds.get(word) or kinds.get(word.removesuffix("s"), ()) for word in words))
