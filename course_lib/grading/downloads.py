"""The files in a folder or a zip, under readable names. A zip is read in place and never unpacked."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from ..language import tr
from ..student.submission import Unreadable

MARKER = ".course-grades"  # in a folder of our own results
MOST_ZIP_MB, _MOST_ENTRIES = 2000, 50_000
_LITTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "site-packages", "node_modules", "course_lib")
_NAME_IS_UTF8 = 0x800


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None  # None for a folder, which earns a row even if it is empty

    @property
    def is_zip(self) -> bool:
        return bool(self.open) and self.parts[-1].lower().endswith(".zip")


def pages_beside(table: Path) -> Path:
    """The folder for the report and the students' pages."""
    return table.with_name(f"{table.stem}-report")


def on_disk(path: Path, root: Path) -> Entry:
    parts = tuple(_readable(os.fsencode(part)) for part in path.relative_to(root).parts)
    return Entry(parts, None if os.path.isdir(path) else partial(io.FileIO, path))


def in_folder(root: Path) -> Iterator[Entry]:
    for place, folders, files in os.walk(root):
        here = Path(place)
        folders[:] = sorted(each for each in folders if not (_is_litter(each) or os.path.exists(here / each / MARKER)))
        kept = [name for name in sorted(files) if not (_is_litter(name) or _is_our_table(here / name))]
        yield from (on_disk(here / name, root) for name in folders + kept)


def in_zip(file: IO[bytes], megabytes: int) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError):
        raise Unreadable(lambda: tr("it is cut short or not a zip")) from None
    except UnicodeError:
        raise Unreadable(lambda: tr("its list of files is damaged")) from None
    members = archive.infolist()
    if len(members) > _MOST_ENTRIES or sum(member.file_size for member in members) > megabytes * 2**20:
        raise Unreadable(
            lambda: tr("it unpacks to more than {size} MB or {count} files", size=megabytes, count=_MOST_ENTRIES)
        )
    entries = []
    for member in members:
        name = _readable(member.filename.encode("utf-8" if member.flag_bits & _NAME_IS_UTF8 else "cp437", "ignore"))
        if not member.flag_bits & _NAME_IS_UTF8 and member.filename != member.orig_filename.replace(os.sep, "/"):
            name = member.filename  # newer Pythons have found it in the zip's extra field
        parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))
        if parts and not any(map(_is_litter, parts)):
            entries.append(Entry(parts, None if name[-1] in "/\\" else partial(archive.open, member)))
    return entries


def _readable(name: bytes) -> str:
    """Windows zips names in its DOS code page without saying which. Read in a wrong one, a word mixes alphabets."""
    try:
        return unicodedata.normalize("NFC", name.decode())
    except UnicodeError:
        return name.decode("cp850" if re.search(rb"[A-Za-z][\x80-\xff]|[\x80-\xff][a-z]", name) else "cp866")


def _is_litter(name: str) -> bool:
    return name in _LITTER or (name.startswith((".", "~$")) and not re.match(r"\.(?!_).*_assignsubmission_", name))


def _is_our_table(path: Path) -> bool:
    return path.suffix.lower() == ".csv" and os.path.exists(pages_beside(path) / MARKER)
