"""From an exercise's number and a student's function to a verdict."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..simulator.wire import ClientFactory
from .folders import ROOT, load_check, stages_of
from .standin import standin_client
from .verdict import Verdict, run_check


def judge(
    exercise: str,
    function: Callable[..., Any],
    make_client: ClientFactory = standin_client,
    root: Path = ROOT,
    *,
    later: bool = True,
) -> Verdict:
    """`later` also counts how many cases of the later stages the function survives, which changes no verdict."""
    stages = {n: load_check(folder).CASES for n, folder in stages_of(exercise, root, later=later).items()}
    return run_check(stages, exercise, function, make_client)
