"""The check of `edit_exactly`."""

import re
import tempfile
from pathlib import Path
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def _edit(bench: Bench, text: str, old: str, new: str) -> tuple[Any, str]:
    """The result or the ValueError, and the file's text afterwards."""

    def expected(error: BaseException) -> None:
        if isinstance(error, ValueError) and not isinstance(error, UnicodeError):
            raise error

    bench.given = tr("old={old!r}, new={new!r}, and a file that holds {text!r}", old=old, new=new, text=text)
    with tempfile.TemporaryDirectory() as place:
        file = Path(place, "code.py")
        file.write_bytes(text.encode())
        try:
            result = bench.call(file, old, new, explain=expected)
        except ValueError as error:
            result = error
        return result, file.read_bytes().decode(errors="replace") if file.exists() else ""


def _filler(bench: Bench) -> str:
    return "pass\n" * bench.random.randrange(3, 7)


def one_match(bench: Bench) -> None:
    for start, old, new, end in [
        (_filler(bench) + "fee = ", "base - tip", "base + tip", "\n"),
        ("", "first", "second", " = None\npass"),
        (_filler(bench) + "y = ", "f(x[i]) * (a + b)", r"g('\n\1')", "\n"),
        (_filler(bench), "if late:\n    wait()\n", "", "go()\n"),
        ("name = 'Zoë'\r\npass\r\nfee = ", "low", "high", "\r\npass\n"),
        ("pass\r\n", "if late:\r\n    wait()", "go()", "\r\n"),
    ]:
        result, after = _edit(bench, start + old + end, old, new)
        if isinstance(result, ValueError):
            bench.fail("refused", tr("The text occurs once, and you raised ValueError: {error}", error=result))
        if after != (wanted := start + new + end):
            if after.replace("\r", "") == wanted.replace("\r", ""):
                bench.fail("line-endings", tr("The edit is right, but you have also changed the file's line endings."))
            said = tr("The file now holds {after}. Expected: {wanted}.", after=shown(after), wanted=shown(wanted))
            bench.fail("wrong-file", said)
        if result != (line := start.count("\n") + 1) or isinstance(result, bool):
            bench.wrong_result(result, line, "wrong-line")


def _refuses(bench: Bench, text: str, old: str, code: str, why: str) -> str:
    result, after = _edit(bench, text, old, "changed")
    if not isinstance(result, ValueError):
        bench.fail(code, tr("{why} Your function raised no ValueError.", why=why))
    if after != text:
        bench.fail("changed-anyway", tr("You raised ValueError, but the file had already been changed."))
    return str(result)


def no_match(bench: Bench) -> None:
    why = tr("The text is not in the file, so the model would believe in an edit that was never made.")
    _refuses(bench, _filler(bench) + "fee = a - b\n", "a-b", "silent-miss", why)


def several_matches(bench: Bench) -> None:
    why = tr("The text occurs more than once, and nothing says which match was meant.")
    for count in (2, 3):
        text = "".join(_filler(bench) + "ok = a > b\n" for _ in range(count))
        message = _refuses(bench, text, "a > b", "guessed", why)
        lines = [number for number, line in enumerate(text.split("\n"), 1) if "a > b" in line]
        named = set(map(int, re.findall(r"\d+", message)))
        others = named.intersection(range(4, lines[-1])) - set(lines)  # a few may be a column, or a part of a path
        if not set(lines) <= named or len(others) > 3:
            said = tr("The matches are on lines {lines}, and your message is {said}.", lines=lines, said=shown(message))
            bench.fail("other-lines" if set(lines) <= named else "no-lines", said)
    _refuses(bench, "pass\narea = side * side\n", "side", "guessed", why)


def overlapping_matches(bench: Bench) -> None:
    _refuses(bench, "point = (x, x, x)\n", "x, x", "overlap", tr("There are two matches here, which overlap."))


CASES: list[Case] = [one_match, no_match, several_matches, overlapping_matches]
