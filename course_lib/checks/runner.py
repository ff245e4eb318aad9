"""From an exercise's number and a student's function to a verdict."""

import random
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from ..language import tr
from ..transcript import as_text, lines_of
from .bench import Bench, Case, ClientFactory, Failure
from .limits import Tail, finishes
from .my_agent import STAGES
from .standin import standin_client

_SECONDS = 5
_SHOWN_LINES = 10

_LESSONS = [
    import_module(f".{module.name}", __package__)
    for module in iter_modules(import_module(__package__).__path__)
    if module.name.startswith("lesson")
]
CASES: dict[str, list[Case]] = {number: cases for lesson in _LESSONS for number, cases in lesson.CASES.items()}
CASES |= {stage: [case for other in STAGES if other <= stage for case in STAGES[other]] for stage in STAGES}


@dataclass(frozen=True)
class Verdict:
    code: str = "passed"  # or "not-started", or the name of a mistake
    message: str = ""
    given: str = ""  # what the function was tried on
    where: str = ""  # the student's own line
    sent: str = ""  # the end of the last history that the function sent
    printed: str = ""
    survived: tuple[int, int] | None = None  # of all the faults that `my_agent` meets in the course

    @property
    def passed(self) -> bool:
        return self.code == "passed"


def judge(exercise: str, function: Callable[..., Any], make_client: ClientFactory = standin_client) -> Verdict:
    """The data is varied but seeded, so the same code always gets the same verdict."""
    required = CASES[exercise]
    cases = CASES[max(STAGES)] if exercise in STAGES else required
    verdicts = []
    for number, case in enumerate(cases):
        verdicts.append(_trial(case, Bench(function, make_client, random.Random(number))))
        if verdicts[-1].code in ("timeout", "not-started"):
            break
    verdict = next((each for each in verdicts[: len(required)] if not each.passed), Verdict())
    if exercise in STAGES and len(verdicts) == len(cases):
        return replace(verdict, survived=(sum(each.passed for each in verdicts), len(cases)))
    return verdict


def _trial(case: Case, bench: Bench) -> Verdict:
    ended: list[BaseException | None] = []

    def work() -> None:
        try:
            case(bench)
            ended.append(None)
        except (Failure, Exception) as error:
            ended.append(error)

    printed: Any = Tail()
    with redirect_stdout(printed), redirect_stderr(printed):
        in_time = finishes(work, _SECONDS)
    if not in_time:
        stuck = tr(
            f"Your code was still running after {_SECONDS} seconds, so it was stopped. "
            "Look for a loop that never ends.",
            f"Код работал дольше {_SECONDS} секунд и был остановлен. Ищите цикл, из которого нет выхода.",
        )
        code, message = "timeout", "\n".join([stuck, *(bench.diagnosis or ())[1:]])
    elif ended == [None]:
        return Verdict()
    else:  # with no diagnosis, the function returned something that the check could not take apart
        code, message = bench.diagnosis or (
            "wrong-shape",
            tr(
                "The result is not of the shape that the statement asks for: ",
                "Результат не того вида, что в условии: ",
            )
            + repr(ended[0]),
        )
    sent = as_text(lines_of(bench.sent)[-_SHOWN_LINES:])
    return Verdict(code, message, bench.given, bench.where, sent, "\n".join(printed.text.splitlines()[-_SHOWN_LINES:]))
