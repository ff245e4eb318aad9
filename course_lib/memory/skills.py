"""Instructions in files: an index in the system prompt, and a body only when the model asks for it (lesson 09)."""

import posixpath
import warnings
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from ..agent import Layer, tool
from ..language import tr
from .skill_folder import MOST_BYTES, Skill, is_shown, read_skill

_DEPTH = 4  # of folders in which skills are looked for
_MOST_LISTED = 100  # files of a skill
_PAGE = 40_000  # characters of a file in one result


class Skills(Layer):
    """A folder of NAME/SKILL.md files. It is read at each use, so an edit needs no restart."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self._folder = Path(folder).expanduser().absolute()
        self._reported: list[str] = []
        self._skills()  # a broken file is reported now, and not in the middle of a run

    def prompt(self) -> str:
        index = [f"- {name}: {skill.description}" for name, skill in self._skills().items()]
        return "\n".join(["Skills. When one fits the task, read it with load_skill first, and follow it.", *index])

    def tools(self) -> list[Callable[..., Any]]:
        bundled = any(skill.files() for skill in self._skills().values())
        offered: list[Callable[..., str]] = [self.load_skill, self.read_skill_file] if bundled else [self.load_skill]
        return [tool(each, whole=True) for each in offered]

    def problems(self) -> list[str]:
        """For each skill that is left out, its file and the cause."""
        return self._read()[1]

    def load_skill(self, name: str) -> str:
        """Return the instructions of one skill. Takes its name from the list of skills in the system prompt."""
        skill = self._find(name)
        if files := list(skill.files()):
            return f"{skill.body}\n\nFiles of this skill, for read_skill_file: {_listed(files)}"
        return skill.body

    def read_skill_file(self, name: str, path: str, start: int = 0) -> str:
        """Return a text file that comes with a skill, when the skill's instructions send you to it.

        Args:
            name: The skill's name.
            path: The file, relative to the skill's folder, such as reference.md.
            start: How many characters to skip, to go on with a long file.
        """
        files = self._find(name).files()
        wanted = posixpath.normpath(path.replace("\\", "/"))  # only ever a key, never opened
        spellings = [wanted, wanted.partition("#")[0], *(each for each in files if each.lower() == wanted.lower())]
        if not (file := next((files[each] for each in spellings if each in files), None)):
            near = [each for each in files if each.startswith(f"{wanted}/")] or list(files)
            raise ValueError(f"The skill {name} has no file {path[:200]!r}. Files: {_listed(near) or 'none'}.")
        if file.stat().st_size > MOST_BYTES:
            raise ValueError(f"{path} is over 1 MB, which is too large to read.")
        try:
            text = file.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise ValueError(f"{path} is not text in UTF-8, so it can't be read.") from None
        if not 0 <= start <= len(text):
            raise ValueError(f"start must be from 0 to {len(text)}.")
        end = start + _PAGE
        more = f"\n[{len(text) - end} characters are left. Go on with start={end}.]" if end < len(text) else ""
        return text[start:end] + more

    def _find(self, name: str) -> Skill:
        skills = self._skills()
        if name not in skills:  # the model's word is only ever a key, never a path
            raise ValueError(f"There is no skill {name[:80]!r}. Skills: {', '.join(skills)}.")
        return skills[name]

    def _skills(self) -> dict[str, Skill]:
        skills, problems = self._read()
        if not skills:
            empty = tr("{path}: no skills here. Each is a folder, as in NAME/SKILL.md.", path=self._folder.as_posix())
            raise ValueError("\n".join(problems) or empty)
        for problem in problems:
            if problem not in self._reported:
                warnings.warn(tr("A skill is left out. {problem}", problem=problem), stacklevel=3)
        self._reported = problems
        return skills

    def _read(self) -> tuple[dict[str, Skill], list[str]]:
        read, problems = [], []
        for folder in _candidates(self._folder):
            try:
                read.append(read_skill(folder))
            except ValueError as error:
                problems.append(str(error))
        skills: dict[str, Skill] = {}
        for skill in sorted(read, key=lambda skill: (skill.name, skill.name != skill.folder.name)):
            if (first := skills.setdefault(skill.name, skill)) is not skill:
                cause = tr("the name {name!r} is taken by the skill in {folder}.", name=skill.name, folder=first.folder)
                problems.append(f"{skill.folder.as_posix()}/SKILL.md: {cause}")
        return skills, problems


def _candidates(root: Path) -> list[Path]:
    """The folders that should be skills. Collections group them, and one skill may be given by itself."""
    found = {folder: _skill_folders(folder, _DEPTH - 1) for folder in _subfolders(root)}
    if not any(found.values()) and (root / "SKILL.md").exists():
        return [root]
    return [each for folder, inside in found.items() for each in inside or [folder]]


def _skill_folders(folder: Path, depth: int) -> list[Path]:
    try:
        if any(each.name.lower().startswith("skill.md") for each in folder.iterdir()):  # a misnamed one is reported
            return [folder]
        return [each for inner in _subfolders(folder) for each in _skill_folders(inner, depth - 1)] if depth else []
    except OSError:
        return [folder]


def _subfolders(folder: Path) -> list[Path]:
    return sorted(each for each in folder.iterdir() if each.is_dir() and is_shown(each.name) and each.name[0] != "_")


def _listed(files: list[str]) -> str:
    more = [f"and {len(files) - _MOST_LISTED} more"] if len(files) > _MOST_LISTED else []
    return ", ".join(files[:_MOST_LISTED] + more)
