"""The faults as the cases of an exercise's check: `STRESS` is a stage of `my_agent`."""

from course_lib.checks.bench import Bench, Case
from course_lib.stress.faults import FAULTS
from course_lib.stress.in_process import attempt
from course_lib.stress.trial import Fault, Trial


class _Named(Trial):
    """The code of a mistake begins with the name of its case."""

    def fail(self, code: str, message: str) -> None:
        super().fail(f"{self.fault.name}:{code}", message)


def _case(fault: Fault) -> Case:
    def case(bench: Bench) -> None:
        bench.given = f"{fault.name}: {fault.title}"
        attempt(_Named(fault, bench))
        if bench.diagnosis:
            bench.fail(*bench.diagnosis)

    return case


STRESS = [_case(fault) for fault in FAULTS]
