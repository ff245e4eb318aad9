"""Putting the marks into a platform's sheet, ready to upload."""

import csv
import re
import unicodedata
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Literal

from ..language import tr
from .marks import Mark
from .sheets import Sheet, Student, number

SHEET = "gradebook"
_NO_MARK = re.compile(r"(?i)|-|needs (grading|marking)|in progress")


def fill(sheet: Sheet, marks: list[Mark], folder: Path, *, replace: bool) -> list[str]:
    """Write the filled sheet into the folder. Returns what the instructor must be told."""
    claims, strays = _matched(sheet, marks)
    filled, missing, kept, locked = 0, [], [], []
    for place, student in enumerate(sheet.students):
        name, old = f"{student.name} ({student.id})", student.row[sheet.column].strip()
        if sheet.platform == "Moodle" and number(old) is not None and sheet.decimal_mark == ".":
            student.row[sheet.column] = old.replace(",", ".")  # a Russian Excel's 7,5 would be imported as 7
        if place not in claims:
            missing.append(name)
            continue
        mark = claims[place]
        points = (student.maximum * mark.score / mark.max_score).quantize(Decimal("0.01"), ROUND_HALF_UP)
        if sheet.platform == "Blackboard" and mark.owner.id.lstrip("0") == student.id:  # Excel took the zeros
            student.row[student.row.index(student.id)] = mark.owner.id
        if student.locked:
            locked.append(name)
        elif replace or _NO_MARK.fullmatch(old):
            student.row[sheet.column] = str(points).replace(".", sheet.decimal_mark)
            filled += 1
        elif number(old) != points:
            kept.append(tr("{name} has {old}, and would get {new}", name=name, old=old, new=points))
    path = folder / (SHEET + (".xls" if sheet.delimiter == "\t" else ".csv"))  # as Blackboard names its text
    with path.open("w", encoding=sheet.encoding, newline="") as file:
        quoting: Literal[0, 1] = csv.QUOTE_ALL if sheet.platform == "Blackboard" else csv.QUOTE_MINIMAL
        csv.writer(file, delimiter=sheet.delimiter, quoting=quoting).writerows(sheet.rows)
    title = sheet.rows[0][sheet.column]
    unmatched = tr("Not entered, since they match no single student of the sheet, or have nothing to be marked on:")
    return [
        tr(
            "Marks written for {platform} under {title!r}: {count}.", platform=sheet.platform, title=title, count=filled
        ),
        *listed(tr("No submission, so left as they were:"), missing),
        *listed(unmatched, strays),
        *listed(tr("Existing marks were kept. To replace them, add --replace-marks:"), kept),
        *listed(tr("Locked, excused or not assigned, so left as they were:"), locked),
    ]


def listed(heading: str, names: list[str]) -> list[str]:
    return [heading, *(f"  {name}" for name in names)] if names else []


def _matched(sheet: Sheet, marks: list[Mark]) -> tuple[dict[int, Mark], list[str]]:
    """The mark for each place in the sheet, and the names of the rest. Neither side is ever guessed."""
    places: dict[tuple[str, ...], list[int]] = {}
    for place, student in enumerate(sheet.students):
        for key in _keys(student):
            places.setdefault(key, []).append(place)
    claims: dict[int, list[Mark]] = {}
    strays = []
    for mark in marks:
        owner = mark.owner
        if owner.platform == sheet.platform:
            found = places.get(("id", owner.id.casefold())) or places.get(("id", owner.id.lstrip("0")), [])
        else:
            found = places.get(_words(owner.name), [])
        if len(found) == 1 and mark.max_score:
            claims.setdefault(found[0], []).append(mark)
        else:
            strays.append(mark)
    strays += [mark for rivals in claims.values() if len(rivals) > 1 for mark in rivals]
    names = [f"{mark.title}: {mark.score}/{mark.max_score}" for mark in strays]
    return {place: rivals[0] for place, rivals in claims.items() if len(rivals) == 1}, names


def _keys(student: Student) -> set[tuple[str, ...]]:
    logins = [each for login in student.logins if login for each in (login, login.partition("@")[0])]
    return {("id", student.id.casefold()), *map(_words, [student.name, *logins])}


def _words(name: str) -> tuple[str, ...]:
    """Kim, Anna is anna_kim."""
    return ("name", *sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())))
