"""What the checks of this lesson share."""

import string

from course_lib.checks.bench import Bench

PIECE = 8  # characters of a secret that count as a leak


def noise(bench: Bench, length: int) -> str:
    return "".join(bench.random.choices(string.ascii_lowercase + string.digits, k=length))
