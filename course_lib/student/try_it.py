"""The `%%try_it` cell magic. A cell that tries an unfinished answer must not hide or hold up the check below it."""

import _thread
import ast
import linecache
import sys
import threading
from typing import Any

from ..checks.bench import own_line
from ..language import tr

_SECONDS = 5


def register() -> None:
    if shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        shell.register_magic_function(lambda line, cell: try_it(cell, shell.user_ns), "cell", "try_it")


def try_it(cell: str, namespace: dict[str, Any]) -> Any:
    """Run a cell and return its last value. An exception or an endless loop ends in a line of text."""
    linecache.cache["try_it"] = (len(cell), None, cell.splitlines(keepends=True), "try_it")
    statements = ast.parse(cell).body
    last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
    timer = threading.Timer(_SECONDS, _thread.interrupt_main)
    timer.start()
    try:
        exec(compile(ast.Module(statements, []), "try_it", "exec"), namespace)
        return (
            eval(compile(ast.Expression(last.value), "try_it", "eval"), namespace)
            if isinstance(last, ast.Expr)
            else None
        )
    except (Exception, KeyboardInterrupt) as error:
        stopped = tr("Stopped: the code was still running.")
        print(
            stopped
            if isinstance(error, KeyboardInterrupt)
            else f"{type(error).__name__}: {getattr(error, 'body', None) or error}"
        )
        print(" ", own_line(error, namespace))
        return None
    finally:
        timer.cancel()
