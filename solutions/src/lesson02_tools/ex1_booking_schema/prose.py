"""Telling sentences from a heap of keywords, by their shape. It is a heuristic, and understands nothing."""

import re
from functools import partial
from itertools import groupby

from course_lib.language import patterns
from course_lib.scenarios.reading import GLUE, mentions, words


def is_prose(text: str, keywords: str, nouns: str) -> bool:
    """Whether the text has the build of sentences: words of its own, and small words spread among the others.

    `keywords` are the stems that a check looks for, and `nouns` others that anyone would use on this subject.
    """
    every = words(text)
    clauses = [found for part in re.split(r"[.,;:!?()\n—/]", text) if (found := words(part))]
    if len(every) < 6 or len(every) < 2 * len(clauses) or len(set(every)) < 0.5 * len(every):
        return False
    terse = mentions(text, patterns(__name__).no_articles)  # then its runs of long words are longer
    runs = [
        (glue, len(list(run))) for each in clauses for glue, run in groupby(each, lambda w: bool(GLUE.fullmatch(w)))
    ]
    if any(length > (5 if glue else 8 if terse else 6) for glue, length in runs):
        return False
    expected = partial(mentions, stems=f"{keywords}|{nouns}")
    heaps = [len(list(run)) for each in clauses for hit, run in groupby(each, expected) if hit]
    keyed = sum(mentions(word, keywords) for word in every)
    joined = any(GLUE.fullmatch(word) and (terse or not expected(word)) for word in every)
    return joined and max(heaps, default=0) <= 5 and keyed <= 0.75 * len(every)
