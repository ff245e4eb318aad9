"""From submissions to marks: a point for each exercise that passes, out of the lessons that were set."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from tqdm import tqdm

from ..checks.verdict import Verdict
from ..errors import CourseError
from ..language import N_, current_language, tr
from ..student import catalog, check_files
from ..student.submission import lesson_of, statements
from ..student.tampering import reaches_in
from ..student.worker import Job
from .intake import Note, Submission
from .owners import Owner

NOT_HANDED_IN = Verdict("not-handed-in")
UNTRIED = (NOT_HANDED_IN.code, "not-started", "missing")
_REMARKS = {
    "stopped": N_("{name}: `{line}` was stopped and skipped."),
    "refused": N_("{name}: `{line}` was refused: graded code has only its own folder, and no network or programs."),
    "reaching": N_("{name}: `{line}` reaches into the checker, so it was not run."),
    "solutions": N_("{name}: the code tried to open the solutions ({line})."),
    "checker": N_("{name}: the code changed the checker, so this file earns nothing."),
}


@dataclass
class Mark:
    owner: Owner
    downloaded: list[str]
    files: list[str]
    language: str  # the student's own
    said: list[Note]
    unread: list[str]
    review: list[str] = field(default_factory=list)  # for the instructor alone
    quiz: dict[str, dict[int, str]] = field(default_factory=dict)
    first_answers: dict[tuple[str, str], tuple[str, bool]] = field(default_factory=dict)
    lessons: list[str] = field(default_factory=list)  # what the score is out of
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # once settled, one for each exercise of those lessons

    @property
    def title(self) -> str:
        """Tells apart two students with one name."""
        name, id = self.owner.name, self.owner.id
        return f"{name} ({id})" if id not in ("", name) else name

    @property
    def notes(self) -> list[str]:
        return [note() for note in self.said]

    def note(self, text: str, **fields: object) -> None:
        self.said.append(lambda: tr(text, **fields))

    @property
    def score(self) -> int:
        return sum(verdict.passed for verdict in self.verdicts.values())

    @property
    def max_score(self) -> int:
        return len(self.verdicts)


def lessons_named(text: str) -> list[str]:
    """The lessons' numbers for a text such as "1,3-5"."""
    known, chosen = [lesson["number"] for lesson in catalog.lessons() if "root" not in lesson], set()
    for part in text.replace(",", " ").split() or [text]:
        if part.partition("_")[0] in catalog.own:
            chosen.add(part.partition("_")[0])
            continue
        ends = [end.partition("_")[0].zfill(2) if end else "" for end in part.replace("–", "-").split("-", 1)]
        if not set(ends) <= set(known) or ends[0] > ends[-1]:
            raise CourseError(
                tr(
                    "{part!r} is no lesson. Give numbers from {first} to {last}, as in 01 or 01,03-05, "
                    "or the name of a set of yours, such as hw1, along with --with.",
                    part=part,
                    first=known[0],
                    last=known[-1],
                )
            )
        chosen |= {number for number in known if ends[0] <= number <= ends[-1]}
    return sorted(chosen)


def grade(
    students: list[Submission],
    lessons: Collection[str] = (),
    *,
    at_once: int = 1,
    file_seconds: float = Job.seconds,
    private: tuple[Path, ...] = (),
    alike: bool = False,
) -> list[Mark]:
    """A mark for each student, in their order. With `alike`, all are marked out of the same lessons."""
    marks, jobs, owners = [], [], []
    for place, student in enumerate(students):
        spoken = [work.language for work in student.works.values() if work.language]
        language = [*spoken, current_language()][0]
        mark = Mark(student.owner, student.downloaded, list(student.works), language, [*student.notes], student.unread)
        marks.append(mark)
        for name, work in student.works.items():
            for lesson, answers in work.quiz.items():
                mark.quiz.setdefault(lesson, {}).update(answers)
            if numbers := [number for number in work.numbers if not lessons or lesson_of(number) in lessons]:
                modules = student.beside(name)
                jobs.append(Job(work.cells, numbers, work.language or mark.language, modules, file_seconds))
                owners.append((place, name))
        mark.first_answers = student.first_answers
        for (lesson, cell), (answer, _) in mark.first_answers.items():  # these outrank a letter typed later
            if found := re.fullmatch(r"quiz-(\d\d?)", cell):
                mark.quiz.setdefault(lesson, {})[int(found[1])] = answer
    look = "{l_bar}{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"
    results = dict(
        tqdm(check_files.run(jobs, at_once, private), tr("Grading"), len(jobs), bar_format=look, disable=None)
    )
    for index, (place, name) in enumerate(owners):  # in a fixed order, whichever finished first
        _add(marks[place], name, jobs[index].cells, results[index])
    _settle(marks, students, sorted(lessons), alike)
    return marks


def _add(mark: Mark, name: str, cells: list[str], checked: check_files.Checked) -> None:
    if any(verdict.code not in (*UNTRIED, "passed") for verdict in checked.verdicts.values()):
        mark.language = checked.language  # that of the diagnoses
    for number, verdict in checked.verdicts.items():
        mark.verdicts[number] = check_files.best([mark.verdicts.get(number, verdict), verdict])
    reaching = [("reaching", line) for cell in cells for line in _reaching(cell)]
    for kind, line in checked.remarks + reaching[:3]:
        mark.note(_REMARKS[kind], name=name, line=line)
        mark.review += mark.notes[-1:] * (kind != "stopped")


@lru_cache(maxsize=256)  # most of a notebook's cells were given, and are the same for the whole class
def _reaching(cell: str) -> list[str]:
    return [cell.split("\n")[each.lineno - 1][:80] for each in statements(cell) or [] if reaches_in(each)]


def _held(mark: Mark) -> list[str]:
    """The lessons that a student has started, or else those that they handed in untouched."""
    started = [number for number, verdict in mark.verdicts.items() if verdict.code not in UNTRIED]
    return sorted(set(map(lesson_of, started or mark.verdicts)))


def _settle(marks: list[Mark], students: list[Submission], assigned: list[str], alike: bool) -> None:
    held = [_held(mark) for mark in marks]
    readable = [tuple(each) for each in held if each]
    counts = Counter(lesson for each in readable for lesson in each)
    usual = assigned or sorted(lesson for lesson in counts if counts[lesson] > len(readable) / 2)
    commonest = list(Counter(readable).most_common(1)[0][0]) if readable else []
    for mark, student, own in zip(marks, students, held, strict=True):
        present = Counter(lesson for work in student.works.values() for lesson in set(map(lesson_of, work.numbers)))
        apart = not (assigned or alike) and own and not set(own) & set(usual)
        mark.lessons = own if apart else usual or commonest
        if apart and usual:
            text = N_("Marked out of lesson {own}, though most of the class handed in {usual}.")
            mark.note(text, own=", ".join(own), usual=", ".join(usual))
        if absent := ", ".join(lesson for lesson in mark.lessons if present and lesson not in present):
            mark.note(N_("Nothing for lesson {absent}."), absent=absent)
        if extra := ", ".join(sorted(set(present if assigned else own) - set(mark.lessons))):
            mark.note(N_("Not counted: lesson {extra}."), extra=extra)
        if twice := ", ".join(lesson for lesson in mark.lessons if present[lesson] > 1):
            mark.note(N_("Several files for lesson {twice}: the best answer to each exercise counts."), twice=twice)
        numbers = [number for number in catalog.exercises() if lesson_of(number) in mark.lessons]
        mark.verdicts = {number: mark.verdicts.get(number, NOT_HANDED_IN) for number in numbers}
        if faults := ", ".join(number for number in numbers if mark.verdicts[number].code == "checker-fault"):
            mark.note(N_("{numbers}: the check itself failed, so this needs marking by hand."), numbers=faults)
            mark.review += mark.notes[-1:]
        if not mark.score and set(present) & set(mark.lessons):
            started = any(verdict.code not in UNTRIED for verdict in mark.verdicts.values())
            mark.note(N_("No answer passes its check.") if started else N_("No exercise was started."))
