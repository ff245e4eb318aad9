"""MEMORY.md: what an agent reads at the start of every run, in a file that people edit too (lesson 08)."""

import os
import re
import zlib
from pathlib import Path

from ..language import tr

_MOST_LINES = 50  # of ours, since each is paid for on every request
_MOST_CHARS = 300
_ENTRY = re.compile(r"[-*+]\s+([^:]+):\**\s+(.+)")
_SEAL = re.compile(r" <!-- [0-9a-f]{8} -->(?!.* <!-- [0-9a-f]{8} -->)")  # the last in a line: the rest are its text


def key_of(name: str) -> str:
    """`Test command`, `test_command` and `**test-command**` are one name."""
    return "-".join(name.strip("*` ").casefold().replace("_", " ").split())


class Index:
    """A line of ours ends in its own checksum. Any other line was written or edited by hand, and is never touched."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        except UnicodeDecodeError:
            raise ValueError(
                tr("Can't read {path}: it is not in UTF-8. Save it again in that encoding.", path=path)
            ) from None
        self._lines = text.splitlines(keepends=True)
        self._newline = "\r\n" if "\r\n" in text else "\n"

    def text(self) -> str:
        return "\n".join(_SEAL.sub("", line).rstrip() for line in self._lines if line.strip())

    def entries(self) -> dict[str, str]:
        """The lines of the form `- name: text`. Under one name, a hand-written line beats ours."""
        return dict(entry for line in sorted(self._lines, key=_is_ours, reverse=True) if (entry := _entry(line)))

    def put(self, name: str, text: str) -> None:
        places = self._places(name)
        if len(text) > _MOST_CHARS:
            raise ValueError(f"A pinned fact takes at most {_MOST_CHARS} characters. Shorten it, or keep it unpinned.")
        if not places and sum(map(_is_ours, self._lines)) >= _MOST_LINES:
            raise ValueError(f"The index is full, with {_MOST_LINES} pinned facts. Forget one, or don't pin this one.")
        lines = [line for i, line in enumerate(self._lines) if i not in places]
        if lines and not lines[-1].endswith(("\n", "\r")):
            lines[-1] += self._newline
        line = _sealed(" ".join(["-", f"{name}:", *text.split()]))
        lines.insert(min(places, default=len(lines)), line + self._newline)
        self._save(lines)

    def delete(self, name: str) -> bool:
        if places := self._places(name):
            self._save([line for i, line in enumerate(self._lines) if i not in places])
        return bool(places)

    def _places(self, name: str) -> list[int]:
        places = [i for i, line in enumerate(self._lines) if (entry := _entry(line)) and entry[0] == name]
        if theirs := [i for i in places if not _is_ours(self._lines[i])]:
            raise ValueError(
                f"Nothing was changed: {name} is written by hand in line {theirs[0] + 1} of {self._path.name}. "
                "Ask the user to edit that line."
            )
        return places

    def _save(self, lines: list[str]) -> None:
        """The whole new file takes the old one's place in one step, so a crash leaves one or the other."""
        target = self._path.resolve()
        draft = target.with_name(f".{target.name}.tmp")
        with draft.open("wb") as file:
            file.write("".join(lines).encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)


def _entry(line: str) -> tuple[str, str] | None:
    found = _ENTRY.fullmatch(_SEAL.sub("", line).strip())
    return (key_of(found[1]), found[2]) if found else None


def _sealed(line: str) -> str:
    return f"{line} <!-- {zlib.crc32(line.encode()):08x} -->"


def _is_ours(line: str) -> bool:
    return line.strip() == _sealed(line.strip().rpartition(" <!-- ")[0])
