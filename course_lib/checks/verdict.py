"""Running an exercise's cases, and putting the outcome into words. Imports no lesson's cases."""

import ast
import inspect
import random
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import Any

from ..language import tr
from ..simulator.wire import ClientFactory
from ..time_limit import Failure, Tail, finishes, stoppable
from ..transcript import as_text, lines_of
from .bench import Bench, Case, Diagnosis, checker_fault, shown
from .slips import caught_in, may_catch, suspect_line
from .standin import standin_client

_SECONDS = 5
_SHOWN_LINES = 10
_MISREAD = (TypeError, AttributeError, LookupError, ValueError, ArithmeticError, StopIteration, RecursionError)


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
    for number, verdict in enumerate(islice(verdicts, required)):
        if not verdict.passed:
            verdict = _with_slips(verdict, cases[number], Bench(function, make_client, random.Random(number)))
            origin = [each for each in sorted(stages) for _ in stages[each]][number]
            earlier = tr("This rule comes from exercise {number}: see its statement and its hints.", number=origin)
            return verdict if origin == stage else replace(verdict, message=f"{verdict.message}\n{earlier}")
    if stage == max(stages):
        return Verdict()
    later = takewhile(lambda each: each.code != "timeout", verdicts)
    return Verdict(survived=(required + sum(each.passed for each in later), len(cases)))


def is_starter(function: Callable[..., Any], starters: Iterable[str]) -> bool:
    names = getattr(getattr(inspect.unwrap(function), "__code__", None), "co_names", ())
    if not (starters := [starter for starter in starters if all(name in starter for name in names)]):
        return False  # without reading the source, which is slow
    try:
        written = ast.dump(ast.parse(textwrap.dedent(inspect.getsource(function))))
    except (OSError, TypeError, SyntaxError):
        return False
    return any(written == ast.dump(ast.Module(ast.parse(starter).body[-1:], [])) for starter in starters)


def describe(name: str, verdict: Verdict, advice: str) -> str:
    """`advice` says where to find a hint."""
    if verdict.code == "not-started":
        return tr("○ {name}: not started.", name=name)
    if verdict.code == "checker-fault":
        return tr("? {name}: not checked.", name=name) + "\n" + verdict.message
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


def _with_slips(verdict: Verdict, case: Case, bench: Bench) -> Verdict:
    """Adds what may lie behind a failure. If an `except` could be hiding a typo, the case runs again, traced."""

    def work() -> None:
        with suppress(Failure, Exception):
            case(bench)

    notes = [verdict.message]
    if verdict.code in ("not-started", "checker-fault", "async"):
        return verdict
    if verdict.code != "timeout" and not verdict.where and may_catch(bench.function):
        _quietly(lambda: notes.append(caught_in(work, bench.staged)))
    notes.append(suspect_line(bench.function))
    return replace(verdict, message=_unnamed("\n".join(filter(None, notes))))


def _unnamed(text: str) -> str:
    """Python's names for our objects, such as <course_lib.x.Shop object at 0x7f>, cut down to <Shop>."""
    return re.sub(r"<course_(?:lib|exercises)[\w.<>]*\.(\w+) object at \w+>", r"<\1>", text)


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

    in_time, printed = _quietly(work)
    if not in_time:
        stuck = tr(
            "Your code was still running after {seconds} seconds, so it was stopped. Look for a loop that never ends.",
            seconds=_SECONDS,
        )
        code, message = "timeout", "\n".join([stuck, *(bench.diagnosis or ())[1:]])
    elif ended == [None]:
        return Verdict()
    else:
        code, message = bench.diagnosis or _unreadable(bench, ended[0] if ended else None)
    if bench.returned and bench.returned[0] is None and "None" in message and not bench.where:
        message += "\n" + tr("A function that ends without `return` gives None.")
    sent = ""
    with suppress(*_MISREAD):  # a history too broken to show
        sent = as_text(lines_of(bench.sent)[-_SHOWN_LINES:])
    return Verdict(code, message, bench.given, bench.where, sent, "\n".join(printed.splitlines()[-_SHOWN_LINES:]))


def _quietly(work: Callable[[], None]) -> tuple[bool, str]:
    printed: Any = Tail()
    with redirect_stdout(printed), redirect_stderr(printed):
        return finishes(lambda: stoppable(work), _SECONDS), printed.text


def _unreadable(bench: Bench, error: BaseException | None) -> Diagnosis:
    """The check itself raised. Only a result that it was taking apart can make that the student's doing."""
    if not (bench.returned and isinstance(error, _MISREAD)):
        return checker_fault(error or Failure())
    return "wrong-shape", tr(
        "The check could not read your result, {result}. Compare its shape, and its parts' types, with the statement. "
        "If they agree, the fault is the check's.",
        result=shown(bench.returned[0]),
    )
