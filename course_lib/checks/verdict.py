"""Running an exercise's cases, and putting the outcome into words. Imports no lesson's cases."""

import ast
import inspect
import random
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import Any

from ..language import tr
from ..simulator.wire import ClientFactory
from ..time_limit import Failure, Tail, finishes
from ..transcript import as_text, lines_of
from .bench import Bench, Case
from .standin import standin_client

_SECONDS = 5
_SHOWN_LINES = 10


@dataclass(frozen=True)
class Verdict:
    code: str = "passed"  # or "not-started", or the name of a mistake
    message: str = ""
    given: str = ""  # what the function was tried on
    where: str = ""  # the student's own line
    sent: str = ""  # the end of the last history that the function sent or returned
    printed: str = ""
    survived: tuple[int, int] | None = None  # of all the faults that `my_agent` meets in the course

    @property
    def passed(self) -> bool:
        return self.code == "passed"


def run_check(
    stages: Mapping[str, list[Case]], stage: str, function: Callable[..., Any], make_client: ClientFactory
) -> Verdict:
    """Most exercises have one stage. The data is varied but seeded, so the same code always gets the same verdict.

    The cases up to this stage decide. If they all pass, the later ones are tried too, and counted.
    The last stage, the stress test, goes over the same faults and has a score of its own, so it is never counted.
    """
    cases = [case for each in sorted(stages) if each == stage or each != max(stages) for case in stages[each]]
    required = sum(len(stages[each]) for each in stages if each <= stage)
    verdicts = _trials(cases, function, make_client, repeated=required - len(stages[stage]))
    if not (verdict := _first_failure(islice(verdicts, required))).passed or stage == max(stages):
        return verdict
    later = takewhile(lambda each: each.code != "timeout", verdicts)
    return replace(verdict, survived=(required + sum(each.passed for each in later), len(cases)))


def is_starter(function: Callable[..., Any], starters: Iterable[str]) -> bool:
    try:
        written = ast.dump(ast.parse(textwrap.dedent(inspect.getsource(function))))
    except (OSError, TypeError, SyntaxError):
        return False
    return any(written == ast.dump(ast.Module(ast.parse(starter).body[-1:], [])) for starter in starters)


def describe(name: str, verdict: Verdict, advice: str) -> str:
    """`advice` says where to find a hint."""
    if verdict.code == "not-started":
        return tr("○ {name}: not started.", name=name)
    lines = [tr("✓ {name}: passed.", name=name)]
    if not verdict.passed:
        lines = [tr("✗ {name}: not yet.", name=name), verdict.message]
        for title, text in (
            (tr("Your line"), verdict.where),
            (tr("Tried on"), verdict.given),
            (tr("Your latest history"), verdict.sent),
            (tr("Your code printed"), verdict.printed),
        ):
            lines += [f"\n{title}:\n{textwrap.indent(text, '  ')}"] if text else []
        lines.append("\n" + advice)
    if verdict.survived:
        count, total = verdict.survived
        text = tr("Of the course's {total} scenarios for an agent, yours now passes {count}.", total=total, count=count)
        later = tr(" Later lessons prepare it for the rest.")
        lines.append(text + later * (count < total))
    return "\n".join(lines)


def _first_failure(verdicts: Iterable[Verdict]) -> Verdict:
    return next((each for each in verdicts if not each.passed), Verdict())


def _trials(
    cases: list[Case], function: Callable[..., Any], make_client: ClientFactory, repeated: int = 0
) -> Iterator[Verdict]:
    """The first cases may repeat earlier stages. Most of their time would go on the SDK, so the stand-in tries them
    first. It can only pass a case: a function may need something that the stand-in lacks.
    """
    for number, case in enumerate(cases):
        quick = number < repeated and make_client is not standin_client
        if quick and _trial(case, Bench(function, standin_client, random.Random(number))).passed:
            yield Verdict()
        else:
            yield _trial(case, Bench(function, make_client, random.Random(number)))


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
            "Your code was still running after {seconds} seconds, so it was stopped. Look for a loop that never ends.",
            seconds=_SECONDS,
        )
        code, message = "timeout", "\n".join([stuck, *(bench.diagnosis or ())[1:]])
    elif ended == [None]:
        return Verdict()
    else:  # with no diagnosis, the function returned something that the check could not take apart
        code, message = bench.diagnosis or (
            "wrong-shape",
            tr("The result is not of the shape that the statement asks for: ") + repr(ended[0]),
        )
    sent = as_text(lines_of(bench.sent)[-_SHOWN_LINES:])
    return Verdict(code, message, bench.given, bench.where, sent, "\n".join(printed.text.splitlines()[-_SHOWN_LINES:]))
