"""What the checks of this lesson share."""

from math import isclose
from typing import Any

READ, WRITTEN = "cache_read_input_tokens", "cache_creation_input_tokens"
MINUTES, WRITE = {"5m": 5, "1h": 60}, {"5m": 1.25, "1h": 2}


def near(got: Any, wanted: float) -> bool:
    return isinstance(got, int | float) and isclose(got, wanted, rel_tol=1e-4, abs_tol=1e-6)
