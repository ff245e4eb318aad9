"""MEMORY.md: what an agent reads at the start of every run, in a file that people edit too (lesson 08)."""

import os
import shutil
import sys
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from ..language import tr
from .index_lines import Entry, entries_in, key_of, sealed, visible

_MOST_LINES = 50  # of ours, since each is paid for on every request
_MOST_CHARS = 300


class Index:
    """A line of ours ends in its own checksum. Any other line was written or edited by hand, and is never touched."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._draft = self._path.with_name(f".{self._path.name}.tmp")
        if self._draft.exists():  # left by a crash, with facts that may be forgotten later
            self._draft.unlink()
        try:
            text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        except UnicodeDecodeError:
            raise ValueError(
                tr("Can't read {path}: it is not in UTF-8. Save it again in that encoding.", path=path)
            ) from None
        self._lines = text.splitlines(keepends=True)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self.entries = _named_apart(entries_in(self._lines))

    def text(self) -> str:
        return "\n".join(visible(self._lines).values())

    def put(self, name: str, text: str) -> None:
        places = self._places(name)
        if len(text) > _MOST_CHARS:
            raise ValueError(f"A pinned fact takes at most {_MOST_CHARS} characters. Shorten it, or keep it unpinned.")
        if not places and sum(entry.ours for entry in self.entries) >= _MOST_LINES:
            raise ValueError(f"The index is full, with {_MOST_LINES} pinned facts. Forget one, or don't pin this one.")
        lines = [line for i, line in enumerate(self._lines) if i not in places]
        if lines and not lines[-1].endswith(("\n", "\r")):
            lines[-1] += self._newline
        old = self._lines[min(places)] if places else ""
        indent = old.removesuffix(old.lstrip())
        line = sealed(" ".join(["-", f"{name}:", *text.split()]))
        lines.insert(min(places, default=len(lines)), indent + line + self._newline)
        self._save(lines)

    def delete(self, name: str) -> bool:
        if places := self._places(name):
            self._save([line for i, line in enumerate(self._lines) if i not in places])
        return bool(places)

    def _places(self, name: str) -> list[int]:
        entries = [entry for entry in self.entries if entry.name == name]
        if theirs := [entry.line for entry in entries if not entry.ours]:
            raise ValueError(
                f"Nothing was changed: {name} is written by hand in line {theirs[0] + 1} of {self._path.name}. "
                "Ask the user to edit that line."
            )
        return [entry.line for entry in entries]

    def _save(self, lines: list[str]) -> None:
        """The whole new file takes the old one's place in one step, so a crash leaves one or the other."""
        data, old = "".join(lines).encode(), self._path.stat() if self._path.exists() else None
        try:
            self._draft.touch(0o600 if old else 0o666, exist_ok=False)
            _write(self._draft, data)
            if old and old.st_nlink > 1:  # its other names must change too. The draft has shown that there is room
                self._draft.unlink()
                return _write(self._path, data)
            if old:
                if sys.platform != "win32":
                    with suppress(PermissionError):
                        os.chown(self._draft, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
                shutil.copystat(self._path, self._draft)  # with its access list
                os.utime(self._draft)
            self._draft.replace(self._path)
        finally:
            self._draft.unlink(missing_ok=True)


def _write(path: Path, data: bytes) -> None:
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _named_apart(entries: list[Entry]) -> list[Entry]:
    """A hand-written `- name: text` comes before our line of that name. Other namesakes get longer names."""
    entries = sorted(entries, key=lambda entry: 1 if entry.ours else 2 * (entry.nested or not entry.named))
    taken: set[str] = set()
    numbers = count(2)
    for entry in entries:
        if entry.name in taken and not entry.ours:
            longer = key_of(" ".join([*entry.parents[-1:], entry.name]).replace(":", ""))
            names = chain([longer], (f"{longer}-{number}" for number in numbers))
            entry.name, entry.named = next(name for name in names if name not in taken), False
        taken.add(entry.name)
    return entries
