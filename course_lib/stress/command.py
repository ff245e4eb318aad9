"""The faults, for a command in any language: a process and a loopback server for each case."""

import random
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ..backends.server import Server
from ..checks.bench import Bench
from ..checks.standin import standin_client
from ..language import tr
from . import child_process, contract
from .scorecard import Score, Scorecard, score
from .trial import Fault, Trial, skip_if_hopeless


class _QuietServer(Server):
    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # that one is a command that we ended in mid-request
            super().handle_error(request, client_address)  # type: ignore[arg-type]


def stress_command(
    command: list[str], faults: list[Fault], seconds: float, jobs: int, show: Callable[[Score], None]
) -> Scorecard:
    """`show` gets each score as it is known, in order. Cases that were not run are only counted."""
    benches = [Bench(child_process.run, standin_client, random.Random(0)) for _ in faults]  # only to hold a diagnosis
    first, *rest = trials = list(map(Trial, faults, benches))
    leaving = threading.Event()
    attempt = partial(_attempt, command=command, seconds=seconds, leaving=leaving)
    pool = ThreadPoolExecutor(jobs)
    try:
        show(pool.submit(attempt, first).result())
        if not skip_if_hopeless(first, trials):
            for each in pool.map(attempt, rest):
                show(each)
    finally:  # Ctrl-C does not reach the commands, which have sessions of their own
        leaving.set()
        pool.shutdown(cancel_futures=True)
    return Scorecard([score(trial) for trial in trials])


def _attempt(trial: Trial, command: list[str], seconds: float, leaving: threading.Event) -> Score:
    with _QuietServer(contract.Served(trial)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            ended = child_process.run(
                command,
                contract.environment(server.url),
                seconds,
                lambda: bool(trial.bench.diagnosis) or leaving.is_set(),
            )
        finally:
            server.shutdown()
    if ended.code is None:
        trial.hung(seconds)
    elif (report := contract.report_in(ended.out)) is not None:
        trial.reported(report)
    elif ended.code:
        lines = (ended.err.strip() or ended.out.strip()).splitlines()
        said = next((line for line in reversed(lines) if "Error" in line), "".join(lines[-1:]))
        trial.crashed(tr("exit code {code}. ", code=ended.code) + said.strip()[:300])
    else:
        trial.fail("no-report", tr('The command did not print a line such as {"status": "done", "text": "..."}.'))
    return score(trial)
