"""Reading the gradebook that Moodle, Canvas or Blackboard gave, fresh or saved by Excel."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path

import charset_normalizer

from ..errors import CourseError
from ..language import languages, speaking, tr

_MOST_BYTES = 20 * 2**20
_BLACKBOARD_COLUMN = re.compile(r".*\[[^]:]+: *(\d[\d.,]*)(?! *(Percentage|Letter|Text|Complete))( [^]]*)?\] *\|\d+")


@dataclass
class Student:
    row: list[str]  # the sheet's own, to be filled in
    id: str
    name: str
    logins: list[str]
    maximum: Decimal
    locked: bool = False


@dataclass
class Sheet:
    platform: str
    rows: list[list[str]]
    column: int
    students: list[Student]
    decimal_mark: str
    delimiter: str
    encoding: str


def read_sheet(path: Path, column: str | None = None) -> Sheet:
    """`column` is a part of a header, for a sheet of several assignments."""
    with path.open("rb") as file:
        raw = file.read(_MOST_BYTES + 1)
    if len(raw) > _MOST_BYTES or raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(tr("{path} is a workbook, or is over 20 MB. Save the sheet as CSV UTF-8.", path=path))
    text = str(charset_normalizer.from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1251", "cp1252"]).best() or "")
    # An Excel that expects semicolons takes a line with commas for one cell, and saves it so.
    for each in (text, "\n".join(";".join(row).rstrip(";") for row in _rows(text, ";"))):
        for delimiter in ",;\t":
            rows = _rows(each, delimiter)
            for start in range(min(len(rows), 10)):
                reader = _reader_for([cell.strip().casefold() for cell in rows[start]])
                if reader and not any(len(row) == 1 and delimiter in row[0] for row in rows[start:]):
                    return reader(_squared(rows[start:]), column, delimiter)
    raise CourseError(
        tr(
            "{path} is not Moodle's grading worksheet, Canvas's gradebook export or Blackboard's Grade Center "
            "download, in English or Russian. Keep the headers as they came.",
            path=path,
        )
    )


def number(text: str) -> Decimal | None:
    """The platforms write at most two decimals, so 1,000.00 and 1 000,00 are both a thousand."""
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[\s,.]\d{3})+(?=[.,])|\d{1,3}(?:\s\d{3})+)(?:[.,](\d+))?", text.strip())
    return Decimal(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0")) if found else None


def _rows(text: str, delimiter: str) -> list[list[str]]:
    csv.field_size_limit(_MOST_BYTES)  # Moodle's worksheet holds the students' online text
    return [row for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) if "".join(row).strip()]


def _squared(rows: list[list[str]]) -> list[list[str]]:
    """Excel adds empty columns, and drops empty cells at the end of a row."""
    kept = [place for place, title in enumerate(rows[0]) if title.strip()]
    for row in rows:
        if "".join(row[len(rows[0]) :]).strip():
            raise CourseError(tr("This row of the sheet has more cells than its header: {row}", row=", ".join(row)))
    square = [[row[place] if place < len(row) else "" for place in kept] for row in rows]
    return [[title.strip() for title in square[0]], *square[1:]]


def _words() -> dict[str, str]:
    """What Moodle and Blackboard write, in the current language."""
    return {
        "id": tr("Identifier", "Moodle"),
        "name": tr("Full name", "Moodle"),
        "email": tr("Email address", "Moodle"),
        "grade": tr("Grade", "Moodle"),
        "maximum": tr("Maximum grade", "Moodle"),
        "open": tr("Grade can be changed", "Moodle"),
        "no": tr("No", "Moodle"),
        "modified": tr("Last modified (grade)", "Moodle"),
        "point": tr(".", "Moodle's decimal mark"),
        "last": tr("Last Name", "Blackboard"),
        "first": tr("First Name", "Blackboard"),
        "username": tr("Username", "Blackboard"),
    }


def _reader_for(header: list[str]) -> Callable[[list[list[str]], str | None, str], Sheet] | None:
    if "id" in header and {"student", "lastname"} & set(header):
        return _canvas
    for language in languages():
        with speaking(language):
            words = {key: word.casefold() for key, word in _words().items()}
        if {words["id"], words["grade"], words["modified"]} <= set(header):
            return partial(_moodle, words)
        if words["username"] in header and any(re.search(r"\|\d+$", title) for title in header):
            return partial(_blackboard, words)
    return None


def _cells(rows: list[list[str]], row: list[str], *titles: str) -> list[str]:
    """A row's cells under those of these headers that the sheet has."""
    return [cell.strip() for title, cell in zip(rows[0], row, strict=True) if title.casefold() in titles]


def _moodle(words: dict[str, str], rows: list[list[str]], wanted: str | None, delimiter: str) -> Sheet:
    column, students = [title.casefold() for title in rows[0]].index(words["grade"]), []
    for row in rows[1:]:
        id, name, maximum, can_change = (
            " ".join(_cells(rows, row, words[key])) for key in ("id", "name", "maximum", "open")
        )
        if not (found := re.search(r"\d+$", id)):
            continue
        if not (most := number(maximum)):
            raise CourseError(tr("{id} has no maximum grade. Mark the assignment in points, not on a scale.", id=id))
        locked = can_change.casefold() == words["no"]
        students.append(Student(row, found[0], name or id, _cells(rows, row, words["email"]), most, locked))
    return Sheet("Moodle", rows, column, students, words["point"], ",", "utf-8-sig")


def _canvas(rows: list[list[str]], wanted: str | None, delimiter: str) -> Sheet:
    points = next((row for row in rows if re.search(r"(?i)points\spossible", "".join(row))), None)
    if not points:
        raise CourseError(tr("The sheet has lost Canvas's row Points Possible. Download it again."))
    assignments = {place: points[place] for place, title in enumerate(rows[0]) if re.search(r"\(\d+\)$", title)}
    column, most = _chosen(rows[0], assignments, wanted)
    students = [
        Student(
            row,
            id,
            ", ".join(_cells(rows, row, "student", "lastname", "firstname")),
            _cells(rows, row, "sis login id", "sis user id"),
            most,
            locked=row[column].strip().upper() in ("EX", "N/A"),  # excused, or not assigned
        )
        for row in rows[1:]
        if (id := _cells(rows, row, "id")[0].removesuffix(".0"))
    ]
    mark = "," if re.search(r",\d\d?$", points[column]) else "."
    return Sheet("Canvas", rows, column, students, mark, delimiter.replace("\t", ","), "utf-8")


def _blackboard(words: dict[str, str], rows: list[list[str]], wanted: str | None, delimiter: str) -> Sheet:
    found = {place: _BLACKBOARD_COLUMN.fullmatch(title) for place, title in enumerate(rows[0])}
    column, most = _chosen(rows[0], {place: each[1] for place, each in found.items() if each}, wanted)
    students = [
        Student(row, id, ", ".join(_cells(rows, row, words["last"], words["first"])) or id, [id], most)
        for row in rows[1:]
        if (id := _cells(rows, row, words["username"])[0])
    ]
    form = ("\t", "utf-16") if delimiter == "\t" else (",", "utf-8-sig")
    return Sheet("Blackboard", rows, column, students, words["point"], *form)


def _chosen(header: list[str], points: dict[int, str], wanted: str | None) -> tuple[int, Decimal]:
    """The assignment's column and its maximum."""
    known = {place: most for place, text in points.items() if (most := number(text))}
    if not known:
        raise CourseError(tr("The sheet has no assignment with points. Make one, and download the sheet again."))
    text = (wanted or "").strip().casefold()
    exact = [each for each in known if re.fullmatch(rf"{re.escape(text)}( \(\d+\)| \[.*)?", header[each].casefold())]
    if len(fitting := exact or [each for each in known if text in header[each].casefold()]) != 1:
        question = tr("Which assignment is it? Add --column with the name or the number of one of these:")
        raise CourseError("\n  ".join([question, *(header[each] for each in fitting or known)]))
    return fitting[0], known[fitting[0]]
