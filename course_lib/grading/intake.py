"""Who handed in what: from a folder or a zip to each student's code. A zip is read in place and never unpacked."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO

from ..errors import CourseError
from ..language import tr
from ..student.check_files import MOST_MODULE_BYTES
from ..student.submission import MOST_BYTES, Unreadable, Work, read_work

MARKER = ".course-grades"  # in a folder of our own results
_MOST_ZIP_MB, _MOST_INNER_ZIP_MB, _MOST_ENTRIES, _MOST_FILES = 2000, 200, 50_000, 200
_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(r"(?P<name>[^_]+)_(?P<late>(?i:late)_)?(?P<id>\d+)_(?:(?P<upload>\d{3,})_|(?=(text|link)\.html))")
_LITTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "site-packages", "node_modules", "course_lib")
_OURS = re.compile(r"(^|/)(lessons|solutions)/(en|ru|src)/")  # in a student's whole course folder


@dataclass
class Submission:
    name: str
    id: str = ""  # Moodle's or Canvas's
    works: dict[str, Work] = field(default_factory=dict)  # by file name
    modules: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # the names of files that could not be read


@dataclass(frozen=True)
class _Entry:
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None  # None for a folder, which earns a row even if it is empty


def read_class(source: Path, likely: Collection[str] = ()) -> list[Submission]:
    with ExitStack() as stack:
        try:
            entries = _entries(source, stack)
        except Unreadable as error:
            raise CourseError(tr("Can't read {source}: {error}.", source=source, error=error)) from None
        students = [_read(student, files, likely) for student, files in _by_student(entries)]
    if not students:
        raise CourseError(tr("There are no submissions in {source}.", source=source))
    return sorted(students, key=lambda student: (student.name.casefold(), student.id))


def read_student(folder: Path, likely: Collection[str] = ()) -> Submission:
    return _read(Submission(folder.name), list(_walk(folder)), likely)


def _entries(source: Path, stack: ExitStack) -> list[_Entry]:
    if source.is_dir():
        return list(_walk(source))
    if not source.exists():
        raise Unreadable(tr("there is no such folder or file"))
    if source.suffix.lower() != ".zip":
        return [_Entry((source.name,), partial(_open, source))]
    entries = _zipped(stack.enter_context(source.open("rb")), _MOST_ZIP_MB, "utf-8")
    tops = list({entry.parts[0] for entry in entries})
    if len(tops) == 1 and not _MOODLE.fullmatch(tops[0]) and any(len(entry.parts) > 1 for entry in entries):
        return [replace(entry, parts=entry.parts[1:]) for entry in entries if entry.parts[1:]]  # a zipped folder
    return entries


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _LITTER


def pages_beside(table: Path) -> Path:
    """The folder for the report and the students' pages."""
    return table.with_name(f"{table.stem}-report")


def _is_our_table(path: Path) -> bool:
    return path.suffix.lower() == ".csv" and os.path.exists(pages_beside(path) / MARKER)


def _walk(root: Path) -> Iterator[_Entry]:
    for place, folders, files in os.walk(root):
        here = Path(place)
        folders[:] = sorted(each for each in folders if not (_is_litter(each) or os.path.exists(here / each / MARKER)))
        parts = here.relative_to(root).parts
        yield from (_Entry((*parts, name), None) for name in folders)
        for name in sorted(name for name in files if not (_is_litter(name) or _is_our_table(here / name))):
            yield _Entry((*parts, name), partial(_open, here / name))


def _zipped(file: IO[bytes], megabytes: int, names: str | None = None) -> list[_Entry]:
    try:
        archive = zipfile.ZipFile(file, metadata_encoding=names)
    except (zipfile.BadZipFile, NotImplementedError):
        raise Unreadable(tr("it is cut short or not a zip")) from None
    except UnicodeError:
        raise Unreadable(tr("the names in it are not in UTF-8. Unpack it and grade the folder")) from None
    members = archive.infolist()
    if len(members) > _MOST_ENTRIES or sum(member.file_size for member in members) > megabytes * 2**20:
        raise Unreadable(
            tr(
                "it unpacks to more than {megabytes} MB or {most_entries} files",
                megabytes=megabytes,
                most_entries=_MOST_ENTRIES,
            )
        )
    entries = []
    for member in members:
        parts = tuple(part for part in re.split(r"[/\\]", member.filename) if part not in ("", ".", ".."))
        if parts and not any(map(_is_litter, parts)):
            entries.append(_Entry(parts, None if member.filename[-1] in "/\\" else partial(archive.open, member)))
    return entries


def _by_student(entries: list[_Entry]) -> list[tuple[Submission, list[_Entry]]]:
    """Each student's files, named from within that student's folder."""
    loose = [entry.parts[0] for entry in entries if entry.open and len(entry.parts) == 1]
    uploads = [found["upload"] for name in loose if (found := _CANVAS.match(name)) and found["upload"]]
    is_canvas = len(uploads) == len(set(uploads))  # Canvas numbers every upload. "hw_01_2026_anna" only looks so.
    students: dict[tuple[str, str], tuple[Submission, list[_Entry]]] = {}
    for entry in entries:
        top, *rest = entry.parts
        top = unicodedata.normalize("NFC", top)
        name, id, late = top, "", False
        if found := _MOODLE.fullmatch(top):
            name, id, rest = found["name"], found["id"], rest or [found["file"]]
        elif entry.open and not rest and is_canvas and (found := _CANVAS.match(top)):
            name, id, late, rest = found["name"], found["id"], bool(found["late"]), [top[found.end() :]]
        elif entry.open and not rest:
            name, rest = re.sub(r"(\.ipynb)?\.[^.]*$", "", top), [top]
        student, files = students.setdefault((name, id), (Submission(name, id), []))
        if late and not student.notes:
            student.notes.append(tr("Canvas marked it as late."))
        files.append(replace(entry, parts=tuple(rest)))
    return list(students.values())


def _read(student: Submission, entries: list[_Entry], likely: Collection[str]) -> Submission:
    notes: dict[str, str] = {}
    seen = 0

    def take(entry: _Entry, nested: bool) -> None:
        nonlocal seen
        name = "/".join(entry.parts)
        if not entry.open or _OURS.search(name) or (seen := seen + 1) > _MOST_FILES:
            return
        try:
            with entry.open() as file:
                raw = file.read(MOST_BYTES + 1)
            if name.lower().endswith(".zip") and not nested:
                if len(raw) > MOST_BYTES:
                    raise Unreadable(tr("it is larger than 50 MB"))
                for inner in _zipped(io.BytesIO(raw), _MOST_INNER_ZIP_MB):
                    take(replace(inner, parts=entry.parts + inner.parts), nested=True)
                return
            if re.fullmatch(r"\w+\.py", entry.parts[-1]) and len(raw) <= MOST_MODULE_BYTES:
                student.modules[entry.parts[-1]] = raw
            work = read_work(name, io.BytesIO(raw), likely)
            student.works[f"{name} ({seen})" if name in student.works else name] = work
        except Unreadable as error:
            notes[name] = f"{name}: {error}."
        except Exception as error:  # zipfile and its codecs raise a dozen kinds, and none may cost the class its marks
            notes[name] = tr("{name}: it can't be opened ({error}).", name=name, error=error)

    for entry in entries:
        take(entry, nested=False)
    student.unread += notes
    # Beside real work, a picture or a helper module is no mishap.
    student.notes += [notes[name] for name in notes if not student.works or name.lower().endswith((".ipynb", ".zip"))]
    if seen > _MOST_FILES:
        student.notes.append(tr("Only the first {most_files} files were read.", most_files=_MOST_FILES))
    if not seen:
        student.notes.append(tr("No files were handed in."))
    return student
