"""The whole of `course grade`, from the arguments to the last line that it prints."""

from pathlib import Path

import psutil
from tqdm import tqdm

from ..language import tr
from . import intake, marks, output


def grade_class(source: Path, out: Path, lessons: str | None, jobs: int | None, delimiter: str) -> str:
    assigned = [] if lessons is None else marks.lessons_named(lessons)
    students = intake.read_class(source, assigned)
    output.claim(out)
    look = "{l_bar}{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"
    with tqdm(total=len(students), desc=tr("Grading"), bar_format=look) as bar:
        graded = marks.grade(students, assigned, at_once=jobs or _cores(), tick=bar.update)
    output.write(graded, out, delimiter)
    sets = sorted({", ".join(mark.lessons) for mark in graded} - {""})
    lines = [output.summary(graded)]
    if len(sets) == 1:
        most = graded[0].max_score
        lines.append(tr("Lessons: {sets}. Maximum score: {most}.", sets=sets[0], most=most))
    elif sets:
        lines.append(
            tr("Students handed in different lessons. To mark all of them out of the same ones, add --lessons.")
        )
    pages = intake.pages_beside(out)
    return "\n".join([*lines, str(out), str(pages / output.REPORT), str(pages / output.PAGES)])


def _cores() -> int:
    """No more processes than may really run at once, since a check's time limit is by the clock."""
    process = psutil.Process()
    usable = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
    return min(usable or 1, 8)
