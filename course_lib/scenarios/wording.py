"""Whether a policy has understood all of a task, by the general policy's reading of it."""

from functools import lru_cache
from typing import TYPE_CHECKING

from .reading import mentions

if TYPE_CHECKING:
    from ..simulator.general.clauses import Clause
    from ..simulator.general.tokens import Token

_IDLE = (
    "article",
    "filler",
    "polite",
    "and",
    "then",
    "it",
    "them",
    "that",
    "all",
    "place",
    "target",
    "source",
    "topic",
)
_WEIGHTY = ("negation", "limit", "advice", "first")


@lru_cache(maxsize=64)  # every request of a run repeats its task
def clauses_of(text: str) -> "list[Clause]":
    # Checks set their own tasks and never come here, so a step on Stepik need not carry the reader.
    from ..simulator.general.clauses import read_clauses

    return read_clauses(text[:4000])


@lru_cache(maxsize=64)
def all_known(text: str, known: str) -> bool:
    """Whether each word is a number, an idle word, or begins with a known stem. "Not" and "if" are never idle."""
    tokens = [token for clause in clauses_of(text) for token in (*clause.tokens, *clause.test)]
    return len(text) <= 4000 and all(_idle(token) or mentions(token.text, f"^(?:{known})") for token in tokens)


def outright(text: str) -> bool:
    """Whether the text has no question, no ban, no condition and no "I will", so that it may be acted on."""
    return not any(
        each.question or each.negated or each.test or each.tokens[0].has("actor") for each in clauses_of(text)
    )


def _idle(token: "Token") -> bool:
    return token.kind in ("mark", "number") or (token.has(*_IDLE) and not token.has(*_WEIGHTY))
