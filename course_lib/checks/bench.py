"""One trial of a student's function: the call itself, and the first thing that went wrong in it."""

import inspect
import random
import re
import reprlib
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn

from ..language import tr
from ..simulator.wire import ClientFactory, Json
from ..time_limit import Failure, OutOfTime
from .slips import equals_anything, is_async, own_line, own_lines, parts_of

Diagnosis = tuple[str, str]  # a stable code, and a sentence for the student
Explain = Callable[[BaseException], None]
NOT_STARTED = ("not-started", "")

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
    returned: list[Any] = field(default_factory=list)  # its latest result, once there is one
    staged: list[Exception] = field(default_factory=list)  # what the functions that it was given have raised

    def fail(self, code: str, message: str) -> NoReturn:
        self.diagnosis = self.diagnosis or (code, message)
        raise Failure

    def note_line(self) -> None:
        """Blame the student's line that is running now."""
        self.where = self.where or own_lines(reversed([*traceback.walk_stack(sys._getframe())]))

    @contextmanager
    def our_part(self) -> Iterator[None]:
        """Around the check's own work in the middle of the student's, so that its crash is not taken for theirs."""
        try:
            yield
        except Exception as error:
            self.fail(*checker_fault(error))

    def call(self, *args: Any, **kwargs: Any) -> Any:
        return self.call_other(self.function, *args, **kwargs)

    def call_other(
        self, function: Callable[..., Any], *args: Any, explain: Explain | None = None, **kwargs: Any
    ) -> Any:
        """Call a function of the student's. `explain` may fail with something better than the exception's own words."""
        lent = [self._lent(each, function, i) if inspect.isroutine(each) else each for i, each in enumerate(args)]
        try:
            result = function(*lent, **kwargs)
        except Failure:
            raise
        except OutOfTime as error:
            self.where = self.where if self.diagnosis else own_line(error)
            raise
        except BaseException as error:
            if isinstance(error, NotImplementedError):
                self.fail(*NOT_STARTED)
            try:
                if explain:
                    explain(error)
                self._crashed(error)
            except Failure:  # any other way out says that the exception was expected
                self.where = self.where or own_line(error)
                raise
        if self.diagnosis:  # the function swallowed the Failure
            raise Failure
        if inspect.isgenerator(result) and inspect.isgeneratorfunction(function):
            self.fail("generator", tr("Your function has `yield`, so calling it runs none of its code. Use `return`."))
        self.returned = [result]
        self.require_values(result, args)
        return result

    def require_values(self, *values: Any) -> None:
        """All that the student's code hands to a check goes through here before it is compared with anything."""
        for part in parts_of(values):
            if inspect.iscoroutine(part) or inspect.isasyncgen(part):
                getattr(part, "close", lambda: None)()  # or Python warns that it was never awaited
                self.fail("async", is_async(getattr(part, "__name__", "")))
            if equals_anything(part):
                said = tr("Your code gave {part}, which claims to equal anything. Give a real value.", part=shown(part))
                self.fail("equals-anything", said)

    def _lent(self, ours: Callable[..., Any], function: Callable[..., Any], place: int) -> Callable[..., Any]:
        """One of our functions, such as `run_tool`, under the name that the student's function has for it."""
        code = getattr(function, "__code__", None)
        name = code.co_varnames[place] if code and place < code.co_argcount else ours.__name__.lstrip("_")

        def lent(*args: Any, **kwargs: Any) -> Any:
            self.require_values(args, kwargs)
            try:
                return ours(*args, **kwargs)
            except Exception as error:
                if isinstance(error, TypeError) and error.__traceback__ and not error.__traceback__.tb_next:
                    self.note_line()
                    usage = f"{name}({', '.join(inspect.signature(ours).parameters)})"
                    self.fail("wrong-arguments", tr("Your call's arguments do not fit `{usage}`.", usage=usage))
                self.staged.append(error)
                raise

        lent.__name__ = lent.__qualname__ = name
        return lent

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


def checker_fault(error: BaseException) -> Diagnosis:
    return "checker-fault", tr(
        "The check itself broke down ({said}). That says nothing about your answer. Please tell the course's authors.",
        said=f"{type(error).__name__}: {error}"[:300],
    )
