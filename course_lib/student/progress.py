"""Which exercises a student has tried and passed: an append-only log in their course folder."""

import json
from contextlib import suppress
from pathlib import Path

from ..checks.verdict import Verdict
from ..errors import CourseError
from ..language import tr
from . import catalog

MARKER = ".course"
_VERSION = 1


def home(place: Path) -> Path | None:
    """The course folder that holds a place."""
    place = place.resolve()
    return next((folder for folder in (place, *place.parents) if (folder / MARKER).is_dir()), None)


def note(place: Path, exercise: str, verdict: Verdict) -> None:
    folder = home(place)
    if folder is None or verdict.code == "not-started" or place.resolve().is_relative_to(folder / "solutions"):
        return
    entry = json.dumps({"version": _VERSION, "exercise": exercise, "verdict": verdict.code})
    # A line of its own even after one that was cut short. A read-only folder must not cost the student a verdict.
    with suppress(OSError), (folder / MARKER / "progress.jsonl").open("a", encoding="utf-8") as log:
        log.write(f"\n{entry}")


def load(folder: Path | None) -> dict[str, bool]:
    """For each exercise that was tried, whether it has ever passed."""
    path = folder and folder / MARKER / "progress.jsonl"
    passed: dict[str, bool] = {}
    for line in path.read_bytes().splitlines() if path and path.exists() else []:
        try:
            entry = json.loads(line)
            if entry["version"] != _VERSION:
                raise CourseError(
                    tr(
                        "{path} has format version {version}. Update the course to read it.",
                        path=path,
                        version=entry["version"],
                    )
                )
            passed[entry["exercise"]] = passed.get(entry["exercise"]) or entry["verdict"] == "passed"
        except (ValueError, KeyError, TypeError):  # a blank line, or one cut short by a crash
            continue
    return passed


def mark(passed: dict[str, bool], exercise: str) -> str:
    return {True: "✓", False: "✗", None: "○"}[passed.get(exercise)]


def summary(passed: dict[str, bool]) -> str:
    left = [each for each in catalog.exercises().values() if not passed.get(each["id"])]
    total = len(catalog.exercises())
    text = tr("Solved: {total} of {total2}.", total=total - len(left), total2=total)
    return text + (tr(" Next: ") + f"{left[0]['id']}, {left[0]['title']}." if left else "")
