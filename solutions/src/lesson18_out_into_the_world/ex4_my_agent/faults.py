"""The faults as the cases of an exercise's check: `STRESS` is a stage of `my_agent`."""

from course_lib.checks.bench import Bench, Case, own_line
from course_lib.stress.faults import FAULTS
from course_lib.stress.in_process import attempt
from course_lib.stress.trial import Fault, Trial


def _case(fault: Fault) -> Case:
    def case(bench: Bench) -> None:
        bench.given = f"{fault.name}: {fault.title}"
        trial = Trial(fault)
        error = attempt(trial, bench.function, bench.make_client)
        if isinstance(error, NotImplementedError):
            bench.fail("not-started", "")
        if trial.problem:
            code, message = trial.problem
            bench.where = own_line(error, getattr(bench.function, "__globals__", None)) if error else ""
            bench.fail(f"{fault.name}:{code}", message)

    return case


STRESS = [_case(fault) for fault in FAULTS]
