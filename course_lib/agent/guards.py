"""Guards look at a run after each round of calls (lessons 11 and 12).

A guard is any function of the run. It returns None to say nothing, returns a sentence to ring an alarm,
or raises Wall to stop the run. It keeps no state, so one guard can watch many runs at once.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from .run import Outcome, Run, Wall

Guard = Callable[[Run], str | None]

_NOISE = re.compile(
    r"\d{4}-\d\d-\d\d[T ](?=\d)|\d\d?:\d\d:\d\d(?:[.,]\d+)?"  # a timestamp
    r"|\b\d+(?:\.\d+)? ?m?s\b|\battempt #?\d+"  # a duration, a counter of attempts
    r"|\b0x[\da-f]+|(?<=request.id)\W+[\w-]+|\breq_\w+",  # an address in memory, the id of a request
    re.IGNORECASE,
)


def _error(outcome: Outcome) -> str:
    """An error's text, without the parts that are new each time, unless the call itself named them."""
    return _NOISE.sub(lambda found: found[0] if found[0] in str(outcome.input) else "#", outcome.text)


@dataclass(frozen=True)
class CircuitBreaker:
    """Stops after `same` rounds in a row of nothing but the same errors, or `mixed` rounds of any errors."""

    same: int = 3
    mixed: int = 8

    def __call__(self, run: Run) -> None:
        failed = list(takewhile(lambda calls: all(each.failed for each in calls), reversed(run.rounds)))
        if len(failed) >= self.same and len({frozenset(map(_error, calls)) for calls in failed[: self.same]}) == 1:
            raise Wall("circuit_open", f"The same error came {self.same} times in a row: {failed[0][0].text[:200]}")
        if len(failed) >= self.mixed:
            raise Wall("circuit_open", f"Every call failed for {self.mixed} steps. Last: {failed[0][0].text[:200]}")


@dataclass(frozen=True)
class Tries:
    """Stops when one action has failed in `most` rounds, whatever came between.

    Its success starts the count again. So does a new error after new work: that is how tests get mended.
    """

    most: int = 5

    def __call__(self, run: Run) -> None:
        for last in run.rounds[-1]:
            if last.failed and self._tries(run, last.action) >= self.most:
                raise Wall("too_many_tries", f"A call of {last.name} failed {self.most} times. Last: {last.text[:200]}")

    def _tries(self, run: Run, action: str) -> int:
        errors: set[str] = set()
        done: set[str] = set()
        tries, worked = 0, False
        for calls in run.rounds:
            succeeded = {each.action for each in calls if not each.failed}
            worked |= not succeeded <= done
            done |= succeeded
            if own := next((each for each in reversed(calls) if each.action == action), None):
                tries = 0 if not own.failed else 1 if worked and _error(own) not in errors else tries + 1
                errors.add(_error(own))
                worked = False
        return tries


@dataclass(frozen=True)
class Repetition:
    """Rings when a call gives the same result for the third time, with nothing new learnt in between.

    That covers cycles of any length. If `grace` more rounds bring nothing new, it stops the run.
    A result that changes is news, so polling gets through. Tools marked as repeatable are not counted.
    """

    grace: int = 2

    def __call__(self, run: Run) -> str | None:
        if not _may_repeat(run):
            return None
        seen: set[tuple[str, str]] = set()
        again: set[tuple[str, str]] = set()
        circling = 0
        for calls in run.rounds:
            pairs = {(each.action, each.text) for each in calls if each.failed or not each.repeatable}
            if not pairs <= seen or len(pairs) < len({(each.action, each.text) for each in calls}):
                seen |= pairs
                again, circling = set(), 0
            else:
                circling += bool(circling or pairs & again)
                again |= pairs
        names = ", ".join(sorted({each.name for each in run.rounds[-1]}))
        if circling > self.grace:
            raise Wall("stuck", f"The run goes in circles, and an alarm did not help. Last called: {names}.")
        if circling == 1:
            return f"{names} gave the same result three times, with nothing new between. Try another way, or stop."
        return None


def _may_repeat(run: Run) -> bool:
    """The usual case, decided quickly: the latest call is new, or its result is."""
    last = run.rounds[-1][-1]
    return sum(1 for calls in run.rounds for each in calls if each.text == last.text and each.action == last.action) > 1


@dataclass(frozen=True)
class Growth:
    """Rings when, over `steps` steps, the context starts to grow `factor` times faster than `usual` tokens a step."""

    usual: int = 3000
    factor: float = 3
    steps: int = 5

    def __call__(self, run: Run) -> str | None:
        def pace(sizes: list[int]) -> float:
            return (sizes[-1] - sizes[-1 - self.steps]) / self.steps if len(sizes) > self.steps else 0

        if pace(run.contexts[:-1]) <= self.usual * self.factor < (now := pace(run.contexts)):
            return f"The context grows by {now:.0f} tokens a step, and {self.usual} is usual. Read less at a time."
        return None


DEFAULT_GUARDS: tuple[Guard, ...] = (CircuitBreaker(), Tries(), Repetition(), Growth())
