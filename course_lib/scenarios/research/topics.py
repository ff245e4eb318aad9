"""A small thesaurus. It stands in for a search engine's embeddings, and for a model's knowledge of words."""

import re
from collections import Counter

from ...language import N_, patterns

WORDS = patterns(__package__)
FIELDS = ("music", "film", "games")
NAMES = {
    "ai": (N_("AI")),
    "creative": (N_("creative work")),
    "music": (N_("music")),
    "film": (N_("film")),
    "games": (N_("games")),
    "copyright": (N_("copyright")),
    "jobs": (N_("jobs")),
}
_PATTERNS = {topic: re.compile(rf"\b{stems}", re.I) for topic, stems in WORDS.topics.items()}


def topics_in(text: str) -> Counter[str]:
    """How many of the text's words point to each topic."""
    return +Counter({topic: len(pattern.findall(text)) for topic, pattern in _PATTERNS.items()})
