"""Who handed in what: from a folder or a zip to each student's code."""

import io
import posixpath
import re
import shutil
import tempfile
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..errors import CourseError
from ..language import tr
from ..student import catalog, first_answers
from ..student.submission import MOST_BYTES, MOST_MODULE_BYTES, Unreadable, Work, lesson_of, read_work
from .downloads import MOST_ZIP_MB, Entry, in_folder, in_zip, on_disk
from .owners import Owner, by_owner

_MOST_INNER_ZIP_MB, _MOST_FILES, _MOST_WRAPPERS = 200, 200, 5
_OURS = re.compile(r"(^|/)(lessons|solutions)/(en|ru|src)/")  # in a student's whole course folder

Note = Callable[[], str]  # it is said in the student's language, and again in the instructor's


@dataclass
class Submission:
    owner: Owner
    downloaded: list[str] = field(default_factory=list)  # what the platform called the files or their folder
    works: dict[str, Work] = field(default_factory=dict)  # by file name
    modules: dict[str, bytes] = field(default_factory=dict)  # by path
    notes: list[Note] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # the names of files that could not be read
    first_answers: dict[tuple[str, str], tuple[str, bool]] = field(default_factory=dict)

    def beside(self, name: str) -> dict[str, bytes]:
        """What a file may import: what is in its folder and, since uploads lose folders, any module by its name."""
        folder = name.removesuffix(posixpath.basename(name))
        flat = {re.sub(r"-\d+\.py$", ".py", posixpath.basename(path)): code for path, code in self.modules.items()}
        return flat | {path[len(folder) :]: code for path, code in self.modules.items() if path.startswith(folder)}


def read_class(source: Path, likely: Collection[str] = (), sheet: Path | None = None) -> list[Submission]:
    """The gradebook's `sheet` may lie among the submissions."""
    with ExitStack() as stack:
        try:
            if not source.exists():
                raise Unreadable(lambda: tr("there is no such folder or file"))
            entries = list(in_folder(source)) if source.is_dir() else [on_disk(source, source.parent)]
            entries = _unwrapped([each for each in entries if not sheet or each.parts != (sheet.name,)], stack)
        except Unreadable as error:
            raise CourseError(tr("Can't read {source}: {error}.", source=source, error=error)) from None
        students = [
            _read(Submission(owner, list(files.values())), list(files), likely)
            for owner, files in by_owner(entries).items()
        ]
    if not students:
        raise CourseError(tr("There are no submissions in {source}.", source=source))
    return sorted(_joined(students), key=lambda student: (student.owner.name.casefold(), student.owner.id))


def read_student(folder: Path, likely: Collection[str] = ()) -> Submission:
    return _read(Submission(Owner(folder.name)), list(in_folder(folder)), likely)


def _unwrapped(entries: list[Entry], stack: ExitStack) -> list[Entry]:
    """Open a zip that stands alone, a folder that does, and any zip or folder that holds a platform's download."""
    zipped = False
    for _ in range(_MOST_WRAPPERS):
        if _on_platform(entries):
            break
        tops: dict[str, list[Entry]] = {}
        for entry in entries:
            tops.setdefault(entry.parts[0], []).append(entry)
        opened = []
        for group in tops.values():
            inner = [replace(entry, parts=entry.parts[1:]) for entry in group if entry.parts[1:]]
            names = {entry.parts[0] for entry in inner}
            if not inner and group[0].is_zip and len(tops) == 1:
                group, zipped = _inside(group[0], stack), True
            elif not inner and group[0].is_zip:
                with suppress(Exception), ExitStack() as glance:  # a student's damaged zip is named in their own row
                    group = _inside(group[0], stack) if _on_platform(_inside(group[0], glance)) > 1 else group
            elif _on_platform(inner) > 1 or (
                len(tops) == 1 and "exercises" not in names and len(names) > (0 if zipped else 2)
            ):
                group = inner
            opened += group
        if opened == entries:
            break
        entries = opened
    return entries


def _on_platform(entries: list[Entry]) -> int:
    """How many students a platform's names show among these files."""
    return sum(bool(owner.platform) for owner in by_owner(entries))


def _inside(entry: Entry, stack: ExitStack) -> list[Entry]:
    assert entry.open
    file = stack.enter_context(entry.open())
    if not isinstance(file, io.FileIO):  # each step back in a zipped file would inflate it from its start
        shutil.copyfileobj(file, file := stack.enter_context(tempfile.TemporaryFile()))  # noqa: SIM115
    return in_zip(file, MOST_ZIP_MB)


def _joined(students: list[Submission]) -> list[Submission]:
    """anna_03.ipynb and anna_04.ipynb are one student's, if the numbers are those of the lessons in them."""
    names = {lesson["number"]: lesson["name"] for lesson in catalog.lessons()}
    groups: dict[Owner, list[tuple[str, Submission]]] = {}
    for student in students:
        owner, lessons = (
            student.owner,
            {lesson_of(number) for each in student.works.values() for number in each.numbers},
        )
        if (lesson := min(lessons) if len(lessons) == 1 else "") and not owner.id:
            bare = re.sub(rf"(?i)[\W_]*(lesson[\W_]*)?(?<!\d)({names[lesson]}|{lesson})(?!\d)", "", owner.name)
            owner = Owner(bare.strip(" _-.")) if re.search(r"[^\W\d_]", bare) and bare != owner.name else owner
        groups.setdefault(owner, []).append((lesson, student))
    joined = []
    for owner, group in groups.items():
        if len(dict(group)) < max(len(group), 2):
            joined += [student for _, student in group]
            continue
        joined.append(whole := Submission(owner))
        for _, student in group:
            whole.first_answers |= student.first_answers
            whole.works |= {f"{student.owner.name}/{name}": work for name, work in student.works.items()}
            whole.modules |= {f"{student.owner.name}/{name}": code for name, code in student.modules.items()}
            whole.notes += student.notes
    return joined


def _read(student: Submission, entries: list[Entry], likely: Collection[str]) -> Submission:
    causes: dict[str, Note] = {}
    seen, unpacked = 0, 0

    def take(entry: Entry, depth: int) -> None:
        nonlocal seen, unpacked
        name = "/".join(entry.parts)
        if not entry.open or _OURS.search(name) or (seen := seen + 1) > _MOST_FILES:
            return
        try:
            if depth and unpacked > _MOST_INNER_ZIP_MB * 2**20:
                raise Unreadable(lambda: tr("the zips unpack to more than {size} MB", size=_MOST_INNER_ZIP_MB))
            with entry.open() as file:
                raw = file.read(MOST_BYTES + 1)
            unpacked += len(raw) if depth else 0
            if entry.is_zip:
                if depth == _MOST_WRAPPERS:
                    raise Unreadable(lambda: tr("it is zipped too many times over"))
                if len(raw) > MOST_BYTES:
                    raise Unreadable(lambda: tr("it is larger than 50 MB"))
                for inner in in_zip(io.BytesIO(raw), _MOST_INNER_ZIP_MB):
                    take(replace(inner, parts=entry.parts + inner.parts), depth + 1)
                return
            if name.endswith(".py") and len(raw) <= MOST_MODULE_BYTES:
                student.modules[name] = raw
            student.first_answers |= first_answers.in_notebook(raw)  # a lesson has them too
            work = read_work(name, io.BytesIO(raw), likely)
            student.works[f"{name} ({seen})" if name in student.works else name] = work
        except Unreadable as error:
            causes[name] = error.cause
        except Exception as error:  # zipfile and its codecs raise a dozen kinds, and none may cost the class its marks
            said = str(error)
            causes[name] = lambda: tr("it can't be opened ({error})", error=said)

    for entry in entries:
        take(entry, 0)
    student.unread += causes
    if student.owner.late:
        student.notes.append(lambda: tr("Canvas marked it as late."))
    for name, cause in causes.items():
        if not student.works or name.lower().endswith((".ipynb", ".zip")):  # beside real work, a picture is no mishap
            student.notes.append(partial(lambda name, cause: f"{name}: {cause()}.", name, cause))
    if seen > _MOST_FILES:
        student.notes.append(lambda: tr("Only the first {most_files} files were read.", most_files=_MOST_FILES))
    if not seen:
        student.notes.append(lambda: tr("No files were handed in."))
    return student
