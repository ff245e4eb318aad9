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
from . import catalog, kernel, passed, progress, try_it

_hints_given: Counter[str] = Counter()
try_it.register()  # every exercise notebook imports `check` first


def check(exercise: str, function: Callable[..., Any]) -> None:
    """Try a function on the simulator, whatever the backend, and say how it did.

    With COURSE_STRICT=1 an unsolved exercise raises, so that its cell fails.
    """
    exercise = catalog.exercise(exercise)["id"]
    verdict = assess(exercise, function)
    progress.note(Path.cwd(), exercise, verdict)
    if not verdict.passed and os.environ.get("COURSE_STRICT", "").strip() not in ("", "0"):
        raise CourseError(report(exercise, verdict))
    print(report(exercise, verdict))
    if folder := progress.own_folder():
        if verdict.passed:
            _keep(folder, exercise, function)
        elif passed.load(folder, exercise):
            print(tr('An earlier answer of yours passed. To get it back, run restore("{number}").', number=exercise))


def _keep(folder: Path, exercise: str, function: Callable[..., Any]) -> None:
    try:
        if not (code := passed.source_of(exercise, function, *kernel.session())):
            return
        in_file = passed.keep(folder, exercise, code)
    except OSError as error:
        print(tr("Your answer could not be kept: {cause}. Save the notebook.", cause=error.strerror))
        return
    print(tr('Your answer is kept: restore("{number}") brings it back.', number=exercise))
    if in_file:
        print(tr("Your agent is also in my_agent.py, in your course folder."))
    elif exercise in passed.stages() and passed.is_edited(folder):
        print(tr("You have edited my_agent.py, so it is left as it is. To renew it, rename it and check again."))


def hint(exercise: str = "") -> None:
    """Show one more hint for an exercise."""
    try:
        entry = catalog.exercise(exercise)
    except CourseError as error:
        print(error if exercise else tr('Give the exercise\'s number, as in hint("01.2").'))
        return
    exercise, hints = entry["id"], entry["hints"]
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
    starters = (catalog.exercises(language)[exercise]["starter"] for language in languages())
    if function is kernel.no_agent or is_starter(function, starters):
        return Verdict("not-started")
    own = catalog.own.get(exercise.partition(".")[0])
    return judge(exercise, function, client_for, Path(own["root"]) if own else ROOT, later=later)


def report(exercise: str, verdict: Verdict) -> str:
    advice = tr('For a hint, run hint("{exercise}").', exercise=exercise)
    return describe(f"{exercise} {catalog.exercise(exercise)['function']}", verdict, advice)
