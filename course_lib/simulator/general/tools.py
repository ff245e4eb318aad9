"""What a tool's name, description and schema say: what it is about, whether it writes, and what each argument holds."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from ..schema import variants
from ..wire import Json
from .tokens import Token, keys_in, tokenize, words_of
from .vocabulary import GET, Senses, dictionary, entries, has_form, index, is_known, keys, nouns, senses, verbs

_KINDS = ("code", "email", "url", "path", "phone", "date", "time", "sum", "place", "brief", "text")
_TYPES = {"integer": "number", "number": "number", "boolean": "boolean", "object": "object"}
_GRAVE = "delete cancel close pay sell refund withdraw lock restart stop reject rename move archive unsubscribe"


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
    fixed: Json = field(default_factory=dict)  # the argument that makes it one agent out of several

    @cached_property
    def subject(self) -> Senses:
        return frozenset().union(*self.nouns)

    @cached_property
    def inputs(self) -> Senses:
        return frozenset().union(*(each.keys for each in self.parameters))

    @cached_property
    def vocabulary(self) -> Senses:
        return self.verbs | self.subject | self.described | self.inputs.union(*(each.hints for each in self.parameters))

    @cached_property
    def grave(self) -> bool:
        """Whether a wrong call would be hard to undo."""
        mild = self.verbs & {"writes.add", "writes.go", "writes.set"} or {"writes.send", "writes.pay"} & self.verbs == {
            "writes.send"
        }
        return self.effect == "writes" and not mild and any(f"writes.{each}" in self.verbs for each in _GRAVE.split())

    @cached_property
    def answers_anything(self) -> bool:
        """Whether it searches the web or an encyclopedia, and not some collection of the student's."""
        queried = self.effect == "reads" and any("topic" in each.roles for each in self.parameters)
        return queried and "knowledge" in self.vocabulary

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
    whole = read_tool(tool["name"], tool.get("description") or "", tool["input_schema"])
    for choice in whole.parameters:
        lines = {o: re.search(rf"^\W*{re.escape(str(o))}: (.*)", whole.description, re.M) for o in choice.options}
        rest = replace(whole, parameters=tuple(each for each in whole.parameters if each is not choice))
        if lines and all(lines.values()) and rest.delegates:
            return [_agent(rest, choice.name, option, line[1]) for option, line in lines.items() if line]
    return [whole]


def _agent(tool: Tool, key: str, name: str, description: str) -> Tool:
    trade = tuple(map(_name_keys, words_of(name)))
    described = keys_in(_prose(description))
    return Tool(tool.name, description, tool.parameters, frozenset(), trade, described, "reads", fixed={key: name})


def _name_keys(word: str) -> Senses:
    """A converter does converting."""
    doing = keys(re.sub("(?<=...)(er|or)$", "ing", word)) if word not in dictionary() else frozenset()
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
    """The values that a description quotes, or lists after a colon or a "like"."""
    found = [each.value for each in tokens if each.kind == "quote"]
    for i, token in enumerate(tokens):
        run = tokens[i + 1 :] if token.text in (":", "(", "-", "—") or token.has("example") else []
        run = run[: next((j for j, each in enumerate(run) if each.text in (".", ")", ";")), len(run))]
        listed = all(each.text in (",", "/") or each.has("or") for each in run[1::2])
        if listed and (len(run) > 2 or token.has("example")):
            found += [each.text for each in run[::2] if each.kind in ("word", "code") and each.text != "etc"]
    return found


def read_tool(name: str, description: str, schema: Json) -> Tool:
    prose = _prose(description)
    words = [word for word in words_of(name) if not _is_grammar(word)] or [name]
    words += [each for each in words_of(name)[-1:] if each not in words and len(each) > 3 and each != "down"]  # is_even
    if (phrase := " ".join(words_of(name)[:2])) in dictionary() and " " in phrase:  # check_out, top_up
        words = [phrase, *(word for word in words if word not in phrase.split())]
    properties = schema.get("properties") or {}
    parameters = tuple(_parameter(key, each, schema, words, description) for key, each in properties.items())
    at = next((i for i, word in enumerate(words) if _is_verb(word, i, words)), None)
    told = prose[0].keys if _opens_with_verb(prose, words) else frozenset()
    named = keys(words[at]) if at is not None else frozenset()
    effect = _effect(name, named, told, bool(prose), parameters)
    if effect == "reads" and at is not None and not verbs(named, "reads"):
        at, named = None, frozenset()
    elif effect != "reads" and at is None:
        at, named = 0, keys(words[0])
    actions = named | told
    if effect == "writes" and (both := verbs(named & told, "writes")):  # "Move money" is no other kind of moving
        actions = actions - verbs(actions) | both
    actions -= verbs(actions, {"reads": "writes", "writes": "reads"}.get(effect, "neither"))
    product = keys_in([each for each in prose[bool(told) :] if each.content and "'" not in each.text][:1])
    rest = tuple(nouns(_name_keys(word)) | verbs(_name_keys(word), effect) for i, word in enumerate(words) if i != at)
    initials = "".join(each.text[0] for each in prose[bool(told) :] if each.content)[:3]  # as in BMI
    if rest and len(initials) == 3 and not is_known(senses(initials)) and initials not in index("grammar"):
        rest = (rest[0] | keys(initials), *rest[1:])
    return Tool(name, description, parameters, actions, rest, keys_in(prose[bool(told) :]), effect, product)


def _is_grammar(word: str) -> bool:
    roles = index("grammar").get(word, frozenset())
    kept = {"light", "steps", "except", "times", "first", "last", "invoke", "judge", "spare"}
    return bool(roles) and not roles & kept and word not in ("get", "is", "on", "off")


def _is_verb(word: str, place: int, words: list[str]) -> bool:
    """`order_pizza` has a verb, and `order_status` has none."""
    about = place > 0 or (len(words) > 1 and words[-1] in index("attributes"))
    return word in dictionary() and bool(verbs(senses(word))) and not (about and nouns(senses(word)))


def _opens_with_verb(prose: list[Token], words: list[str]) -> bool:
    """ "Water a plant" does, and "Water left in the tank" does not."""
    if not prose or prose[0].has("article", "question", "yes_no", "all"):
        return False
    first, following = prose[0], prose[1:2]
    if not first.text.isascii():
        return has_form(first.text, "described_action")
    if any(each.has("article", "it", "object") or each.kind == "number" for each in following):
        return True
    if any(each.text in ("of", "per") for each in following):
        return False
    if (
        not is_known(first.senses)
        and first.keys & keys(words[0])
        and len(words) > 1
        and words[-1] not in index("attributes")
    ):
        return any(each.has("target", "source") for each in following)  # "Skip to the next song"
    thing = nouns(first.senses) and (words[-1] in index("attributes") or not first.keys & keys(words[0]))
    return bool(verbs(first.senses)) and not thing and not has_form(first.text.removesuffix("s"), "not_a_command")


def _effect(name: str, named: Senses, told: Senses, described: bool, parameters: tuple[Parameter, ...]) -> str:
    """In doubt a tool writes, which only makes the policy more careful with it."""
    words = words_of(name)
    numbers = [each for each in parameters if each.kind in ("number", "any") and not each.is_id]
    if "reads.plus" in named and verbs(named, "writes"):  # add(a, b) and add_task(title)
        bare = len(words) == 1 or bool(keys(words[-1]) & {"number", "percent", "tax", "tip"})
        return (
            "reads"
            if (parameters and len(numbers) == len(parameters) and bare) or (described and not told)
            else "writes"
        )
    if not named and ({"to", "of", "per", "from"} & {*words[:-1]} or words[-1] in index("attributes")):
        return "reads" if not verbs(told, "writes") or len(words) > 2 or words[0] == "to" else "writes"
    if not verbs(named, "writes") and verbs(named):
        return "writes" if verbs(told) and not verbs(told, "reads") and verbs(named) == {"reads.track"} else "reads"
    if verbs(named, "reads") and named & {"reads.generate", "reads.roll"} and not verbs(named & told, "writes"):
        return "writes" if not told and not described else "reads" if verbs(told, "reads") else "writes"
    if described and not told:
        acts = verbs(named, "writes") and not verbs(named, "reads") and not is_known(nouns(named))
        return "writes" if acts and words[-1] not in index("attributes") else "reads"
    if named:
        looks = GET in named and any(each.kind in ("path", "url") for each in parameters)
        return "reads" if looks or (verbs(told, "reads") and not verbs(told, "writes")) else "writes"
    if verbs(told) and not told & {"writes.switch", "reads.generate"}:  # "Turn DNA into RNA", "Make it uppercase"
        return "reads" if verbs(told, "reads") and not verbs(told, "writes") else "writes"
    if told and not parameters:
        return "writes"
    return "reads" if len(numbers) == len(parameters) > 1 and not told else "unknown"


def _parameter(name: str, schema: Json, root: Json, tool_words: list[str], about: str) -> Parameter:
    def plainest(each: Any) -> Json:
        return next((variant for variant in variants(each, root) if variant.get("type") != "null"), {})

    outer = plainest(schema)
    many = outer.get("type") == "array"
    inner = plainest(outer.get("items")) if many else outer
    words = [*words_of(name), *re.findall(r"(?<=\d)[a-z]+", name)]
    said = str(schema.get("description", "")) if isinstance(schema, dict) else ""
    leads = "|".join(entries("describing"))
    said = said or " ".join(re.findall(rf"\b{re.escape(name)} ?(?:[-—:(]|(?:{leads}) )[^.;\n]*", about, re.I))
    roles = _roles([*words, *words_of(str(inner.get("format", "")))])
    kind = _TYPES.get(str(inner.get("type"))) or next((each for each in _KINDS if each in roles), None)
    if (name == "address" or (not kind and "target" in roles)) and "email" in _roles(tool_words):
        kind = "email"
    if name == "name" and "path" in _roles(tool_words):
        kind = "path"
    if not kind and ("YYYY" in said or (roles & {"source", "target"} and "YYYY" in about)):
        kind = "date"
    if words[-1:] == ["number"] and not kind and inner.get("type") == "string":
        kind = "phone" if "phone" in keys_in(tokenize(about)) else "code"
    if name == "subject" and not {"body", "text", "message", "content"} & root["properties"].keys():
        kind = None
    if not kind and "type" not in inner:
        kind = "number" if "number" in roles else "any"
    if name == "task" and "agent" in _roles(tool_words):
        kind = "brief"
    if kind == "brief" and len(root["properties"]) == 1 and "agent" not in _roles(tool_words):
        kind = "text"
    if kind == "number" and name in ("number", *tool_words[1:]) and not name.endswith("s") and len(tool_words) > 1:
        roles |= {"label"}  # the number of a thing, and no quantity
    own = frozenset().union(*(keys(word) for word in words if word == name or not _is_grammar(word)))
    elsewhere = any(re.search(rf"\b{re.escape(each)} ?[-—:(]", about) for each in root["properties"] if each != name)
    examples = _examples(tokenize(said)) or ([] if elsewhere else _examples(tokenize(about)))
    return Parameter(
        name,
        "option" if inner.get("enum") else kind or "name",
        str(inner.get("type", "")),
        name in (root.get("required") or []),
        many,
        own,
        nouns(keys_in(each for each in _prose(said) if each.content)),
        roles,
        tuple(inner.get("enum") or (examples if kind in (None, "place", "any", "code") else ())),
    )


def _roles(words: list[str]) -> Senses:
    kinds = index("kinds")
    return frozenset().union(*(kinds.get(word) or kinds.get(word.removesuffix("s"), ()) for word in words))
