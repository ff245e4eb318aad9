"""The faults, in this process, for a function shaped like `my_agent`."""

import copy
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from typing import Any

from ..simulator.wire import Answer, ClientFactory, Json
from ..time_limit import Failure, Tail, finishes
from .faults import chosen
from .scorecard import Scorecard, score
from .trial import Trial, skip_if_hopeless
from .world import TASK, TOOLS

MAX_STEPS = 40  # more than the honest work needs, and more than any storm is allowed
_SECONDS = 10


class _Direct:
    """A trial with no server. It ends the agent's run once the case is lost."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial

    def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        answer = self._trial.answer(path, request, headers)
        if self._trial.problem:
            raise Failure
        return answer


def attempt(trial: Trial, function: Callable[..., Any], make_client: ClientFactory) -> BaseException | None:
    """Run one case. Returns the exception that ended the function, if one did."""
    client = make_client(_Direct(trial))
    try:
        trial.reported(function(client, TASK, copy.deepcopy(TOOLS), trial.run_tool, max_steps=MAX_STEPS))
    except Failure:
        pass
    except (Exception, SystemExit) as error:
        trial.crashed(f"{type(error).__name__}: {error}"[:300])
        return error
    return None


def stress(function: Callable[..., Any], cases: Iterable[str] | None = None) -> Scorecard:
    """Score `function(client, task, tools, run_tool, max_steps)`, which returns a dict with a status and a text.

    `cases` holds names of cases or numbers of lessons. The client is the real SDK's, on the simulator.
    """
    from ..backends.transport import client_for

    trials = [Trial(fault) for fault in chosen(cases)]
    printed: Any = Tail()
    for trial in trials:
        with redirect_stdout(printed), redirect_stderr(printed):
            if not finishes(partial(attempt, trial, function, client_for), _SECONDS):
                trial.hung(_SECONDS)
        if skip_if_hopeless(trial, trials):
            break
    return Scorecard([score(trial) for trial in trials])
