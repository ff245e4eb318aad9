"""Running a file's cells as a notebook would, but statement by statement, so that scrap costs the answers nothing."""

import ast
import asyncio
import builtins
import codeop
import inspect
import linecache
import re
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..checks.verdict import Verdict
from ..language import tr
from .tampering import reaches_in

Namespace = dict[str, Any]
_MOST_ERRORS = 5
_UNCHANGING = (str, int, float, tuple, type(None), FunctionType, ModuleType)


class _Shell:
    """What `get_ipython()` gives. `%time` runs its code. Other magics and shell commands do nothing."""

    def run_line_magic(self, magic: str, line: str) -> Any:
        if magic == "time":
            frame = sys._getframe(1)
            run: Any = eval if isinstance(ast.parse(line).body[0], ast.Expr) else exec
            return run(line, frame.f_globals, frame.f_locals)
        return None

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None


class Cells:
    def __init__(self, namespace: Namespace) -> None:
        self.namespace = namespace
        self.errors: list[str] = []  # the first few
        self._syntax_error = ""  # of the latest cell
        self._compile: Any = codeop.Compile()  # remembers `from __future__`, as a notebook does
        self._compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._loop: asyncio.AbstractEventLoop | None = None
        vars(builtins).update(get_ipython=_Shell, display=lambda *values, **options: print(*values))

    def read(self, cell: str, name: str) -> list[ast.stmt]:
        """The statements to run: all but the student's own `check` calls, and those that reach into the checker."""
        linecache.cache[name] = (len(cell), None, cell.splitlines(keepends=True), name)
        self._syntax_error = ""
        try:
            return [each for each in ast.parse(cell).body if not (_is_check(each) or reaches_in(each))]
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self._syntax_error = self._note(error, getattr(error, "text", None) or "")
            return []

    def run(self, statement: ast.stmt, name: str) -> BaseException | None:
        try:
            code = self._compile(ast.Module([statement], []), name, "exec")
            result = eval(code, self.namespace)
            if code.co_flags & inspect.CO_COROUTINE:
                self._loop = self._loop or asyncio.new_event_loop()
                self._loop.run_until_complete(result)
        except BaseException as error:
            self._note(error, linecache.getline(name, statement.lineno))
            return error
        return None

    def _note(self, error: BaseException, line: str) -> str:
        summary = traceback.format_exception_only(error)[-1].strip()
        said = f"{summary[:200]}\n  {line.strip()[:200]}"
        self.errors += [said] * (len(self.errors) < _MOST_ERRORS)
        return said

    def has_changed(self, function: str, before: Namespace, cell: str) -> bool:
        """Whether the function, or what it uses, may have changed since it used `before`."""
        now = used_by(function, self.namespace)
        if not now or now.keys() != before.keys() or any(now[name] is not before[name] for name in now):
            return bool(now)
        changeable = {name for name, value in now.items() if not isinstance(value, _UNCHANGING)}
        return not changeable.isdisjoint(re.findall(r"\w+", cell))

    def broken(self, function: str, cell: str) -> Verdict | None:
        """An answer in the latest cell that Python could not read."""
        if self._syntax_error and re.search(rf"\bdef\s+{function}\b", cell):
            return Verdict("syntax-error", tr("Python can't read the cell with your answer.\n") + self._syntax_error)
        return None

    def why_not(self, function: str) -> Verdict:
        """For a function that no cell has defined."""
        attempted = any(re.search(rf"\bdef\s+{function}\b", error) for error in self.errors)
        said = tr("{name} is not defined.", name=function)
        return Verdict("crash" if attempted else "missing", "\n".join([said, *self.errors]))


def used_by(function: str, namespace: Namespace) -> Namespace:
    """The function and the globals that it names, itself or through the file's other functions and classes."""
    used: Namespace = {}
    seen: set[int] = set()
    queue: list[Any] = [function]
    for each in queue:  # it grows
        if id(each) in seen:
            continue
        seen.add(id(each))
        if type(each) is str and each in namespace:
            queue.append(used.setdefault(each, namespace[each]))
        elif type(each) is CodeType:
            queue += [*each.co_names, *(inner for inner in each.co_consts if type(inner) is CodeType)]
        elif type(each) is FunctionType:
            queue += [each.__code__] if each.__globals__ is namespace else []
            with suppress(ValueError):  # an empty cell
                queue += [cell.cell_contents for cell in each.__closure__ or ()]
        elif isinstance(each, type) and each.__module__ == namespace["__name__"]:
            queue += vars(each).values()
    return used


def _is_check(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Name("check" | "add_exercises"))):
            return True
    return False
