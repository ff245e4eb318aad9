"""From an exercise's number and a student's function to a verdict."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..simulator.wire import ClientFactory
from .folders import ROOT, load_check, stages_of
from .standin import standin_client
from .verdict import Verdict, run_check


def judge(
    exercise: str, function: Callable[..., Any], make_client: ClientFactory = standin_client, root: Path = ROOT
) -> Verdict:
    stages = {number: load_check(folder).CASES for number, folder in stages_of(exercise, root).items()}
    return run_check(stages, exercise, function, make_client)
