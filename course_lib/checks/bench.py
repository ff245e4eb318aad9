"""One trial of a student's function: the call itself, and the first thing that went wrong in it."""

import linecache
import random
import re
import reprlib
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn

from ..language import tr
from ..simulator.wire import ClientFactory, Json
from ..time_limit import Failure, OutOfTime

Diagnosis = tuple[str, str]  # a stable code, and a sentence for the student

_repr = reprlib.Repr()
_repr.maxstring = _repr.maxother = 160
_repr.maxlist = 12


@dataclass
class Bench:
    function: Callable[..., Any]
    make_client: ClientFactory
    random: random.Random
    given: str = ""  # what the function is being tried on
    sent: list[Json] = field(default_factory=list)  # the messages of its latest well-formed request
    diagnosis: Diagnosis | None = None
    where: str = ""  # the student's own line, if an exception or the time limit stopped it there

    def fail(self, code: str, message: str) -> NoReturn:
        self.diagnosis = self.diagnosis or (code, message)
        raise Failure

    def call(self, *args: Any, explain: Callable[[BaseException], None] | None = None, **kwargs: Any) -> Any:
        """Call the student's function. `explain` may fail with something better than the exception's own words."""
        try:
            result = self.function(*args, **kwargs)
        except Failure:
            raise
        except BaseException as error:
            self.where = own_line(error, getattr(self.function, "__globals__", None))
            if isinstance(error, OutOfTime):
                raise
            if isinstance(error, NotImplementedError):
                self.fail("not-started", "")
            if explain:
                explain(error)
            self._crashed(error)
        if self.diagnosis:  # the function swallowed the Failure
            raise Failure
        return result

    def wrong_result(self, result: Any, wanted: Any, code: str = "wrong-result") -> NoReturn:
        self.fail(
            code, tr("Your function returned {result}. Expected: {wanted}.", result=shown(result), wanted=shown(wanted))
        )

    def require_keys(self, result: Any, *keys: str) -> None:
        if not isinstance(result, dict):
            self.fail(
                "wrong-shape",
                tr(
                    "Your function returned {result}. Expected a dict with the keys {keys}.",
                    result=shown(result),
                    keys=", ".join(keys),
                ),
            )
        if missing := ", ".join(key for key in keys if key not in result):
            self.fail("wrong-shape", tr("Your dict lacks the key {missing}.", missing=missing))

    def _crashed(self, error: BaseException) -> NoReturn:
        said = f"{type(error).__name__}: {str(error)[:300]}"
        no_text = isinstance(error, AttributeError) and "attribute 'text'" in str(error) and "Message" not in str(error)
        if no_text or (isinstance(error, KeyError) and error.args == ("text",)):
            self.fail(
                "not-a-text-block",
                tr(
                    "You took `text` from a block that has none ({said}). "
                    "A reply can hold thinking and calls as well, so look at each block's `type` first.",
                    said=said,
                ),
            )
        if isinstance(error, TypeError) and re.search(r"(Block|Message)' object is not subscriptable", str(error)):
            self.fail(
                "not-a-dict",
                tr("{said}. A reply and its blocks are objects: write `block.type`, with a dot.", said=said),
            )
        self.fail("crash", tr("Your code raised {said}", said=said))


Case = Callable[[Bench], None]


def shown(value: Any) -> str:
    return _repr.repr(value)


def own_line(error: BaseException, namespace: object) -> str:
    """The innermost line of a traceback that belongs to the student, whose code has these globals."""
    places = [place for place in traceback.walk_tb(error.__traceback__) if place[0].f_globals is namespace]
    if not places:
        return ""
    frame, number = places[-1]
    source = linecache.getline(frame.f_code.co_filename, number or 0).strip()
    return f"{frame.f_code.co_name}, {tr('line')} {number}: {source}"
