"""Which exercises a student has tried and passed: an append-only log in their course folder."""

import json
from contextlib import suppress
from pathlib import Path

from ..checks.verdict import Verdict
from ..errors import CourseError
from ..language import current_language, tr
from ..simulator.wire import Json
from . import catalog

MARKER = ".course"
_VERSION = 1


def home(place: Path) -> Path | None:
    """The course folder that holds a place."""
    place = place.resolve()
    return next((folder for folder in (place, *place.parents) if (folder / MARKER).is_dir()), None)


def own_folder(place: Path = Path()) -> Path | None:
    """The course folder, if what is done in this place is the student's own work."""
    folder = home(place)
    return None if folder is None or place.resolve().is_relative_to(folder / "solutions") else folder


def note(place: Path, exercise: str, verdict: Verdict) -> None:
    if (folder := own_folder(place)) is None or verdict.code == "not-started":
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


def _solved(passed: dict[str, bool]) -> str:
    known = catalog.exercises()
    return tr("Solved: {solved} of {total}.", solved=sum(passed.get(each, False) for each in known), total=len(known))


def _next(passed: dict[str, bool]) -> Json | None:
    """The first unsolved exercise from the furthest lesson that was tried, or else one that was skipped."""
    known = catalog.exercises()
    furthest = max((known[each]["lesson"] for each in passed if each in known), default="")
    left = [each for each in known.values() if not passed.get(each["id"])]
    return min(left, key=lambda each: each["lesson"] < furthest, default=None)


def summary(passed: dict[str, bool]) -> str:
    upcoming = _next(passed)
    return _solved(passed) + (tr(" Next: ") + f"{upcoming['id']}, {upcoming['title']}." if upcoming else "")


def contents(folder: Path | None) -> str:
    """The contents page's list, as Markdown. It starts with a link to what is next."""
    passed = load(folder)

    def link(exercise: Json) -> str:
        path = f"../../exercises/{current_language()}/{exercise['lesson']}.ipynb#cell-id={exercise['cell']}"
        return f"[{exercise['id']} {exercise['title']}]({path})"

    parts, upcoming = [f"**{_solved(passed)}**"], _next(passed)
    for lesson in catalog.lessons():
        title = f"[{lesson['title']}]({lesson['name']}.ipynb)"
        if upcoming and upcoming["lesson"] == lesson["name"]:
            is_begun = any(each["id"] in passed for each in lesson["exercises"])
            parts[0] += tr(" Next: ") + f"{link(upcoming) if is_begun else title}."
        rows = (
            f"- {mark(passed, each['id'])} {link(each)}, {each['minutes']} {tr('min')}" for each in lesson["exercises"]
        )
        parts += [f"### {title}", "\n".join(rows)]
    return "\n\n".join(parts)
