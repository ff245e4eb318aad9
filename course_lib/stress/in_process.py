"""The faults, in this process, for a function shaped like `my_agent`."""

import copy
import random
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from typing import Any

from ..checks.bench import NOT_STARTED, Bench
from ..time_limit import Failure, Tail, finishes
from .faults import chosen
from .scorecard import Scorecard, score
from .trial import Trial, skip_if_hopeless
from .world import TASK, TOOLS

MAX_STEPS = 40  # more than the honest work needs, and more than any storm is allowed
_SECONDS = 10


def attempt(trial: Trial) -> None:
    """Run one case on the function of its bench, with no server. A lost case ends the agent's run."""

    def crashed(error: BaseException) -> None:
        trial.crashed(f"{type(error).__name__}: {error}"[:300])
        raise Failure

    given = trial.client, TASK, copy.deepcopy(TOOLS), trial.run_tool
    with suppress(Failure):
        trial.reported(trial.bench.call(*given, max_steps=MAX_STEPS, explain=crashed))


def stress(function: Callable[..., Any], cases: Iterable[str] | None = None) -> Scorecard:
    """Score `function(client, task, tools, run_tool, max_steps)`, which returns a dict with a status and a text.

    `cases` holds names of cases or numbers of lessons. The client is the real SDK's, on the simulator.
    """
    from ..backends.transport import client_for

    trials = [Trial(fault, Bench(function, client_for, random.Random(0))) for fault in chosen(cases)]
    printed: Any = Tail()
    for trial in trials:
        with redirect_stdout(printed), redirect_stderr(printed):
            if not finishes(partial(attempt, trial), _SECONDS):
                trial.hung(_SECONDS)
        if trial.bench.diagnosis == NOT_STARTED:  # in a check it has words of its own
            trial.bench.diagnosis = None
            trial.crashed("NotImplementedError")
        if skip_if_hopeless(trial, trials):
            break
    return Scorecard([score(trial) for trial in trials])
