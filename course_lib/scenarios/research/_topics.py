"""A small thesaurus. It stands in for a search engine's embeddings, and for a model's knowledge of words."""

import re
from collections import Counter

from .._pairs import either

FIELDS = ("music", "film", "games")

_TOPICS = {  # the names, and the stems of the words that point to the topic
    "ai": ("AI", "ИИ", r"ai\b|artificial|neural|generat|machine|model|ии\b|искусствен|нейро|с?генер|машин|модел"),
    "creative": ("creative work", "творчество", "creativ|творч"),
    "music": (
        "music",
        "музыка",
        "music|song|melod|compos|soundtrack|singer|concert|orchestra|"
        "музык|песе?н|мелод|композит|саундтрек|певц|концерт|оркестр",
    ),
    "film": (
        "film",
        "кино",
        "film|movie|cinema|screenplay|actor|dubb|storyboard|trailer|кино|фильм|сценари|акт[её]р|дубляж|раскадр|трейлер",
    ),
    "games": ("games", "игры", r"gam(?:e|ing)|player|quests?\b|игр|видеоигр|квест"),
    "copyright": ("copyright", "авторское право", "copyright|licen|royalt|авторск|лиценз|роялти"),
    "jobs": ("jobs", "занятость", r"jobs?\b|employ|wage|занятост|вакан|зарплат"),
}
_PATTERNS = {topic: re.compile(rf"\b(?:{stems})", re.I) for topic, (_, _, stems) in _TOPICS.items()}


def topics_in(text: str) -> Counter[str]:
    """How many of the text's words point to each topic."""
    return +Counter({topic: len(pattern.findall(text)) for topic, pattern in _PATTERNS.items()})


def names_of(topic: str) -> tuple[str, str]:
    return _TOPICS[topic][:2]


def name_of(topic: str) -> str:
    return either(*names_of(topic))
