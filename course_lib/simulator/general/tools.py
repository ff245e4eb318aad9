"""What a tool's name, description and schema say: what it is about, whether it writes, and what each argument holds."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

from ..schema import variants
from ..wire import Json
from .tokens import STOP, Token, has, keys_in, tokenize, words_of
from .vocabulary import GET, Senses, entries, has_form, index, is_known, keys, members, nouns, senses, verbs, verbs_that

FEW = 12  # among more tools than these, one is not found by elimination
_KINDS = ("code", "email", "url", "path", "phone", "date", "time", "sum", "place", "brief", "text")
_TYPES = {"integer": "number", "number": "number", "boolean": "boolean", "object": "object"}
_WORKS = {"book", "movie", "song", "game", "series", "album"}
_NOTING = {"writes.log", "writes.set", "writes.append"}
_HANDING = {"writes.return", "writes.print"}
_GIVING = {"writes.return", "reads.transform"}
_FINDING = {"reads.search", "reads.generate"}
_SUMS = {"number", "percent", "tax", "tip"}
_PREPOSITIONS = {"place", "target", "source", "topic", "of", "company", "maker"}


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    kind: str  # one of _KINDS or _TYPES, "option", "name", or "any" when the schema gives no type
    type: str
    required: bool
    many: bool
    keys: Senses  # of its name
    hints: Senses  # of what the descriptions say of it
    roles: Senses  # the kinds that its name suggests, which prepositions point at
    leads: Senses = frozenset()  # the prepositions that the description puts before it
    options: tuple[Any, ...] = ()  # its enum, or the values that a description lists

    @property
    def is_id(self) -> bool:
        return "code" in self.roles


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    description: str
    parameters: tuple[Parameter, ...]
    verbs: Senses  # what it does
    nouns: tuple[Senses, ...]  # the other words of its name
    described: Senses
    effect: str  # "reads", "writes" or "unknown"
    product: Senses = frozenset()  # the first words of its description, which say what it returns
    foreign: Senses = frozenset()  # the words of the other tools' names and arguments
    fixed: Json = field(default_factory=dict)  # the argument that makes it one agent out of several

    @cached_property
    def subject(self) -> Senses:
        return frozenset().union(*self.nouns)

    @cached_property
    def inputs(self) -> Senses:
        return nouns(frozenset().union(*(each.keys for each in self.parameters)))

    @cached_property
    def vocabulary(self) -> Senses:
        return self.verbs | self.subject | self.described | self.inputs.union(*(each.hints for each in self.parameters))

    @cached_property
    def grave(self) -> bool:
        """Whether a wrong call would be hard to undo."""
        mild = self.verbs & {"writes.add", "writes.go", "writes.set"}
        return self.effect == "writes" and not mild and bool(self.verbs & verbs_that("grave"))

    @cached_property
    def answers_anything(self) -> bool:
        """Whether it searches the web or an encyclopedia, and not some collection of the student's."""
        queried = self.effect == "reads" and any("topic" in each.roles for each in self.parameters)
        return queried and "knowledge" in self.vocabulary

    @cached_property
    def takes(self) -> Senses:
        """The things of the kinds that it speaks of."""
        return members(self.vocabulary | self.holds)

    @cached_property
    def holds(self) -> Senses:
        return frozenset().union(*(index("holders").get(e, ()) for e in self.subject | self.described | self.inputs))

    @cached_property
    def names_somebody(self) -> bool:
        people = members(frozenset({"human"})) - self.inputs
        asks = self.name.startswith("who") or has(tokenize(self.description)[:4], "who")
        return bool((self.subject | self.product) & people) or asks

    @property
    def finds(self) -> bool:
        """Whether its result is another thing, and no fact about the one that it was given."""
        return self.names_somebody or "random" in self.vocabulary or bool(self.verbs & _FINDING)

    @property
    def delegates(self) -> bool:
        return [each.kind for each in self.parameters if each.required] == ["brief"]

    @property
    def label(self) -> str:
        return " ".join([self.name, *map(str, self.fixed.values())])


def read_tools(definitions: list[Json]) -> list[Tool]:
    return _read_all(json.dumps([each for each in definitions if "input_schema" in each]))


@lru_cache(maxsize=64)
def _read_all(definitions: str) -> list[Tool]:
    tools = [tool for each in json.loads(definitions) for tool in _read(each)]
    names = frozenset().union(*(each.subject | each.verbs | each.inputs for each in tools if len(tools) <= FEW))
    return [replace(each, foreign=names - each.vocabulary - each.takes) for each in tools]


def _read(tool: Json) -> list[Tool]:
    """A tool whose description tells what each value of an enum does, as `Task` does, is a tool for each value."""
    whole = read_tool(tool["name"], tool.get("description") or "", tool["input_schema"])
    for choice in whole.parameters:
        lines = {o: re.search(rf"^\W*{re.escape(str(o))}: (.*)", whole.description, re.M) for o in choice.options}
        rest = replace(whole, parameters=tuple(each for each in whole.parameters if each is not choice))
        if lines and all(lines.values()) and rest.delegates:
            return [_agent(rest, choice.name, option, line[1]) for option, line in lines.items() if line]
    return [whole]


def _agent(tool: Tool, key: str, name: str, description: str) -> Tool:
    trade, described = tuple(map(_name_keys, words_of(name))), keys_in(_prose(description))
    return Tool(tool.name, description, tool.parameters, frozenset(), trade, described, "reads", fixed={key: name})


def _name_keys(word: str) -> Senses:
    """A converter does converting."""
    doing = keys(word if is_known(senses(word)) else re.sub("(?<=...)(er|or)$", "ing", word))
    return keys(word) | doing - verbs(doing, "writes")


def _prose(description: str) -> list[Token]:
    """The words of a description, without its examples and what it says that the tool does not do."""
    found, skipping, listed = [], False, _examples(tokenize(description))
    for token in tokenize(description):
        skipping = (skipping or token.has("example", "negation")) and token.text not in (".", ")", ";")
        if not skipping and token.kind in ("word", "date", "number") and token.text not in listed:
            found.append(token)
    return found


def _examples(tokens: list[Token]) -> list[str]:
    """The values that a description quotes, or lists after a colon, an "is" or a "like"."""
    found = [each.value for each in tokens if each.kind == "quote"]
    for i, token in enumerate(tokens):
        defines = i < 4 and token.has("copula", "of") and has(tokens[i:], "or")  # "size is one of S, M or L"
        run = tokens[i + 1 :] if token.text in (":", "(", "-", "—") or token.has("example") or defines else []
        run = run[: next((j for j, each in enumerate(run) if each.text in (".", ")", ";")), len(run))]
        listed = all(each.text in (",", "/") or each.has("or") for each in run[1::2])
        if listed and (len(run) > 2 or token.has("example")):
            found += [each.text for each in run[::2] if each.kind in ("word", "code") and each.text != "etc"]
    return found


def read_tool(name: str, description: str, schema: Json) -> Tool:
    prose, whole = _prose(description), words_of(name) or [name]
    words = [word for word in whole if not _is_grammar(word) or (word is whole[-1] and word[3:])] or [name]  # is_even
    if whole[1:] and (phrase := " ".join(whole[:2])) in index("reads", "writes"):  # check_out, top_up
        words = [phrase, *(word for word in words if word not in whole[:2])]
    properties = schema.get("properties") or {}
    parameters = tuple(_parameter(key, each, schema, words, description) for key, each in properties.items())
    told = prose[0].keys if _opens_with_verb(prose, words) else frozenset()
    at = next((i for i in range(len(words)) if _is_verb(i, words, told if prose else None)), None)
    named = frozenset() if at is None else keys(words[at])
    effect = _effect(whole, named, told, prose, parameters)
    at = (at if verbs(named, "reads") else None) if effect == "reads" else at or 0
    named = frozenset() if at is None else keys(words[at])
    actions = named | told
    if told and prose[2:] and prose[1].has("or", "and"):  # "Open or close it"
        actions |= prose[2].keys
    elif named & told & verbs_that("grave"):  # "Move money" is no other kind of moving
        actions = named | nouns(told)
    actions -= verbs(actions, {"reads": "writes", "writes": "reads"}.get(effect, "neither"))
    actions -= frozenset() if "writes.pay" in actions or "amount" in keys_in(prose) else {"writes.wire"}
    telling = [each for each in prose[bool(told) :] if each.content and "'" not in each.text]
    rest = tuple(nouns(_name_keys(word)) | verbs(_name_keys(word), effect) for i, word in enumerate(words) if i != at)
    described = keys_in(prose[bool(told) :])
    return Tool(name, description, parameters, actions, rest, described, effect, keys_in(telling[:1]))


def _is_grammar(word: str) -> bool:
    roles = index("grammar").get(word, frozenset())
    kept = {"light", "steps", "except", "times", "first", "last", "invoke", "judge", "spare", "portion", "who"}
    return bool(roles) and not roles & kept and word not in ("get", "is", "on", "off")


def _is_verb(at: int, words: list[str], told: Senses | None) -> bool:
    """`order_pizza` has a verb, and `order_status` has none. Nor has `last_deploy`, unless its description says so."""
    if at and told is not None:
        return bool(verbs(told & keys(words[at])))
    about = at > 0 or (len(words) > 1 and words[-1] in index("attributes") and (not told or bool(verbs(told, "reads"))))
    return words[at] in index("reads", "writes") and not (about and is_known(nouns(senses(words[at]))))


def _opens_with_verb(prose: list[Token], words: list[str]) -> bool:
    """ "Water a plant" does, and "Water left in the tank" and "Year a person was born" do not."""
    first, second = [*prose, STOP, STOP][:2]
    if not prose or first.has("article", "question", "yes_no", "all") or second.text in ("of", "per"):
        return False
    leads = bool(first.keys & keys(words[0])) and (words[-1] not in index("attributes") or bool(first.senses & _NOTING))
    could = leads or bool(verbs(first.senses)) or not is_known(first.senses)
    if not first.text.isascii():
        acts = has_form(first.text, "described_action") and (could or len(first.text) > 6)
        return acts or bool(verbs(first.senses & keys(words[0]), "writes"))
    if second.has("article", "it", "object") or second.kind == "number":
        return could or (second.has("one") and not first.keys & keys(words[-1]))
    if not verbs(first.senses):
        aimed = has(prose[1:3], "target", "source") and not second.has("of")  # "Skip to it", "Deal damage to it"
        return leads and not is_known(first.senses) and aimed
    return leads or not (is_known(nouns(first.senses)) or has_form(first.text.removesuffix("s"), "not_a_command"))


def _effect(words: list[str], named: Senses, told: Senses, prose: list[Token], parameters: Sequence[Parameter]) -> str:
    """By the verb of its name and the one that opens its description. A verb that no list has is taken to write."""
    kinds, last = {"code" if each.is_id else each.kind for each in parameters}, keys(words[-1])
    attribute = words[-1] in index("attributes") or bool({"to", "of", "per", "for"} & {*words[1:]} and not named)
    looks, acts = verbs(told, "reads"), verbs(told, "writes")
    if any(a.has("and") and b.senses and b.senses == verbs(b.senses, "writes") for a, b in pairwise(prose)):
        return "writes"  # "Find it and replace it"
    if has(tokenize(words[0]), "wh"):  # when_to_plant
        return "reads"
    if verbs(named) and not verbs(named, "writes"):
        return "reads" if not acts or looks or (named | told) & {GET, "reads.calculate", "writes.switch"} else "writes"
    looks = frozenset() if named and (looks == {"reads.roll"} or words[1:2] in (["in"], ["out"])) else looks
    if (looks and (not acts or has(prose[1:2], "question"))) or (
        prose and not told and (attribute or not named or is_known(nouns(named)))
    ):
        return "reads"  # "Water left in the tank"
    if named:
        sums = "reads.plus" in named and kinds in ({"number"}, {"any"}) and (not words[1:] or last & _SUMS)
        fetches = named & {GET, "reads.track"} and kinds & {"path", "url", "code"} and not named & _HANDING
        checks = "writes.start" in named and "writes.add" not in named and "reads.validate" in last  # run_tests
        gives = GET in told and not named & acts and (attribute or (told | named) & _GIVING)
        return "reads" if sums or fetches or checks or gives or "random" in keys_in(prose) else "writes"
    turns = "writes.switch" in told and any(each.text == "into" for each in prose)  # "Turn DNA into RNA"
    if turns or (looks and not acts & {"writes.open", "writes.print", "writes.add"}) or (attribute and not acts):
        return "reads"
    return "writes" if told else "reads" if kinds == {"number"} and parameters[1:] else "unknown"


def _parameter(name: str, schema: Json, root: Json, tool_words: list[str], about: str) -> Parameter:
    def plainest(each: Any) -> Json:
        return next((variant for variant in variants(each, root) if variant.get("type") != "null"), {})

    many = plainest(schema).get("type") == "array"
    inner = plainest(plainest(schema).get("items")) if many else plainest(schema)
    words, its = [*words_of(name), *re.findall(r"(?<=\d)[a-z]+", name)], _roles(tool_words)
    said = str(schema.get("description", "")) if isinstance(schema, dict) else ""
    describing = rf"\b{re.escape(name)} ?(?:[-—:(]|(?:{'|'.join(entries('describing'))}) )[^.;\n]*"
    said, prose = said or " ".join(re.findall(describing, about, re.I)), _prose(about)
    roles = _roles([*words, *words_of(str(inner.get("format", "")))])
    kind = _TYPES.get(str(inner.get("type"))) or next((each for each in _KINDS if each in roles), None)
    if (name == "address" or (not kind and "target" in roles)) and "email" in its:
        kind = "email"
    elif (name == "name" and "path" in its) or (name == "task" and "agent" in its):
        kind = "path" if name == "name" else "brief"
    elif not kind and ("YYYY" in said or (roles & {"source", "target"} and re.search("YYYY|date", about))):
        kind = "date"
    elif not kind and "type" in inner and (words[-1:] == ["number"] or f"{name} number" in about):
        kind = "phone" if "phone" in keys_in(prose) else "code"
    elif not kind and ("type" not in inner or name == "value"):
        kind = "number" if "number" in roles else "any"
    elif name == "subject" and not {"body", "text", "message", "content"} & root["properties"].keys():
        kind = None
    elif kind in ("time", "date") and kind not in _roles(words[-1:]) and _examples(tokenize(said))[1:]:
        kind = None  # a time_zone with its values listed is no time
    elif kind == "brief" and "agent" not in its and (len(root["properties"]) == 1 or name != "brief"):
        kind = "text"
    if kind == "number" and name in ("number", *tool_words[1:]) and not name.endswith("s") and len(tool_words) > 1:
        roles |= {"label"}  # the number of a thing, and no quantity
    roles |= {"work"} if name in _WORKS else set()
    if name == "title" and (keys_in(prose) & _WORKS or not senses(tool_words[0]) & {"writes.add", "writes.send"}):
        roles |= {"title"}  # a name, and no text to compose
    own = frozenset().union(*(keys(word) for word in words if word == name or not _is_grammar(word)))
    divisor = keys(words[-1]) if "per" in words[1:-1] else frozenset()  # mg_per_kg takes no kilograms
    own = own - divisor | {"ratio"} if divisor else own
    bare = pairwise(each for each in prose if not each.has("article"))  # "to a friend" puts the friend after a "to"
    leads = frozenset().union(*(a.roles & _PREPOSITIONS for a, b in bare if b.keys & own))
    elsewhere = any(re.search(rf"\b{re.escape(each)}\w* ?[-—:(]", about) for each in root["properties"] if each != name)
    loose = [each for each in _examples(tokenize(about)) if not (kind == "code" and each.isalpha() and each[3:])]
    examples = _examples(tokenize(said)) or ([] if elsewhere else loose)
    options = tuple(inner.get("enum") or (examples if kind in (None, "place", "any", "code") else ()))
    hints = divisor | nouns(keys_in(each for each in _prose(said) if each.content))
    kind, required = "option" if inner.get("enum") else kind or "name", name in (root.get("required") or [])
    return Parameter(name, kind, str(inner.get("type", "")), required, many, own, hints, roles, leads, options)


def _roles(words: list[str]) -> Senses:
    kinds = index("kinds")
    return frozenset().union(*(kinds.get(word) or kinds.get(word.removesuffix("s"), ()) for word in words))
