"""The student's own copy of the course."""

import json
from itertools import count
from pathlib import Path

from ..checks.folders import COURSE
from ..errors import CourseError
from ..language import current_language, languages, tr
from ..simulator.wire import Json
from . import files, passed, progress, updates


def fill(folder: Path, *, solutions: bool = False) -> list[str]:
    """Add the notebooks that the folder lacks, in the current language, and update the rest. Returns a report."""
    (folder / progress.MARKER).mkdir(parents=True, exist_ok=True)
    language, added, updated = current_language(), 0, 0
    notes: list[str] = []
    solutions = solutions or (folder / "solutions" / language).is_dir()
    try:
        passed.adopt(folder, language)
        for part in ("lessons", "exercises", *["solutions"] * solutions):
            for source in sorted((COURSE / part / language).glob("*.ipynb")):
                name = f"{part}/{language}/{source.name}"
                if (folder / name).exists():
                    updated += _update(folder, name, notes)
                else:
                    _save(folder / name, _fresh(name))
                    added += 1
    except OSError as error:
        text = tr("Can't write to {folder}: {cause}. No work is lost. Mend that, and start the course again.")
        notes.append(text.format(folder=folder, cause=error.strerror))
        if not (folder / "lessons" / language / "contents.ipynb").exists():
            raise CourseError(notes[-1]) from None
    text = tr("Your course is in {where}. Notebooks added: {added}, updated: {updated}.")
    return [text.format(where=folder.resolve(), added=added, updated=updated), *notes]


def _fresh(name: str) -> Json:
    notebook = files.read_notebook(COURSE / name)
    if notebook is None:
        raise CourseError(tr("{path} is damaged. Download the course again.", path=COURSE / name))
    notebook["metadata"][updates.GIVEN] = updates.digests(notebook)
    if name.startswith("lessons/") and Path(name).name[0].isdecimal():
        for cell in notebook["cells"]:  # a lesson asks for predictions, so its copy must not show the answers
            if cell["cell_type"] == "code":
                cell |= {"outputs": [], "execution_count": None}
    return notebook


def _update(folder: Path, name: str, notes: list[str]) -> bool:
    path, new = folder / name, _fresh(name)
    if (theirs := files.read_notebook(path)) is None:
        notes.append(tr("{name} can't be read as a notebook. To get a fresh copy, rename it.", name=name))
        return False
    given = updates.given_in(theirs, name)
    if given == updates.digests(new):
        return False
    notebook, changed = updates.merged(theirs, given, new)
    if changed:
        content = path.read_bytes()
        names = (path.with_name(f"{path.stem}.old{number if number > 1 else ''}.ipynb") for number in count(1))
        old = next(each for each in names if not each.exists() or each.read_bytes() == content)
        files.write(old, content)
        notes.append(tr("{name} is updated, with your work in it. The old file is {old}.", name=name, old=old.name))
    _save(path, notebook)
    return True


def _save(path: Path, notebook: Json) -> None:
    files.write(path, json.dumps(notebook, ensure_ascii=False, indent=1).encode(errors="backslashreplace"))


def language_of(folder: Path | None) -> str:
    """The language that a folder was started in: English if it has both or neither."""
    return next((each for each in languages() if folder and (folder / "lessons" / each).is_dir()), "en")
