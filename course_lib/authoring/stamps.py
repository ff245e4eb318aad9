"""What a notebook's outputs depend on, as a digest, so that `course build` can pass over what has not changed."""

import hashlib
import json
import re
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any

from ..checks.folders import check_files, exercise_folders, stages_of
from ..simulator.wire import Json
from .exercises import PARTS

_LIBRARY = Path(__file__).parent.parent
_CELL_ENTRY = re.compile(rf'^msgctxt "(?:{"|".join(PARTS)}|title|next)"\n(?:.+\n)*\n?', re.M)


class Stamps:
    """Kept in .build_cache, which is not committed. With no stamp a notebook is simply built."""

    def __init__(self, root: Path, catalog: dict[str, list[Json]]) -> None:
        self._root, self._catalog = root, catalog
        self._exercises = root / "solutions" / "src"
        self._numbers = set(exercise_folders(self._exercises))
        files = [path for path in _LIBRARY.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
        files = [path for path in files if path.name != "catalog.json"]
        installed = sorted(f"{each.name} {each.version}" for each in metadata.distributions())
        self._library = _digest(sys.version, installed, _contents(files))

    def inputs(self, path: Path, notebook: Any) -> str:
        """The notebook's cells, the whole library, its part of the catalogue, and the checks that it calls."""
        code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        numbers = self._numbers & set(re.findall(r"""\bcheck\(["'](.+?)["']""", code))
        folders = [folder for number in numbers for folder in stages_of(number, self._exercises).values()]
        lessons = [lesson for each in self._catalog.values() for lesson in each]
        own = [lesson for lesson in lessons if lesson["name"] == path.stem]
        return _digest(notebook, self._library, own or lessons, _contents(self._check_files(folders)))

    def _check_files(self, folders: list[Path]) -> set[Path]:
        """With what their lessons share, and all of any other lesson that they import from."""
        seen: set[Path] = set()
        while folders:
            if (folder := folders.pop()) in seen or not folder.is_relative_to(self._exercises):
                continue
            seen.add(folder)
            folders.append(folder.parent)
            for source in (path for path in check_files(folder) if path.suffix == ".py"):
                for dots, name in re.findall(r"from (\.+)([\w.]*) import", source.read_text(encoding="utf-8")):
                    place = source.parents[len(dots) - 1].joinpath(*name.split("."))
                    folders += [place, *place.glob("*/")] if place.is_dir() else [place.parent]
        return {path for folder in seen if folder.is_dir() for path in check_files(folder)}

    def is_fresh(self, path: Path, inputs: str) -> bool:
        stamp = self._stamp(path)
        return stamp.exists() and (self._root / path).exists() and stamp.read_bytes() == self._seal(path, inputs)

    def note(self, path: Path, inputs: str) -> None:
        self._stamp(path).parent.mkdir(parents=True, exist_ok=True)
        self._stamp(path).write_bytes(self._seal(path, inputs))

    def _stamp(self, path: Path) -> Path:
        return self._root / ".build_cache" / path.with_suffix(".stamp")

    def _seal(self, path: Path, inputs: str) -> bytes:
        """Covers the built file too, which an editor or a merge may have changed since."""
        return _digest(inputs, _contents([self._root / path])).encode()


def _contents(paths: Iterable[Path]) -> list[str]:
    """A catalogue counts without its cells' entries: they are in the notebook that they belong to."""
    found = []
    for path in sorted(paths):
        content = path.read_bytes()
        if path.suffix == ".po":
            content = _CELL_ENTRY.sub("", content.decode()).encode()
        found.append(f"{path.as_posix()} {hashlib.sha256(content).hexdigest()}")
    return found


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
