"""`check` and `hint`, as a student calls them in a notebook."""

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..checks.folders import ROOT
from ..checks.runner import judge
from ..checks.verdict import Verdict, describe, is_starter
from ..errors import CourseError
from ..language import languages, tr
from . import catalog, progress, try_it

_hints_given: Counter[str] = Counter()
try_it.register()  # every exercise notebook imports `check` first


def check(exercise: str, function: Callable[..., Any]) -> None:
    """Try a function on the simulator, whatever the backend, and say how it did.

    With COURSE_STRICT=1 an unsolved exercise raises, so that its cell fails.
    """
    verdict = assess(exercise, function)
    progress.note(Path.cwd(), exercise, verdict)
    if not verdict.passed and os.environ.get("COURSE_STRICT", "").strip() not in ("", "0"):
        raise CourseError(report(exercise, verdict))
    print(report(exercise, verdict))


def hint(exercise: str) -> None:
    """Show one more hint for an exercise."""
    hints = catalog.exercise(exercise)["hints"]
    _hints_given[exercise] += 1
    for number, text in enumerate(hints[: _hints_given[exercise]], 1):
        print(tr("Hint {number} of {count}. ", number=number, count=len(hints)) + text)
    if _hints_given[exercise] >= len(hints) and exercise.partition(".")[0] not in catalog.own:
        print(tr("That was the last. To get the solutions, start the course again with --solutions."))


def assess(exercise: str, function: Callable[..., Any], *, later: bool = True) -> Verdict:
    from ..backends.transport import client_for

    name = catalog.exercise(exercise)["function"]
    if not callable(function):
        message = tr("Pass the function itself: {name}, with no brackets.", name=name)
        return Verdict("not-a-function", message)
    if is_starter(function, (catalog.exercises(language)[exercise]["starter"] for language in languages())):
        return Verdict("not-started")
    own = catalog.own.get(exercise.partition(".")[0])
    return judge(exercise, function, client_for, Path(own["root"]) if own else ROOT, later=later)


def report(exercise: str, verdict: Verdict) -> str:
    advice = tr('For a hint, run hint("{exercise}").', exercise=exercise)
    return describe(f"{exercise} {catalog.exercise(exercise)['function']}", verdict, advice)
