"""What a tool's name, description and schema say: what it is about, whether it writes, and what each argument holds."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from ..schema import variants
from ..wire import Json
from .tokens import Token, senses_in, tokenize, words_of
from .vocabulary import GET, Senses, dictionary, index, is_known, nouns, senses, verbs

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
    examples: tuple[str, ...] = ()  # the values that a description quotes


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    parameters: tuple[Parameter, ...]
    verbs: Senses
    nouns: tuple[Senses, ...]  # the other words of its name
    described: Senses
    effect: str  # "reads", "writes" or "unknown"
    own_verbs: Senses = frozenset()  # the first words of its name and description, which may be verbs that no list has
    in_english: bool = True
    fixed: Json = field(default_factory=dict)  # the argument that makes it one agent out of several

    @cached_property
    def subject(self) -> Senses:
        return frozenset().union(*self.nouns)

    @cached_property
    def vocabulary(self) -> Senses:
        return self.verbs.union(self.subject, self.described, *(each.senses for each in self.parameters))

    @property
    def delegates(self) -> bool:
        return [each.kind for each in self.parameters if each.required] == ["brief"]

    @property
    def label(self) -> str:
        return " ".join([self.name, *map(str, self.fixed.values())])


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
    words = words_of(str(*fixed.values()))
    trade = tuple(senses(word) | senses(_trade(word)) for word in words)
    return Tool(name, parameters, frozenset(), trade, senses_in(_prose(description)), "reads", trade[0], fixed=fixed)


def _prose(description: str) -> list[Token]:
    """The words of a description, without its examples and what it says that the tool does not do."""
    found, skipping = [], False
    for token in tokenize(description):
        skipping = (skipping or token.has("example", "negation")) and token.text not in (".", ")", ";")
        if not skipping and token.kind in ("word", "date"):
            found.append(token)
    return found


def read_tool(name: str, description: str, schema: Json) -> Tool:
    prose = _prose(description)
    words = [word for word in words_of(name) if word in ("on", "off") or not _is_grammar(word)] or [name]
    if (phrase := " ".join(words_of(name)[:2])) in dictionary() and " " in phrase:  # check_out, top_up
        words = [phrase, *(word for word in words if word not in phrase.split())]
    meanings = [senses(word) | senses(_trade(word)) - verbs(senses(_trade(word)), "writes") for word in words]
    properties = schema.get("properties") or {}
    parameters = tuple(_parameter(key, each, schema, words, description) for key, each in properties.items())
    told = verbs(prose[0].senses) if prose else frozenset()
    describes = bool(prose and prose[0].has("article", "question", "yes_no", "light"))  # "The current song."
    describes |= (
        len(words) > 1
        and words[-1] in index("attributes")
        and not verbs(senses(words[0]), "writes")
        and not verbs(told, "writes")
    )
    describes |= bool({"to", "of", "per"} & {*words_of(name)} and not verbs(senses(words[0]), "writes"))  # to_roman
    at = _verb_in(words, describes or (GET in told and not verbs(told, "writes")))
    named = frozenset() if at is None else verbs(senses(words[at]))
    rest = tuple(nouns(each) or each for i, each in enumerate(meanings) if i != at)
    rest = rest or tuple(filter(None, map(nouns, meanings)))
    effect = "reads" if describes and not named else _effect(named or told, told, rest, parameters)
    own = frozenset() if effect == "reads" else meanings[0].union(*(each.senses for each in prose[:1]))
    actions = named | told if effect == "reads" or not named & told else named
    actions = own if effect == "unknown" else verbs(actions, effect) or actions
    return Tool(name, parameters, actions, rest, senses_in(prose), effect, own, description.isascii())


def _trade(word: str) -> str:
    """A writer does writing."""
    return re.sub("(?<=...)(er|or)$", "ing", word) if word not in dictionary() else word


def _is_grammar(word: str) -> bool:
    roles = index("grammar").get(word, frozenset())
    return (
        bool(roles) and not roles & {"light", "steps", "except", "times", "first", "last"} and word not in ("get", "is")
    )


def _verb_in(words: list[str], describes: bool) -> int | None:
    """Which word of a name is its verb. `order_pizza` has one, and `order_status` and `now_playing` have none."""
    for i, word in enumerate(words):
        if word in dictionary() and verbs(senses(word)):
            about = describes or i > 0 or (len(words) > 1 and words[-1] in index("attributes"))
            if not (nouns(senses(word)) and about):
                return i
    return None


def _effect(actions: Senses, told: Senses, rest: tuple[Senses, ...], parameters: tuple[Parameter, ...]) -> str:
    """In doubt a tool writes, which only makes the policy more careful with it."""
    if not actions:
        return (
            "reads" if rest and (is_known(rest[0]) or any(each & {"status", "number"} for each in rest)) else "unknown"
        )
    if not verbs(actions, "reads"):
        return "writes"
    if not verbs(actions, "writes"):
        return "writes" if told and not verbs(told, "reads") and GET not in actions else "reads"
    if "reads.plus" in actions:  # add(a, b) and add_task(title)
        numbers = [each for each in parameters if each.kind in ("number", "any") and "code" not in each.roles]
        sums = len(numbers) == len(parameters) and (len(numbers) > 1 or any(each.many for each in numbers))
        return "reads" if sums and not any(is_known(each) and "number" not in each for each in rest) else "writes"
    opens_text = "writes.open" in actions and any(each.kind in ("path", "url") for each in parameters)
    return "reads" if opens_text or (told and not verbs(told, "writes")) else "writes"


def _parameter(name: str, schema: Json, root: Json, tool_words: list[str], about: str) -> Parameter:
    def plainest(each: Any) -> Json:
        return next((variant for variant in variants(each, root) if variant.get("type") != "null"), {})

    outer = plainest(schema)
    many = outer.get("type") == "array"
    inner = plainest(outer.get("items")) if many else outer
    words = [*words_of(name), *re.findall(r"(?<=\d)[a-z]+", name)]
    described = tokenize(str(schema.get("description", "")) if isinstance(schema, dict) else "")
    roles = _roles([*words, *words_of(str(inner.get("format", "")))])
    kind = _TYPES.get(str(inner.get("type"))) or next((each for each in _KINDS if each in roles), None)
    if "name" in words and kind in ("text", "brief"):
        kind = "text"
    if not kind and ("email" in senses_in(described) or (roles & {"target"} and "email" in _roles(tool_words))):
        kind = "email"
    if (
        not kind
        and "name" not in roles
        and ("YYYY" in str(schema) or (roles & {"source", "target"} and "YYYY" in about))
    ):
        kind = "date"
    if not kind and "type" not in inner:
        kind = "number" if "number" in roles else "any"
    if kind == "text" and name == "task" and _roles(tool_words) & {"agent"}:
        kind = "brief"
    few = sum(plainest(each).get("type", "string") == "string" for each in root["properties"].values()) == 1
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
        _quoted(described) or _quoted(tokenize(about)) if kind in (None, "place", "any") and (described or few) else (),
    )


def _quoted(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(each.value for each in tokens if each.kind == "quote")


def _roles(words: list[str]) -> Senses:
    kinds = index("kinds")
    return frozenset().union(*(kinds.get(word) or kinds.get(word.removesuffix("s"), ()) for word in words))
