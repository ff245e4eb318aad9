"""The file under a conversation: a header, then a line of JSON a record. A crash can spoil only the last line."""

import json
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..language import tr

_FORMAT, _VERSION = "course-conversation", 2
_HEADER, _HEADER_1 = (json.dumps({"format": _FORMAT, "version": each}).encode() + b"\n" for each in (_VERSION, 1))
_MARK = 64  # bytes at the end of a line, enough to hold its checksum


class Changed(Exception):
    """Another writer has been at the file."""


class LogFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._end = 0  # of the last whole line
        self._mark = b""  # what stands just before that end
        self._unfinished = b""  # what may stand after it and be dropped
        self._opening = _HEADER  # what must be written before the next record
        self._check = 0

    def read(self) -> list[Any]:
        """The records, without one whose write never finished. Any other flaw is a ValueError that names it."""
        if not self._path.exists():
            return []
        with _locked(self._path, "rb") as file:
            data = file.read()
        torn = _HEADER.startswith(data) or _HEADER_1.startswith(data)  # the very first write was cut short
        records = [] if torn else self._parse(data)
        self._mark, self._unfinished = data[: self._end][-_MARK:], data[self._end :]
        return records

    def append(self, record: dict[str, Any]) -> None:
        """Add a record, and wait until it is on the disk."""
        check = checksum(record, self._check)
        line = json.dumps(record | {"check": check}, ensure_ascii=False) + "\n"
        data = self._opening + line.encode(errors="backslashreplace")  # which is JSON's escape for a lone surrogate
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with _locked(self._path, "a+b") as file:
            file.seek(self._end - len(self._mark))
            mark, rest = file.read(len(self._mark)), file.read()
            if mark != self._mark or not self._unfinished.startswith(rest):
                raise Changed
            if rest:
                file.truncate(self._end)
            self._unfinished = data  # after Ctrl-C or a full disk, the next append knows these bytes for its own
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        self._end, self._mark, self._check = self._end + len(data), data[-_MARK:], check
        self._opening = self._unfinished = b""

    def _parse(self, data: bytes) -> list[Any]:
        if data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise ValueError(tr("it is saved as UTF-16, and must be UTF-8"))
        records, offset, version = [], 0, 0
        for number, line in enumerate(data.splitlines(keepends=True), 1):
            offset, ended = offset + len(line), line.endswith((b"\n", b"\r"))
            if not line.decode("utf-8-sig", "replace").strip():
                continue
            try:
                record = json.loads(line.decode("utf-8-sig"))
            except ValueError as error:
                if version and not ended:
                    break
                kind = "UTF-8" if isinstance(error, UnicodeError) else "JSON"
                cause = tr(
                    "line {line} is not {kind}, so it is damaged or is not a conversation", line=number, kind=kind
                )
                raise ValueError(cause) from None
            if not version or (isinstance(record, dict) and "format" in record):
                version = _version_in(record)  # an older file goes on under a second header
            elif isinstance(record, dict) and record.pop("check", None) == (check := checksum(record, self._check)):
                records.append(record)
                self._check = check
            else:
                raise ValueError(
                    tr("it is damaged: line {line} was changed, or a line before it is missing", line=number)
                )
            self._end = offset
            self._opening = (b"" if ended else b"\n") + (_HEADER if version < _VERSION else b"")
        return records


def checksum(value: Any, previous: int = 0) -> int:
    return zlib.crc32(json.dumps(value, sort_keys=True).encode(), previous)


@contextmanager
def _locked(path: Path, mode: str) -> Iterator[IO[bytes]]:
    """The open file, while other threads and processes wait. Closing it, or dying, releases the lock."""
    with path.open(mode) as file:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)
            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_SH if mode == "rb" else fcntl.LOCK_EX)
        yield file


def _version_in(header: Any) -> int:
    if not isinstance(header, dict) or header.get("format") != _FORMAT:
        raise ValueError(tr("it is not a saved conversation"))
    if not isinstance(version := header.get("version"), int) or version < 1:
        raise ValueError(tr("it is damaged: its header gives no version"))
    if version > _VERSION:
        raise ValueError(tr("its format is version {version}, newer than this library. Update it", version=version))
    return version
