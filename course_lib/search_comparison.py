"""Full-text search against embeddings, on the same facts and questions (lesson 08)."""

import datetime
import json
import tempfile
import tomllib
from importlib import metadata, resources
from typing import Any

from .errors import CourseError
from .language import tr
from .memory.long_term import Memory

_LANGUAGES = ("en", "ru")  # those of the facts and the questions

__all__ = ["compare", "recorded"]

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FORMAT, _VERSION = "course-search-comparison", 1
_FILES = resources.files("course_lib") / "recordings"


def recorded() -> dict[str, Any]:
    """What `compare()` returned when it was run for the course."""
    comparison: dict[str, Any] = json.loads((_FILES / "search_comparison.json").read_bytes())
    return comparison


def compare() -> dict[str, Any]:
    """Put every question to both searches. It needs the extra `embeddings`, and downloads the model once."""
    try:
        from sentence_transformers import SentenceTransformer
    except ModuleNotFoundError:
        install = "%pip install sentence-transformers"
        raise CourseError(
            tr("This needs one more package. In a notebook's cell, run: {install}", install=install)
        ) from None
    model, rows = SentenceTransformer(MODEL, device="cpu"), []
    for language in _LANGUAGES:
        facts, asked = full_text(language)
        vectors = model.encode(facts, normalize_embeddings=True)
        for row in asked:
            closeness = vectors @ model.encode(row["question"], normalize_embeddings=True)
            rows.append(row | {"embeddings": facts[int(closeness.argmax())]})
    return {
        "format": _FORMAT,
        "version": _VERSION,
        "model": MODEL,
        "date": datetime.date.today().isoformat(),
        "packages": {name: metadata.version(name) for name in ("sentence-transformers", "torch", "snowballstemmer")},
        "labels": "model-written and model-labelled",
        "facts": len(facts),
        "rows": rows,
    }


def full_text(language: str) -> tuple[list[str], list[dict[str, Any]]]:
    """The facts in one language, and a row for each question with the first fact that `Memory.recall` finds."""
    data = tomllib.loads((_FILES / "search_questions.toml").read_text(encoding="utf-8"))["fact"]
    own, rows = _LANGUAGES.index(language), []
    with tempfile.TemporaryDirectory() as folder:
        memory = Memory(folder)
        for number, fact in enumerate(data):
            memory.remember(f"fact{number}", fact["text"][own])  # a telling name would give one side more to go on
        for fact in data:
            asked = {kind: fact[kind][own] for kind in ("same_words", "other_words", "exact_code") if kind in fact}
            if "same_words" in fact:
                asked["other_language"] = fact["same_words"][1 - own]
            for kind, question in asked.items():
                row = {"language": language, "kind": kind, "question": question, "right": fact["text"][own]}
                rows.append(row | {"full_text": next(iter(memory.recall(question).values()), None)})
    return [fact["text"][own] for fact in data], rows
