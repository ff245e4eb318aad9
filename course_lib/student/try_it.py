"""The `%%try_it` cell magic. A cell that tries an unfinished answer must not hide or hold up the check below it."""

import ast
import io
import linecache
import sys
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from typing import Any

from ..checks.slips import own_line
from ..language import tr
from ..time_limit import OutOfTime, interrupt_after
from .kernel import current_shell

_SECONDS = 5
_MOST_CHARS = 20_000
_LINE, _DISPLAY = 50, 1000  # what a line break and a picture count for, in characters


class _Head(io.TextIOBase):
    """Lets through only the start of a cell's output."""

    def __init__(self) -> None:
        self._out, self._room = sys.stdout, _MOST_CHARS

    def write(self, text: str) -> int:
        for line in text[: _MOST_CHARS + 1].splitlines(keepends=True):
            start = line[: max(self._room, 0)]
            self._out.write(start)
            self._take(len(line) + _LINE * line.endswith("\n"))
        return len(text)

    def flush(self) -> None:
        self._out.flush()  # IPython flushes before each display, which keeps the two in order

    def display(self, message: Any) -> Any:
        return message if self._take(_DISPLAY) else None

    def _take(self, size: int) -> bool:
        before, self._room = self._room, self._room - size
        if before >= 0 > self._room:
            print("\n" + tr("… The rest of the output is left out."), file=self._out)
        return self._room >= 0


def register() -> None:
    if shell := current_shell():
        shell.register_magic_function(lambda line, cell: try_it(cell, shell.user_ns), "cell", "try_it")


def try_it(cell: str, namespace: dict[str, Any]) -> Any:
    """Run a cell and return its last value. An exception or an endless loop ends in a line of text."""
    linecache.cache["try_it"] = (len(cell), None, cell.splitlines(keepends=True), "try_it")
    head: Any = _Head()
    value, problem = None, ""

    def run() -> None:
        nonlocal value, problem
        try:
            statements = ast.parse(cell, "try_it").body
            last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
            exec(compile(ast.Module(statements, []), "try_it", "exec"), namespace)
            if isinstance(last, ast.Expr):
                value = eval(compile(ast.Expression(last.value), "try_it", "eval"), namespace)
            if len(text := repr(value)) > _MOST_CHARS:
                value = None
                print(text)
        except OutOfTime as error:
            problem = tr("Stopped: the code was still running.") + "\n" + own_line(error)
            raise
        except BaseException as error:
            said = f"{type(error).__name__}: {getattr(error, 'body', None) or error}"
            problem = said[:2000] + "\n" + own_line(error)

    with ExitStack() as stack, redirect_stdout(head), redirect_stderr(head):
        displays: Any = getattr(current_shell(), "display_pub", None)
        if hasattr(displays, "register_hook"):
            displays.register_hook(head.display)
            stack.callback(displays.unregister_hook, head.display)
        interrupt_after(run, _SECONDS)
    if problem:
        print(problem.strip().replace("\n", "\n  "))
    return value
