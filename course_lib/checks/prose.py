"""Telling sentences from a heap of keywords, by their shape. It is a heuristic, and understands nothing."""

import re
from itertools import groupby

from ..scenarios.reading import GLUE, mentions, words


def is_prose(text: str, keywords: str) -> bool:
    """Whether the text has the build of sentences: words of its own, and small words spread among the others."""
    every = words(text)
    clauses = [found for part in re.split(r"[.,;:!?()\n—/]", text) if (found := words(part))]
    if len(every) < 6 or len(every) < 2 * len(clauses) or len(set(every)) < 0.5 * len(every):
        return False
    russian = mentions(text, "[а-я]")  # it has no articles, so its runs of long words are longer
    runs = [
        (glue, len(list(run))) for each in clauses for glue, run in groupby(each, lambda w: bool(GLUE.fullmatch(w)))
    ]
    if any(length > (5 if glue else 8 if russian else 6) for glue, length in runs):
        return False
    keyed = [len(list(run)) for each in clauses for hit, run in groupby(each, lambda w: mentions(w, keywords)) if hit]
    return any(glue for glue, _ in runs) and max(keyed, default=0) <= 4 and sum(keyed) <= 0.7 * len(every)
