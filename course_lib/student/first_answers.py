"""A student's first answer to each prediction and quiz question: an append-only log in their course folder."""

import json
from contextlib import suppress
from pathlib import Path

from ..language import tr
from ..simulator.wire import Json
from .progress import MARKER, home

METADATA_KEY = "course_answers"  # of a notebook, which carries them to the instructor


def load(place: Path) -> dict[str, Json]:
    """By the lesson's number, and then by the question's cell: the `answer`, and whether it was `right`."""
    path = (folder := home(place)) and folder / MARKER / "answers.jsonl"
    first: dict[str, Json] = {}
    for line in path.read_bytes().splitlines() if path and path.is_file() else []:
        with suppress(ValueError, KeyError, TypeError):  # a blank line, or one cut short by a crash
            entry = json.loads(line)
            kept = {"answer": entry["answer"], "right": entry["right"]}
            first.setdefault(entry["lesson"], {}).setdefault(entry["question"], kept)
    return first


def note(place: Path, lesson: str, question: str, answer: str, *, right: bool) -> None:
    if (folder := home(place)) and question not in load(folder).get(lesson, {}):
        entry = json.dumps({"version": 1, "lesson": lesson, "question": question, "answer": answer, "right": right})
        with suppress(OSError), (folder / MARKER / "answers.jsonl").open("a", encoding="utf-8") as log:
            log.write(f"\n{entry}")


def in_notebook(raw: bytes) -> dict[tuple[str, str], tuple[str, bool]]:
    """What a file that was handed in carries, by lesson and cell. A damaged record costs no marks."""
    found: dict[tuple[str, str], tuple[str, bool]] = {}
    with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        for lesson, answers in json.loads(raw)["metadata"][METADATA_KEY].items():
            found |= {
                (lesson, cell): (str(each["answer"])[:32], each["right"] is True) for cell, each in answers.items()
            }
    return found


def summary(lesson: Json, first: dict[str, Json]) -> str:
    """A mark for each of a lesson's questions, or nothing if none was answered."""
    answers, marks = first.get(lesson["number"], {}), {True: "", False: ""}
    for cell, question in lesson.get("questions", {}).items():
        mark = "○" if cell not in answers else "✓" if answers[cell]["right"] else "✗"
        marks[question["role"] == "quiz"] += mark
    text = tr("First answers: predictions {predictions}, quiz {quiz}", predictions=marks[False], quiz=marks[True])
    return text if answers else ""
