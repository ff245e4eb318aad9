"""A task as clauses: which are orders, which are questions, which forbid, and which hang on a condition."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from .tokens import STOP, Token, beside, has, spelled, tokenize
from .vocabulary import GET, Senses, dictionary, has_form, is_known, nouns, plain, senses, verbs

_JOINS = ("and", "but", "then")
_STOPS = (".", "!", "?", ";")
_ASKS = ("question", "yes_no", "advice")


@dataclass(frozen=True)
class Clause:
    tokens: tuple[Token, ...]
    verb: Token | None = None  # the verb of an order. A clause without one orders nothing.
    question: bool = False
    negated: bool = False
    test: tuple[Token, ...] = ()  # its condition, from the "if" on
    waits: bool = False  # it comes after a "then"
    ends: bool = True  # it is the last of its sentence
    background: tuple[Token, ...] = ()  # what the task states beside its requests

    @property
    def is_statement(self) -> bool:
        return not (self.verb or self.question or self.negated or self.test)

    @property
    def action(self) -> Senses:
        return self.verb.keys if self.verb else frozenset()

    @property
    def orders_change(self) -> bool:
        """Whether it is an order with a verb that does more than look."""
        looks = GET in self.action or (verbs(self.action, "reads") and not verbs(self.action, "writes"))
        return bool(self.verb) and not looks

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
        return has(self.tokens, *roles)


def read_clauses(text: str, own_verbs: Senses = frozenset(), own_nouns: Container[str] = ()) -> list[Clause]:
    """The tools may have verbs that the word lists lack, and nouns that the lists take for filler."""
    tokens = tokenize(text)
    shouted = not any(each.text.islower() for each in tokens) and len(tokens) > 6
    for i, (before, each) in enumerate(pairwise([STOP, *tokens])):
        inside = before.kind == "word" and "\n" not in each.gap and not before.has("polite", "saying") and not shouted
        titled = inside and each.kind in ("word", "number") and each.text.istitle() and not each.has("doer", "later")
        if titled:  # "Play Let It Be"
            tokens[i] = replace(each, kind="word", value=each.text, roles=frozenset())
        elif each.text == "one" and not before.has("article") and has(tokens[max(i - 2, 0) : i], "article", "first"):
            tokens[i] = replace(each, kind="word", value=each.text)
        elif each.text in own_nouns and (each.plain or each.roles <= {"filler", "light", "portion"}):
            tokens[i] = replace(each, roles=frozenset({"argument"}))
        phrases = (f"{each.text} {later.text}" for later in tokens[i + 2 : i + 5] if later.has("phrasal"))
        if verbs(each.senses) and (phrase := next(phrases, "")):  # "Take it off"
            tokens[i] = replace(tokens[i], senses=each.senses | verbs(senses(phrase)))
    clauses: list[Clause] = []
    for sentence in _sentences(_with_dictation(tokens, own_verbs)):
        read, test = _read_sentence(sentence, own_verbs)
        if test and not read and clauses:  # "Close it. But only if it is a duplicate."
            clauses[-1] = replace(clauses[-1], test=test)
        clauses += read or ([Clause(test)] if test and not clauses else [])
    return clauses


def is_command(token: Token, own_verbs: Senses) -> bool:
    acts = verbs(token.senses) or token.keys & own_verbs
    if token.kind != "word" or token.has(*_ASKS, "article", "sign") or not acts:
        return False
    return (token.text.isascii() and plain(token.text) in dictionary()) or not has_form(token.text, "not_a_command")


def _with_dictation(tokens: list[Token], own_verbs: Senses) -> list[Token]:
    """What follows a colon or "saying" is a text to pass on, so its verbs and negations order nothing."""
    found: list[Token] = []
    i = 0
    while i < len(tokens):
        found.append(token := tokens[i])
        i += 1
        recent = found[-7:-1]
        told = token.has("that") and any(each.senses & {"writes.send", "writes.add"} for each in recent)
        told = told and not (recent[-1].has("target", "topic", "place") or has(recent, "addressee"))
        told = told and len(tokens) > i + 1
        told = told and not tokens[i].has("target", "place", "object", "plea", "polite") and not tokens[i].literal
        colon = token.text == ":" and bool(recent) and not recent[-1].has("steps", "polite")
        if colon and i < len(tokens) and is_command(tokens[i], own_verbs):  # "Homework: translate this"
            colon = any(is_command(each, own_verbs) or each.has(*_ASKS) for each in recent) or len(found) > 7
            found[-1] = token if colon else replace(token, text=";")
        capitals = [each for each in tokens[i : i + 30] if each.text.isupper() and each.text[2:]]  # "Run SELECT … FROM"
        told = told or (token.has("invoke") and len(capitals) > 1 and capitals[0] is tokens[i] and not recent[1:])
        if not (colon or told or token.has("saying")) or i == len(tokens):
            continue
        alone = tokens[i].literal and all(each.kind == "mark" for each in tokens[i + 1 : i + 2])
        if alone or tokens[i].kind == "quote" or tokens[i].text == ":" or (tokens[i].has("that") and not told):
            continue
        end = i
        while end < len(tokens) and not _ends_dictation(tokens[end : end + 2], own_verbs):
            end += 1
        if any(map(str.isalnum, text := spelled(tokens[i:end]))):  # and not the rest of a smiley
            found[-1] = token if token.has("invoke") else replace(token, roles=frozenset({"saying"}))
            found.append(Token(text, "dictated", text))
        i = end
    return found


def _ends_dictation(ahead: list[Token], own_verbs: Senses) -> bool:
    here, following = ahead[0], ahead[-1]
    if len(ahead) == 1:
        return here.text == "."
    if here.text in _STOPS:
        return following.has("negation", "if", "polite", *_JOINS, *_ASKS) or is_command(following, own_verbs)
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
        if token.text in _STOPS or token.text == ":" and tokens[i - 1].has("steps"):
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
    if here.has("otherwise", "so", "then") or here.text in ("—", "–") or (here.has("except") and not here.has("name")):
        return True
    in_test = _opening(part)[0].has("if", "unless")
    if not (here.has("thus", *_JOINS) or here.text == ","):
        comma = any(a.has("then") or (a.text == "," and not b.has("otherwise", *_JOINS)) for a, b in pairwise(rest))
        starts = verbs(here.senses, "writes") and is_command(here, own_verbs) and not comma  # "If it is old close it"
        return bool(in_test and part[3:] and starts and not part[-1].has("article", "filler", "negation"))
    if not (ahead := _opening(rest)):
        return False
    if ahead[0].has("only") and ahead[1:] and is_command(ahead[1], own_verbs) and has(rest, "if"):
        return True  # "and only do it if"
    phrase = takewhile(lambda each: each.kind != "mark" and not each.has(*_JOINS, "if", "unless"), ahead[:5])
    denies = here.text == "," if in_test else has(phrase, "negation")
    turns = here.has("but") and not part[-1].has("same")
    if denies or turns or ahead[0].has("negation", "except", "spare", "if", "unless", *_ASKS):
        return True
    repeated = any(plain(each.text) == plain(ahead[0].text) for each in _opening(part)[1:])  # "order 1 and order 2"
    governs = any(each.content or each.has("article", "it", "them", "all", "addressee") for each in ahead[1:2])
    listed = is_known(nouns(ahead[0].senses)) and ahead[0].text.isascii() and not governs  # "milk and water"
    listed |= ahead[0] is rest[1] and ahead[0].has("argument") and not ahead[0].keys & own_verbs  # "…, grade 5"
    orders = is_command(ahead[0], own_verbs) and not listed and not ahead[0].text.istitle()
    orders |= ahead[0].has("ask") and has(ahead[1:2], "article")
    acted = any(each.has("copula") or each.text.endswith("ed") for each in ahead[2:3])  # ", the mug arrived broken"
    remarks = (
        here.text == "," and not has(part, "negation") and (ahead[0].has("doer") or (ahead[0].has("article") and acted))
    )
    return (orders or remarks or _looks_like_verb(ahead) or ahead[0].has("wish", "person")) and not repeated


def _looks_like_verb(words: Sequence[Token]) -> bool:
    """A word that stands as an order's verb does, though no list has it as one: "snap a picture", "bump it"."""
    first = words[0]
    if not first.plain or len(words) < 2 or has_form(first.text, "not_a_command"):
        return False
    if first.text.isascii():
        return words[1].has("article", "it", "them", "addressee") and not (first.text.istitle() and not first.opens)
    return has_form(first.text, "imperative") and not is_known(first.senses) and not first.has("common")


def _read_sentence(tokens: list[Token], own_verbs: Senses) -> tuple[list[Clause], tuple[Token, ...]]:
    parts: list[list[Token]] = [[]]
    for i, token in enumerate(tokens):
        if _starts_part(parts[-1], tokens[i : i + 12], own_verbs):
            parts.append([])
        parts[-1].append(token)
    clauses: list[Clause] = []
    test: tuple[Token, ...] = ()
    trailing = False
    asked = tokens[-1].text == "?" and not has(tokens, "request")
    for part in parts:
        words = [each for each in _opening(part) if each.text not in _STOPS]
        if words and words[0].has("only") and (not words[1:] or has(tokens, "if")):  # the "only" of "only if"
            words = words[1:]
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
        second = beside(words, 0)[1]
        told = plain(words[0].text) == "did" and (second.literal or (second.plain and second.text.islower()))
        question = asked or (not told and (words[0].has(*_ASKS) or opener.has(*_ASKS))) or has(words, "advice")
        negated = has(words, "negation", "except") or (words[0].has("spare") and not second.text.endswith("ing"))
        negated |= part[0].has("but") and bool(clauses) and clauses[-1].has("all") and not has(words, "actor")
        if negated and question:  # "Why isn't it here?" asks, and "Don't skip it, OK?" forbids
            question = has(words[:3], *_ASKS)
            negated = not question
        if clauses and part[0].has("and") and not clauses[-1].question:  # "Don't close 4 and delete 5"
            negated |= clauses[-1].negated and clauses[-1].tokens[0].has("negation")
        verb = words[0] if has(part, "mind") else _verb(words, own_verbs)
        question |= bool(clauses) and clauses[-1].has("advice", "reported") and part[0].has("and", "then")
        waits = has(part[:3], "then")
        question |= waits and bool(clauses) and not verb and not test and not has(words, "doer", "copula", "delegate")
        verb = None if question else verb
        clauses.append(Clause(tuple(words), verb, question, negated, test, waits, part is parts[-1]))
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
    plea = words[-1].has("plea") and not has(words, "actor", "negation")  # "One tea, please."
    return replace(words[-1], senses=senses("need"), roles=frozenset({"wish"})) if plea else None
