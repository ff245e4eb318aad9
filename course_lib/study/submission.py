"""A student's notebook or script as Python code, and the exercises that it answers."""

import json
import re
from importlib.util import decode_source
from pathlib import Path

from ..errors import CourseError
from ..language import tr
from . import catalog

_MOST_BYTES = 50 * 2**20


def read_cells(path: Path) -> list[str]:
    """The code of each cell. A script is one cell."""
    try:
        if path.suffix.lower() not in (".py", ".ipynb"):
            raise ValueError(tr("only .ipynb and .py files can be checked", "проверить можно только .ipynb и .py"))
        if path.stat().st_size > _MOST_BYTES:
            raise ValueError(tr("it is larger than 50 MB: clear its outputs", "он больше 50 МБ: очистите вывод ячеек"))
        if path.suffix.lower() == ".py":
            return [_script(path.read_bytes())]
        return _notebook(path.read_bytes())
    except (OSError, ValueError) as error:
        raise CourseError(tr(f"Can't read {path}: {error}", f"Не удалось прочитать {path}: {error}")) from None


def _script(raw: bytes) -> str:
    try:
        return decode_source(raw)
    except (SyntaxError, UnicodeError):
        raise ValueError(tr("its encoding is not UTF-8", "его кодировка — не UTF-8")) from None


def _notebook(raw: bytes) -> list[str]:
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        cells = ["".join(cell["source"]) for cell in json.loads(raw)["cells"] if cell["cell_type"] == "code"]
    except UnicodeError:
        raise ValueError(tr("its encoding is not UTF-8", "его кодировка — не UTF-8")) from None
    except (ValueError, KeyError, TypeError):
        raise ValueError(
            tr("it is empty, cut short or not a notebook", "он пуст, оборван или это не блокнот")
        ) from None
    return [TransformerManager().transform_cell(cell) for cell in cells]


def exercises_in(cells: list[str], *, whole_lessons: bool) -> list[str]:
    """Found by function names and `check` calls, so renaming a file or moving cells changes nothing."""
    code, known = "\n".join(cells), catalog.exercises()
    found = {number for number in re.findall(r"""^\s*check\(\s*["']([\d.]+)""", code, re.M) if number in known}
    names = re.findall(r"^def\s+(\w+)", code, re.M)
    stages = {name: [number for number in known if known[number]["function"] == name] for name in names}
    found |= {numbers[0] for numbers in stages.values() if len(numbers) == 1}
    lessons = {known[number]["lesson"] for number in found}
    for numbers in stages.values():
        if numbers and not found & set(numbers):  # my_agent: the stage of its neighbours' lesson, or else the last
            found.add(max([number for number in numbers if known[number]["lesson"] in lessons] or numbers))
    lessons = {known[number]["lesson"] for number in found}
    return [number for number in known if number in found or (whole_lessons and known[number]["lesson"] in lessons)]
