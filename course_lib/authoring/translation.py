"""A source in one language, through the gettext catalogue beside it. A cell's id is the messages' context."""

import re
from dataclasses import replace
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import read_po, write_po

from ..checks.folders import SOURCES
from ..errors import CourseError
from .source import Cell, pieces, read_source

_MEDIA = ("notebook", "site", "stepik")
_WORDINGS = re.compile(r"\{\{([^{}]*\|\|[^{}]*)\}\}")


def catalogue_path(source: Path, language: str) -> Path:
    """An exercise's folder has one catalogue, for its cells and for its check."""
    return source.with_name(f"{language}.po") if source.name in SOURCES else source.with_suffix(f".{language}.po")


def _entries(source: Path, cells: list[Cell], language: str) -> tuple[list[Message], list[Message]]:
    """The catalogue's entries for the cells, and those for the checks beside them."""
    entries, ids = [each for each in read_catalogue(catalogue_path(source, language)) if each.id], {c.id for c in cells}
    if source.name not in SOURCES:
        return entries, []
    return [each for each in entries if each.context in ids], [each for each in entries if each.context not in ids]


def read_catalogue(path: Path) -> Catalog:
    if not path.exists():
        return Catalog()
    with path.open(encoding="utf-8-sig") as file:
        return read_po(file)


def translated(source: Path, language: str, medium: str = "notebook") -> list[Cell]:
    """Fails on a translation that is missing, was made for other English text, or changes the code."""
    cells, path = read_source(source), catalogue_path(source, language)
    entries, _ = _entries(source, cells, language)
    known = {(each.context, each.id): str(each.string) for each in entries if not each.fuzzy}
    parts = {cell.id: pieces(cell) for cell in cells}
    wanted = {(id, piece.text) for id in parts for piece in parts[id]}
    if language == "en":
        known = {key: key[1] for key in wanted}
    if wrong := sorted(
        {str(key[0]) for key in wanted if not known.get(key)} | {str(k[0]) for k in known.keys() - wanted}
    ):
        raise CourseError(
            f"{path}: missing or stale translation in {', '.join(wrong)}. See docs/contributors/authoring.md."
        )
    result = []
    for cell in cells:
        text = cell.text
        for piece in reversed(parts[cell.id]):
            new = known[cell.id, piece.text]
            if piece.before.startswith("f") and _fields(new) != _fields(piece.text):
                raise CourseError(f"{path}: in {cell.id}, the translation changes the fields of {piece.text!r}.")
            text = text[: piece.start] + piece.before + new + piece.after + text[piece.end :]
        if cell.options.get("only", medium) == medium:
            result.append(replace(cell, text=_worded(text, medium) if cell.kind == "markdown" else text))
    return result


def _worded(text: str, medium: str) -> str:
    """Of each `{{in a notebook||on the site||on Stepik}}`, the medium's own part, or else the last."""
    return _WORDINGS.sub(lambda found: found[1].split("||")[: _MEDIA.index(medium) + 1][-1], text).strip("\n")


def _fields(text: str) -> list[str]:
    return sorted(re.findall(r"\{.*?\}", text))


def update_catalogue(source: Path, language: str) -> None:
    """Add new messages to the catalogue, and mark as fuzzy those whose English has changed."""
    cells, new = read_source(source), Catalog(locale="en", fuzzy=False)
    old, others = _entries(source, cells, language)
    messages = dict.fromkeys((cell.id, piece.text) for cell in cells for piece in pieces(cell))
    spare = [each for each in old if (each.context, each.id) not in messages]
    for context, text in messages:
        same = next((each for each in old if (each.context, each.id) == (context, text)), None)
        near = same or next((each for each in spare if each.context == context), None)
        fuzzy = near is not None and (near is not same or near.fuzzy)
        new.add(text, near.string if near else "", context=context, flags=["fuzzy"] * fuzzy)
    for each in others:
        new[each.id] = each
    write_catalogue(catalogue_path(source, language), new)


def sources_in(root: Path) -> list[Path]:
    """Every file of cells in a checkout."""
    exercises = [path for path in root.glob("solutions/src/**/*.py") if path.name in SOURCES]
    return sorted([*root.glob("lessons/src/*.py"), *exercises])


def write_catalogue(path: Path, catalogue: Catalog) -> None:
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes every percent sign and brace for a format
    with path.open("wb") as file:
        write_po(file, catalogue, width=120, omit_header=True)
