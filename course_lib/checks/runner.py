"""From an exercise's number and a student's function to a verdict."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from ..simulator.wire import ClientFactory
from .bench import Case
from .my_agent import STAGES
from .standin import standin_client
from .verdict import Verdict, run_cases, run_stage

_LESSONS = [
    import_module(f".{module.name}", __package__)
    for module in iter_modules(import_module(__package__).__path__)
    if module.name.startswith("lesson")
]
CASES: dict[str, list[Case]] = {number: cases for lesson in _LESSONS for number, cases in lesson.CASES.items()}
CASES |= {stage: [case for other in STAGES if other <= stage for case in STAGES[other]] for stage in STAGES}


def judge(exercise: str, function: Callable[..., Any], make_client: ClientFactory = standin_client) -> Verdict:
    if exercise in STAGES:
        return run_stage(STAGES, exercise, function, make_client)
    return run_cases(CASES[exercise], function, make_client)
