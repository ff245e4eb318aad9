"""A task as clauses: which are orders, which are questions, which forbid, and which hang on a condition."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from .tokens import Token, spelled, tokenize
from .vocabulary import GET, Senses, dictionary, has_form, is_known, plain, senses, verbs

_JOINS = ("and", "but", "then")
_ASKS = ("question", "yes_no", "advice")


@dataclass(frozen=True)
class Clause:
    tokens: tuple[Token, ...]
    verb: Token | None = None  # the verb of an order. A clause without one orders nothing.
    question: bool = False
    negated: bool = False
    test: tuple[Token, ...] = ()  # its condition, from the "if" on
    waits: bool = False  # it comes after a "then"
    background: tuple[Token, ...] = ()  # what the task states beside its requests

    @property
    def is_statement(self) -> bool:
        return not (self.verb or self.question or self.negated or self.test)

    @property
    def orders_change(self) -> bool:
        """Whether it is an order with a verb that does more than look."""
        said = self.verb.senses if self.verb else frozenset({GET})
        return not verbs(said, "reads") or (bool(verbs(said, "writes")) and GET not in said)

    @property
    def points(self) -> bool:
        """Whether it refers to something that it does not name."""
        return self.has("it", "them", "that")

    @property
    def text(self) -> str:
        return spelled(self.tokens)

    @property
    def condition(self) -> str:
        return spelled(self.test)

    def has(self, *roles: str) -> bool:
        return any(token.has(*roles) for token in self.tokens)


def read_clauses(text: str, own_verbs: Senses = frozenset(), own_nouns: Container[str] = ()) -> list[Clause]:
    """The tools may have verbs that the word lists lack, and nouns that the lists take for filler."""
    tokens = [
        replace(each, roles=frozenset()) if each.text in own_nouns and each.roles <= {"filler", "light"} else each
        for each in tokenize(text)
    ]
    clauses: list[Clause] = []
    for sentence in _sentences(_with_dictation(tokens, own_verbs)):
        read, test = _read_sentence(sentence, own_verbs)
        if test and not read and clauses:  # "Close it. But only if it is a duplicate."
            clauses[-1] = replace(clauses[-1], test=test)
        clauses += read or ([Clause(test)] if test and not clauses else [])
    return clauses


def is_command(token: Token, own_verbs: Senses) -> bool:
    if token.kind != "word" or token.has(*_ASKS, "article") or not (verbs(token.senses) or token.keys & own_verbs):
        return False
    return (token.text.isascii() and plain(token.text) in dictionary()) or not has_form(token.text, "not_a_command")


def _ends_sentence(token: Token) -> bool:
    return token.kind == "mark" and token.text in ".!?;"


def _with_dictation(tokens: list[Token], own_verbs: Senses) -> list[Token]:
    """What follows a colon or "saying" is a text to pass on, so its verbs and negations order nothing."""
    found: list[Token] = []
    i = 0
    while i < len(tokens):
        found.append(token := tokens[i])
        i += 1
        recent = found[-7:-1]
        told = token.has("that") and any(each.senses & {"writes.send", "writes.add"} for each in recent)
        told = told and not recent[-1].has("target")
        told = told and not any(each.has("addressee") for each in recent) and len(tokens) > i + 1
        told = told and not tokens[i].has("target", "place") and not tokens[i].literal
        colon = token.text == ":" and bool(recent) and not recent[-1].has("steps", "polite")
        if colon and i < len(tokens) and is_command(tokens[i], own_verbs):  # "Homework: translate this"
            colon = any(is_command(each, own_verbs) or each.has(*_ASKS) for each in recent) or len(found) > 7
            found[-1] = token if colon else replace(token, text=";")
        if not (colon or told or token.has("saying")) or i == len(tokens):
            continue
        if tokens[i].kind == "quote" or tokens[i].text == ":" or (tokens[i].has("that") and not told):
            continue
        end = i
        while end < len(tokens) and not _ends_dictation(tokens[end : end + 2], own_verbs):
            end += 1
        if text := spelled(tokens[i:end]):
            found[-1] = replace(token, roles=frozenset({"saying"}))
            found.append(Token(text, "dictated", text))
        i = end
    return found


def _ends_dictation(ahead: list[Token], own_verbs: Senses) -> bool:
    here, following = ahead[0], ahead[-1]
    if len(ahead) == 1:
        return here.text == "."
    if _ends_sentence(here):
        return following.has("negation", "then", "if", "and", "but", "polite", *_ASKS) or is_command(
            following, own_verbs
        )
    if here.has("and") or here.text == ",":
        return following.has("then", "if") or (GET in following.senses and is_command(following, own_verbs))
    return here.has("then") and " " in here.text


def _sentences(tokens: list[Token]) -> list[list[Token]]:
    found: list[list[Token]] = [[]]
    for i, token in enumerate(tokens):
        if "\n" in token.gap:
            found.append([])
        numbering = not found[-1] and token.kind == "number" and spelled(tokens[i + 1 : i + 2]) in (".", ")")
        if found[-1] or not (token.kind == "mark" or (numbering and len(tokens) > i + 2)):
            found[-1].append(token)
        if _ends_sentence(token) or token.text == ":" and tokens[i - 1].has("steps"):
            found.append([])
    return [each for each in found if each]


def _opening(tokens: Sequence[Token]) -> list[Token]:
    """The tokens from the first that is more than a join or a courtesy."""
    skipped = (token.kind == "mark" or token.has("polite", *_JOINS) for token in tokens)
    return list(tokens[next((i for i, skip in enumerate(skipped) if not skip), len(tokens)) :])


def _starts_part(part: list[Token], rest: list[Token], own_verbs: Senses) -> bool:
    here = rest[0]
    if not _opening(part):
        return False
    if here.has("if", "unless"):  # but "check if" and "tell me if" ask
        return not any(GET in each.senses and is_command(each, own_verbs) for each in part[-2:] if not part[-1].literal)
    if here.has("otherwise", "so", "then") or (here.has("except") and not here.has("name")):
        return True
    in_test = _opening(part)[0].has("if", "unless")
    if not (here.has(*_JOINS) or here.text == ","):
        return in_test and len(part) > 3 and bool(verbs(here.senses, "writes")) and _verb_of_test(part, rest, own_verbs)
    if not (ahead := _opening(rest)):
        return False
    if (
        here.has("but")
        or ahead[0].has("negation", "except", "spare", "if", "unless", *_ASKS)
        or (in_test and here.text == ",")
        or (not in_test and any(each.has("negation") for each in takewhile(_goes_on, ahead[:5])))
    ):
        return True
    repeated = any(plain(each.text) == plain(ahead[0].text) for each in _opening(part)[1:])  # "order 1 and order 2"
    return (
        is_command(ahead[0], own_verbs) or _looks_like_verb(ahead) or ahead[0].has("wish", "person")
    ) and not repeated


def _goes_on(token: Token) -> bool:
    return token.kind != "mark" and not token.has(*_JOINS, "if", "unless")


def _looks_like_verb(words: Sequence[Token]) -> bool:
    """An unknown word that stands as an order's verb does: "snap a picture", "bump it"."""
    first = words[0]
    if first.kind != "word" or not first.content or is_known(first.senses) or len(words) < 2:
        return False
    stands = words[1].has("article", "it", "them", "addressee") and first.text.isascii()
    return (stands or has_form(first.text, "imperative")) and not has_form(first.text, "not_a_command")


def _verb_of_test(part: list[Token], rest: list[Token], own_verbs: Senses) -> bool:
    """Whether an order begins here, after a condition that has no comma."""
    comma = any(each.text == "," or each.has("then") for each in rest)
    return not comma and is_command(rest[0], own_verbs) and not part[-1].has("article", "filler", "negation")


def _read_sentence(tokens: list[Token], own_verbs: Senses) -> tuple[list[Clause], tuple[Token, ...]]:
    parts: list[list[Token]] = [[]]
    for i, token in enumerate(tokens):
        if _starts_part(parts[-1], tokens[i : i + 12], own_verbs):
            parts.append([])
        parts[-1].append(token)
    clauses: list[Clause] = []
    test: tuple[Token, ...] = ()
    trailing = False
    asked = tokens[-1].text == "?" and not any(each.has("request") for each in tokens)
    for part in parts:
        words = [each for each in _opening(part) if not _ends_sentence(each)]
        if words and words[0].has("limit") and len(words) == 1:  # the "only" of "only if"
            continue
        if words and words[0].has("if", "unless"):
            if clauses and not part[0].has("and", "then") and (part is parts[-1] or part[0].text != ","):
                clauses[-1], trailing = replace(clauses[-1], test=(*clauses[-1].test, *words)), True
            else:
                test = (*(() if clauses else test), *words)
            continue
        if words and words[0].has("otherwise", "so"):
            test, words = (words[0],), _opening(words[1:])
        if not words:
            continue
        opener = next((each for each in words if not each.has("place", "target", "source", "filler")), words[0])
        question = asked or words[0].has(*_ASKS) or opener.has(*_ASKS) or any(each.has("advice") for each in words)
        negated = any(each.has("negation", "except") for each in words) or words[0].has("spare")
        if negated and question:  # "Why isn't it here?" asks, and "Don't skip it, OK?" forbids
            question = any(each.has(*_ASKS) for each in words[:3])
            negated = not question
        if clauses and part[0].has("and") and not clauses[-1].question:  # "Don't close 4 and delete 5"
            negated |= clauses[-1].negated and clauses[-1].tokens[0].has("negation")
        verb = _verb(words, own_verbs)
        if clauses and clauses[-1].has("advice", "reported") and part[0].has("and", "then"):
            question = True
        waits = any(each.has("then") for each in part[:3])
        clauses.append(Clause(tuple(words), None if question else verb, question, negated, test, waits))
    return clauses, () if trailing else test


def _verb(words: list[Token], own_verbs: Senses) -> Token | None:
    """A verb orders when it opens the clause, or when its very form is an imperative."""
    for i, token in enumerate(words):
        opens = all(each.has("negation", "polite") for each in words[:i]) or (i > 0 and words[i - 1].has("request"))
        if opens and (token.has("wish") or _looks_like_verb(words[i:])):
            return token
        if is_command(token, own_verbs) and (opens or has_form(token.text, "imperative")):
            return token
        if token.has("reported"):
            break
    plea = words[-1].has("plea") and not any(each.has("actor", "negation") for each in words)  # "One tea, please."
    return replace(words[-1], senses=senses("need"), roles=frozenset({"wish"})) if plea else None
