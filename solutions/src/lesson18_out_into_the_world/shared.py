"""What the checks of this lesson share."""

from typing import Any

from course_lib.checks.bench import Bench


class Expected(Exception):
    """The student's function raised what the statement asks it to."""


def raises(bench: Bench, kind: type[Exception], *args: Any) -> bool:
    def explain(error: BaseException) -> None:
        if isinstance(error, kind):
            raise Expected

    try:
        bench.call(*args, explain=explain)
    except Expected:
        return True
    return False
