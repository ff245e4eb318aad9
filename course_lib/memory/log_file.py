"""The file under a conversation: a header, then a line of JSON a record. A crash can spoil only the last line."""

import json
import os
import zlib
from pathlib import Path
from typing import Any

_FORMAT, _VERSION = "course-conversation", 1
_HEADER = json.dumps({"format": _FORMAT, "version": _VERSION}).encode() + b"\n"


class LogFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._size = 0
        self._end = 0  # of the last whole line
        self._opening = _HEADER  # what must be written before the next record
        self._check = 0

    def read(self) -> list[Any]:
        """The records, without one whose write never finished. Any other flaw is a ValueError that names it."""
        data = self._path.read_bytes() if self._path.exists() else b""
        self._size = len(data)
        if _HEADER.startswith(data):  # nothing was saved, or the very first write was cut short
            return []
        if data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise ValueError("it is saved as UTF-16, and must be UTF-8")
        records, offset = [], 0
        for number, line in enumerate(data.splitlines(keepends=True), 1):
            offset, ended = offset + len(line), line.endswith((b"\n", b"\r"))
            if not line.decode("utf-8-sig", "replace").strip():
                continue
            try:
                record = json.loads(line.decode("utf-8-sig"))
            except ValueError as error:
                if self._end and not ended:
                    break
                kind = "UTF-8" if isinstance(error, UnicodeError) else "JSON"
                raise ValueError(f"line {number} is not {kind}, so it is damaged or is not a conversation") from None
            if not self._end:
                _check_header(record)
            elif isinstance(record, dict) and record.pop("check", None) == (check := checksum(record, self._check)):
                records.append(record)
                self._check = check
            else:
                raise ValueError(f"it is damaged: line {number} was changed, or a line before it is missing")
            self._end, self._opening = offset, b"" if ended else b"\n"
        return records

    def append(self, record: dict[str, Any]) -> None:
        """Add a record, and wait until it is on the disk."""
        check = checksum(record, self._check)
        line = json.dumps(record | {"check": check}, ensure_ascii=False) + "\n"
        data = self._opening + line.encode(errors="backslashreplace")  # which is JSON's escape for a lone surrogate
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("ab") as file:
            if file.tell() != self._size:
                raise OSError("it has changed since it was opened. Open it again, or give each writer a fork")
            if self._size > self._end:
                file.truncate(self._end)
            try:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            finally:  # after Ctrl-C or a full disk, the next append drops these bytes and takes them for no one else's
                self._size = os.fstat(file.fileno()).st_size
        self._size = self._end = self._end + len(data)
        self._opening, self._check = b"", check


def checksum(value: Any, previous: int = 0) -> int:
    return zlib.crc32(json.dumps(value, sort_keys=True).encode(), previous)


def _check_header(header: Any) -> None:
    if not isinstance(header, dict) or header.get("format") != _FORMAT:
        raise ValueError("it is not a saved conversation")
    if not isinstance(version := header.get("version"), int) or version < 1:
        raise ValueError("it is damaged: its header gives no version")
    if version > _VERSION:
        raise ValueError(f"its format is version {version}, newer than this library's {_VERSION}. Update the library")
