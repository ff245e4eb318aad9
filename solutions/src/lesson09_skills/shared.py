"""What the checks of this lesson share."""

from typing import Any

from course_lib.checks.bench import Bench, shown
from course_lib.language import tr

NAMES = ["refunds", "customs", "gift-card", "preorder", "book-club", "late-parcel", "promo-code", "wrong-item"]


def attempt(bench: Bench, *args: Any) -> tuple[Any, ValueError | None]:
    """The function's result, or the ValueError that it raised."""

    def keep(error: BaseException) -> None:
        if isinstance(error, ValueError):
            raise error
        if isinstance(error, KeyError):
            bench.fail(
                "key-error", tr("Your function raised {error!r}: it looked up a key that is not there.", error=error)
            )

    try:
        result = bench.call(*args, explain=keep)
    except ValueError as error:
        return None, error
    return result, None


def require_raised(bench: Bench, result: Any, error: ValueError | None) -> str:
    if error is None:
        bench.fail(
            "not-raised", tr("Here the function must raise ValueError. It returned {result}.", result=shown(result))
        )
    return str(error)


def require_text(bench: Bench, result: Any, error: ValueError | None) -> str:
    if error is not None:
        bench.fail(
            "needless-error", tr("This input has an answer, but your function raised {error}.", error=shown(error))
        )
    if not isinstance(result, str):
        bench.fail("wrong-shape", tr("Your function returned {result}, which is not a string.", result=shown(result)))
    return result
