"""The faults as the cases of an exercise's check: `STRESS` is a stage of `my_agent`."""

from course_lib.checks.bench import Bench, Case
from course_lib.stress.faults import FAULTS
from course_lib.stress.in_process import attempt
from course_lib.stress.trial import Fault, Trial


def _case(fault: Fault) -> Case:
    def case(bench: Bench) -> None:
        bench.given = f"{fault.name}: {fault.title}"
        trial = Trial(fault)
        attempt(trial, bench)
        if trial.problem:
            bench.fail(f"{fault.name}:{trial.problem[0]}", trial.problem[1])

    return case


STRESS = [_case(fault) for fault in FAULTS]
