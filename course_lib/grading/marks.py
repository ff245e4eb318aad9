"""From submissions to marks: a point for each exercise that passes, out of the lessons that were set."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from ..checks.verdict import Verdict
from ..errors import CourseError
from ..language import current_language, tr
from ..student import catalog, check_files
from ..student.submission import lesson_of
from ..student.worker import Job
from .intake import Submission

NOT_HANDED_IN = Verdict("not-handed-in")
UNTRIED = (NOT_HANDED_IN.code, "not-started", "missing")


@dataclass
class Mark:
    name: str
    id: str
    files: list[str]
    language: str  # the student's own
    notes: list[str]
    unread: list[str]
    quiz: dict[str, dict[int, str]] = field(default_factory=dict)
    lessons: list[str] = field(default_factory=list)  # what the score is out of
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # once settled, one for each exercise of those lessons

    @property
    def score(self) -> int:
        return sum(verdict.passed for verdict in self.verdicts.values())

    @property
    def max_score(self) -> int:
        return len(self.verdicts)


def lessons_named(text: str) -> list[str]:
    """The lessons' numbers for a text such as "1,3-5"."""
    known, chosen = [lesson["number"] for lesson in catalog.lessons()], set()
    for part in text.replace(",", " ").split() or [text]:
        ends = [end.partition("_")[0].zfill(2) if end else "" for end in part.replace("–", "-").split("-", 1)]
        if not set(ends) <= set(known) or ends[0] > ends[-1]:
            raise CourseError(
                tr(
                    "{part!r} is no lesson. Give numbers from {known} to {known2}, as in 01 or 01,03-05.",
                    part=part,
                    known=known[0],
                    known2=known[-1],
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
    tick: Callable[[], object] = lambda: None,
) -> list[Mark]:
    """A mark for each student, in their order. `tick` is called as each is finished."""
    marks, jobs, owners = [], [], []
    for place, student in enumerate(students):
        spoken = [work.language for work in student.works.values() if work.language]
        language = [*spoken, current_language()][0]
        mark = Mark(student.name, student.id, list(student.works), language, [*student.notes], student.unread)
        marks.append(mark)
        for name, work in student.works.items():
            for lesson, answers in work.quiz.items():
                mark.quiz.setdefault(lesson, {}).update(answers)
            if numbers := [number for number in work.numbers if not lessons or lesson_of(number) in lessons]:
                jobs.append(Job(work.cells, numbers, work.language or mark.language, student.modules, file_seconds))
                owners.append((place, name))
    left, results = Counter(place for place, _ in owners), {}
    for _ in range(len(students) - len(left)):
        tick()
    for index, checked in check_files.run(jobs, at_once):
        results[index] = checked
        left[owners[index][0]] -= 1
        if not left[owners[index][0]]:
            tick()
    for index, (place, name) in enumerate(owners):  # in a fixed order, whichever finished first
        _add(marks[place], name, results[index])
    _settle(marks, students, sorted(lessons))
    return marks


def _add(mark: Mark, name: str, checked: check_files.Checked) -> None:
    for number, verdict in checked.verdicts.items():
        mark.verdicts[number] = check_files.best([mark.verdicts.get(number, verdict), verdict])
    for line in dict.fromkeys(checked.stopped):
        mark.notes.append(tr("{name}: `{line}` was stopped and skipped.", name=name, line=line))


def _held(mark: Mark) -> list[str]:
    """The lessons that a student has started, or else those that they handed in untouched."""
    started = [number for number, verdict in mark.verdicts.items() if verdict.code not in UNTRIED]
    return sorted(set(map(lesson_of, started or mark.verdicts)))


def _settle(marks: list[Mark], students: list[Submission], assigned: list[str]) -> None:
    held = [_held(mark) for mark in marks]
    readable = [tuple(each) for each in held if each]
    counts = Counter(lesson for each in readable for lesson in each)
    usual = assigned or sorted(lesson for lesson in counts if counts[lesson] > len(readable) / 2)
    commonest = list(Counter(readable).most_common(1)[0][0]) if readable else []
    for mark, student, own in zip(marks, students, held, strict=True):
        present = Counter(lesson for work in student.works.values() for lesson in set(map(lesson_of, work.numbers)))
        apart = not assigned and own and not set(own) & set(usual)
        mark.lessons = own if apart else usual or commonest
        if apart and usual:
            mark.notes.append(
                tr(
                    "Marked out of lesson {own}, though most of the class handed in {usual}.",
                    own=", ".join(own),
                    usual=", ".join(usual),
                )
            )
        if absent := ", ".join(lesson for lesson in mark.lessons if present and lesson not in present):
            mark.notes.append(tr("Nothing for lesson {absent}.", absent=absent))
        if extra := ", ".join(sorted(set(present if assigned else own) - set(mark.lessons))):
            mark.notes.append(tr("Not counted: lesson {extra}.", extra=extra))
        if twice := ", ".join(lesson for lesson in mark.lessons if present[lesson] > 1):
            mark.notes.append(
                tr("Several files for lesson {twice}: the best answer to each exercise counts.", twice=twice)
            )
        numbers = [number for number in catalog.exercises() if lesson_of(number) in mark.lessons]
        mark.verdicts = {number: mark.verdicts.get(number, NOT_HANDED_IN) for number in numbers}
