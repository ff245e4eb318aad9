"""What the output of `unittest`, or of `pytest --tb=short`, tells someone who has not seen the code."""

import re
from dataclasses import dataclass
from functools import lru_cache

_UNITTEST = re.compile(r"^Ran (\d+) tests?.*\n+(OK|FAILED)(.*)", re.M)
_PYTEST = re.compile(r"^[= ]*(\d+ (?:passed|failed|errors?)\b.*)", re.M)
_FRAME = re.compile(r'^(?:  File ")?([^\s"][^"\n]*\.py)(?:", line \d+,|:\d+:) in (\S+)\n +(.*)', re.M)
_OUTSIDE = re.compile(r"/|\w:|\.\.")
_TEST = re.compile(r"(^|/)(tests?/|(conf)?test[^/]*$)|_test\.py$")


@dataclass(frozen=True)
class Frame:
    path: str
    function: str
    line: str


@dataclass(frozen=True)
class Report:
    passed: int
    green: bool
    frames: tuple[Frame, ...]  # those in the project's own files
    unknown: str  # a name that Python could not find
    unequal: tuple[str, ...]  # what the first failed comparison got, and what it wanted


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


@lru_cache(maxsize=256)  # every request of a run repeats the earlier results
def read_report(text: str) -> Report:
    passed, green = 0, False
    if endings := _UNITTEST.findall(text):
        ran, verdict, counts = endings[-1]
        passed = int(ran) - sum(map(int, re.findall(r"(?<!expected )(?:failures|errors|skipped)=(\d+)", counts)))
        green = verdict == "OK"
    elif endings := _PYTEST.findall(text):
        passed = sum(map(int, re.findall(r"(\d+) passed", endings[-1])))
        green = not re.search(r"\d (failed|error)", endings[-1])
    frames = [Frame(path.replace("\\", "/"), *rest) for path, *rest in _FRAME.findall(text)]
    unknown = re.search(r"(?:NameError: name|has no attribute|local variable) '(\w+)'", text)
    unequal = re.search(r"^AssertionError: (.+) != (.+)", text, re.M)
    own = tuple(frame for frame in frames if not _OUTSIDE.match(frame.path))
    return Report(passed, green and passed > 0, own, unknown[1] if unknown else "", unequal.groups() if unequal else ())
