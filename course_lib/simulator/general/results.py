"""Reads what a tool returned: a value for the next call, whether a condition holds, and what an error asks for."""

import ast
import json
import re
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import groupby, product
from os.path import commonprefix
from typing import Any

from ..context import Call
from ..wire import Json
from .arguments import as_type
from .tokens import STOP, Token, has, keys_in, spelled, tokenize, words_of
from .tools import Parameter, Tool
from .vocabulary import Senses, keys, latin, measure, nouns, opposites, senses, stem

_READ_CHARS = 20_000


def parsed(text: str) -> Any:
    """JSON or a printed Python value as data, and anything else as it is."""
    for parse in (json.loads, ast.literal_eval) if len(text) < _READ_CHARS else ():
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(text) if parse is json.loads or text[:1] in "[{TF" else text
    return text[:_READ_CHARS]


def gist(call: Call) -> str:
    """The result, without the envelope that an agent's report comes in."""
    data = parsed(call.result)
    return str(data["result"]) if isinstance(data, dict) and data.keys() == {"success", "result"} else call.result


def finding(call: Call) -> str:
    """Of an agent's report, the last result that it quotes."""
    return str([gist(call), *re.findall(r"\) → (.*)", gist(call))][-1])


def declined(call: Call) -> bool:
    """Whether the result is a simulated agent's word that it left its brief undone, which always names this setting."""
    return "COURSE_BACKEND" in call.result


def went_wrong(call: Call) -> bool:
    data = parsed(call.result)
    if isinstance(data, dict):
        return call.failed or bool(data.get("error"))
    opening = tokenize(call.result[:80].partition("\n")[0])
    if re.search("status|_log", call.name) and re.match(r"fail|[A-Z]+ \w", call.result):  # "failed at step 2"
        opening = opening[1:]
    missing = any(each.has("failure") and " " in each.text for each in opening)
    return call.failed or missing or any(each.has("failure") or each.text.endswith("Error") for each in opening[:1])


def is_passing(call: Call, *, writes: bool) -> bool:
    """Whether to try again. A write that merely timed out may have happened."""
    roles = {role for each in tokenize(call.result[:500]) for role in each.roles}
    return "final" not in roles and ("passing" in roles or ("lost" in roles and not writes))


def corrected(call: Call, tool: Tool) -> Json | None:
    """The arguments with the value that the error names: the same thing spelled right, or its one suggestion."""
    message = re.sub(r"""^.*?\w+Error: (?:(['"])(.* .* .*)\1$)?""", r"\2", call.result[:1000], flags=re.S)
    tokens, given = tokenize(message), {key: each for key, each in call.input.items() if isinstance(each, str)}
    leads = (i for i, each in enumerate(tokens) if each.has("suggestion", "example") or (each.text in ":;([" and i > 1))
    start = next(leads, len(tokens))
    alone = {b for a, b, c in zip(tokens, tokens[1:], [*tokens[2:], STOP], strict=False) if _is_item(a, b, c)}
    parts = groupby(tokens[start + 1 :], lambda each: each.content or each.text.isupper() or each in alone)
    runs = (list(run) for named, run in parts if named)
    offered = [each.value for each in tokens if each.kind == "quote"]
    offered = [each for each in offered if each not in given.values()] or [spelled(each) for each in runs]
    offered = [each for each in offered if each not in given.values()]
    suggested = has(tokens, "suggestion") or any(each.kind == "quote" and each.value in offered for each in tokens)
    blamed = [key for key, each in given.items() if each in message] or [key for key in given if key in message.lower()]
    best: tuple[float, Json | None] = (0.79 if tool.grave else 0.59, None)
    for key, new in product(blamed or given, offered):
        labelled = re.search(rf"{re.escape(new)}\W* (\w+ )?\(?{re.escape(given[key])}\b", message[message.find(new) :])
        score = 1.0 if labelled else _likeness(given[key], new)  # "Use 'de' for German"
        score += (0.3 if tool.grave else 0.6) * (suggested and len(offered) == 1 and len(blamed or given) == 1)
        numbers = {re.sub(r"\D", "", each).lstrip("0") for each in (given[key], new)}
        if score > best[0] and (suggested or len(numbers) == 1):
            best = score, call.input | {key: new}
    return best[1]


def _is_item(before: Token, word: Token, after: Token) -> bool:
    """In "one of: de, it or no" even the small words are values."""
    return word.kind == "word" and all(each.kind == "mark" or each.has("or") for each in (before, after))


def _likeness(old: str, new: str) -> float:
    a, b = latin(old), latin(new)
    ratio = SequenceMatcher(None, a, b).ratio()
    if a == b or stem(old) == stem(new) and len(a) < 14:
        return max(ratio, 0.9)
    if senses(old) == senses(new) or any(each.isupper() for each in senses(old) & senses(new)):
        return max(ratio, 0.9)
    if old.isdecimal() and re.fullmatch(rf"\D+0*{old}", new):  # 2 and "BAY-02"
        return 0.7
    if len(new) == 1 and new.isupper() and a.startswith(b):  # "large" and L
        return 0.65
    if len(commonprefix([a, b])) >= max(min(len(a), len(b), 4), 2) or (len(a) > 2 and a in b):
        return max(ratio, 0.7)
    return ratio if a[:1] == b[:1] and (ratio > 0.72 or old.isascii() != new.isascii()) else 0


def records(call: Call) -> list[Any]:
    """The things that a result lists, or the one thing that it is."""
    data = parsed(gist(call))
    if isinstance(data, dict):
        lists = [each for each in data.values() if isinstance(each, list)]
        if len(lists) == 1 and (len(data) == 1 or all(isinstance(each, dict) for each in lists[0])):
            return lists[0]
        if data and all(str(key).isdecimal() for key in data):
            return [{"id": int(key), "value": each} for key, each in data.items()]
    if isinstance(data, str) and "\n" in data and all(re.match(r"\W*\d", each) for each in data.splitlines()):
        return list(data.splitlines())
    return data if isinstance(data, list) else [data]


def _fields(record: Any) -> list[tuple[str, Any]]:
    if isinstance(record, dict):
        inner = [pair for each in record.values() if isinstance(each, dict) for pair in _fields(each)]
        return [*((str(key), value) for key, value in record.items()), *inner]
    return [(key, parsed(value.strip())) for key, value in re.findall(r"(\w{1,40}) ?[:=] ?([^,;\n]+)", str(record))]


def _key_senses(key: str) -> Senses:
    return frozenset().union(*map(keys, words_of(key)))


def value_in(record: Any, parameter: Parameter, call: Call, *, sure: bool = False) -> Any:
    """The one value in a record that suits an argument, or None. With `sure`, something must label it."""
    wanted, source = words_of(parameter.name), _key_senses(call.name)
    is_id = bool(parameter.roles & {"code", "label"})
    same_thing = not is_id or len(wanted) == 1 or bool(source & nouns(parameter.keys))
    fields = [(words_of(key), value) for key, value in _fields(record) if value is not None]
    found = [value for words, value in fields if words == wanted]
    found = found or [v for words, v in fields if words and same_thing and words in (wanted[-1:], ["id"] * is_id)]
    if not found and not is_id:
        found = [value for words, value in fields if _key_senses(" ".join(words)) & parameter.keys]
        found = found or [v for words, v in fields if len(wanted[0]) > 2 and words and words[0].startswith(wanted[0])]
    if len(found) == 1 and (parameter.kind != "number" or isinstance(found[0], int | float)):
        return as_type(found[0], parameter)
    text = str(found[0]) if len(found) == 1 else str(record)
    tokens = tokenize(", ".join(map(str, record.values())) if isinstance(record, dict) and not found else text)
    kinds = {"code": ("code", "number", "sum"), "any": ("number",)}.get(parameter.kind, (parameter.kind,))
    places = [i for i, each in enumerate(tokens) if each.kind in kinds]
    places = [i for i in places if tokens[i].kind == "code"] or places  # "Found 1 book, id B-7"
    cued = [i for i in places if measure(keys_in(tokens[i + 1 : i + 2]), units=True) & measure(parameter.keys)]
    cued = cued or [i for i in places if keys_in(tokens[max(i - 2, 0) : i + 2]) & parameter.keys]
    if is_id and same_thing and not cued and places[:1] in ([0], [1]) and isinstance(record, str):
        cued = places[:1]
    labelled = not sure or found or source & parameter.keys or wanted[0] in ("answer", "result")
    places = cued or (places if labelled and (same_thing or len(tokens) == 1) else [])
    values = [tokens[i].value for i in places]
    if len(set(values)) > 1:  # a result often repeats its arguments, or works a sum out after "="
        last = [tokens[i].value for i in places if tokens[i - 1].text == "="]
        values = last or [each for each in values if each not in call.input.values()]
    if len(set(values)) == 1:
        return as_type(values[0], parameter)
    short = isinstance(record, str) and not record.split()[5:] and not re.search(r"^\W*\d\S* |^[\d.]+$|[:;,]", record)
    if parameter.kind == "phone" and re.fullmatch(r"[\d ()+-]{6,20}", str(record)):
        return str(record)
    if parameter.kind not in ("name", "place", "any", "path", "text") or not labelled:
        return None
    if short or (isinstance(record, int) and parameter.kind == "name" and "name" not in parameter.roles):
        return str(record).strip()
    codes = {each.text for each in tokens if each.kind == "code"} - {*map(str, call.input.values())}
    return codes.pop() if len(codes) == 1 and parameter.kind == "name" and "person" not in parameter.roles else None


def says(record: Any, word: Token) -> bool | None:
    """True if the record says the word, False if it denies it or says its opposite, None if it is silent."""
    meanings = word.senses - {"weather", "temperature", "amount", "price", "writes.set"}  # these hold opposites
    for key, value in _fields(record):
        if isinstance(value, bool) and _key_senses(key) & meanings | senses(" ".join(words_of(key))) & meanings:
            return value
    tokens = tokenize(" . ".join(map(str, record.values())) if isinstance(record, dict) else str(record))
    against = [i for i, each in enumerate(tokens) if each.senses & opposites(meanings)]
    counts = [each.value for i in against for each in tokens[max(i - 1, 0) : i] if each.kind == "number"]
    counts += [value for key, value in _fields(record) if _key_senses(key) & opposites(meanings)]
    if against or counts:  # "2 failed, 14 passed"
        both = keys_in(tokens) & meanings and (not counts or "fail" in meanings)
        return None if both else not any(counts) and bool(counts)
    for i, token in enumerate(tokens):
        same = stem(token.text) == stem(word.text) if word.kind == "word" else str(word.value) == str(token.value)
        if same or token.senses & meanings:
            near = tokens[max(i - 4, 0) : i]  # "no rain", "0% chance of rain"
            if any(each.text == "%" for each in near) and all(each.value != 0 for each in near):
                return None
            return not (has([*near[-2:], *tokens[i + 1 :][:1]], "negation") or any(each.value == 0 for each in near))
    if word.kind == "quote":
        return latin(word.value) in latin(str(record)) or None
    return None
