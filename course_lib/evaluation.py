"""Run any agent over seeded worlds, and count how often it really did the job (lesson 13)."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, TypeVar

from .agent import Run
from .backends.errors import BackendError
from .backends.recording import Recording, record
from .intervals import wilson
from .language import tr
from .progress_bar import progress_bar

__all__ = ["evaluate"]

World = TypeVar("World")


@dataclass(frozen=True)
class Trial:
    """One run of the agent in a world of its own."""

    seed: int
    repeat: int
    problems: list[str]
    world: Any = field(repr=False)  # as the agent left it
    result: Any = field(repr=False)  # what the agent returned
    recording: Recording = field(repr=False)
    error: BaseException | None = None  # what the agent raised

    @property
    def passed(self) -> bool:
        return not self.problems


@dataclass(frozen=True, repr=False)
class Report:
    trials: list[Trial]
    stopped: str = ""  # why the remaining trials were not run

    @property
    def failures(self) -> list[Trial]:
        return [trial for trial in self.trials if not trial.passed]

    @property
    def problems(self) -> dict[str, int]:
        """How many trials had each problem, the commonest first."""
        return dict(Counter(each for trial in self.trials for each in dict.fromkeys(trial.problems)).most_common())

    @property
    def by_seed(self) -> dict[int, list[bool]]:
        outcomes: dict[int, list[bool]] = {}
        for trial in self.trials:
            outcomes.setdefault(trial.seed, []).append(trial.passed)
        return outcomes

    @property
    def rate(self) -> float:
        return 1 - len(self.failures) / len(self.trials)

    @property
    def interval(self) -> tuple[float, float]:
        """The rate's 95% interval. Repeats of a task tend to fail together, so each seed counts once."""
        tasks = len(self.by_seed)
        return wilson(self.rate * tasks, tasks)

    @property
    def at_least_once(self) -> float:
        """The share of seeds with a repeat that passed: pass@k."""
        return sum(map(any, self.by_seed.values())) / len(self.by_seed)

    @property
    def every_time(self) -> float:
        """The share of seeds whose repeats all passed: pass^k."""
        return sum(map(all, self.by_seed.values())) / len(self.by_seed)

    def __repr__(self) -> str:
        total, (low, high) = len(self.trials), self.interval
        passed, rate, span = total - len(self.failures), f"{self.rate:.0%}", f"{low:.0%}–{high:.0%}"
        lines = [
            tr(
                "Passed {passed} of {total}: {rate} (95% interval: {span})",
                passed=passed,
                total=total,
                rate=rate,
                span=span,
            )
        ]
        if total > (tasks := len(self.by_seed)):
            once, always = f"{self.at_least_once:.0%}", f"{self.every_time:.0%}"
            lines.append(
                tr(
                    "Tasks: {tasks}. Passed at least once: {once}, every time: {always}",
                    tasks=tasks,
                    once=once,
                    always=always,
                )
            )
        lines += [f"{count:>4} × {problem}" for problem, count in self.problems.items()]
        if self.stopped:
            lines.append(tr("Stopped early. ") + self.stopped)
        return "\n".join(lines)


def evaluate(
    agent: Callable[[World], Any],
    make_world: Callable[[int, int], World],
    judge: Callable[[World, Any], Sequence[str]],
    *,
    seeds: Iterable[int] = range(30),
    repeats: int = 1,
    progress: bool = True,
) -> Report:
    """Run `agent(world)` in a new `make_world(seed, repeat)` for each trial. `judge(world, result)` lists problems.

    Ctrl-C or a backend's refusal to go on, such as the spending cap, ends the evaluation with the trials so far.
    """
    if not callable(agent):
        raise TypeError(tr("The agent must be a function of a world: lambda world: Agent(...).run(world.task)."))
    seeds = list(seeds)
    if not seeds or len(set(seeds)) < len(seeds) or repeats < 1:
        raise ValueError(tr("Give at least one seed, none of them twice, and at least one repeat."))
    trials: list[Trial] = []
    failed = 0
    with progress_bar(len(seeds) * repeats, visible=progress) as advance:
        try:
            for seed, repeat in product(seeds, range(repeats)):
                advance(len(trials), _tally(failed))
                trials.append(_trial(agent, make_world(seed, repeat), judge, seed, repeat))
                failed += not trials[-1].passed
        except (KeyboardInterrupt, BackendError) as error:
            if not trials:
                raise
            return Report(trials, str(error) or tr("It was interrupted."))
        advance(len(trials), _tally(failed))
    return Report(trials)


def _tally(failed: int) -> str:
    return tr("(failed: {failed})", failed=failed)


def _trial(
    agent: Callable[[World], Any], world: World, judge: Callable[[World, Any], Sequence[str]], seed: int, repeat: int
) -> Trial:
    with record() as recording:
        try:
            result = agent(world)
        except BackendError:  # says nothing about the agent
            raise
        except (Exception, SystemExit) as error:
            problem = tr("crashed: ") + type(error).__name__
            return Trial(seed, repeat, [problem], world, None, recording, error)
    if inspect.iscoroutine(result):
        result.close()
        raise TypeError(tr("The agent is async, so it has not run. Pass a plain function that waits for it."))
    if isinstance(result, Run) and result.status == "interrupted":  # Agent turns Ctrl-C into a status
        raise KeyboardInterrupt
    problems = judge(world, result)
    if not isinstance(problems, list | tuple) or not all(isinstance(each, str) for each in problems):
        raise TypeError(
            tr("The judge must return a list of problems as strings, empty for a pass, not {got!r}.", got=problems)
        )
    return Trial(seed, repeat, list(problems), world, result, recording)
