"""Runs in the browser's worker, where Python has no threads: tries and checks a student's code."""

import ast
import builtins
import json
import linecache
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from types import CodeType, ModuleType
from typing import Any

from ... import time_limit
from ...checks import verdict as verdicts
from ...checks.slips import own_line
from ...checks.standin import standin_client
from ...language import set_language, tr
from ...simulator.wire import Json
from . import standins
from .agent import NotHere

_SECONDS = 10  # for a trial. Python is slower here than in a notebook.
_TOOL = 4  # an id that `sys.monitoring` leaves free
_STUDENT = "student-"  # how the names of the student's sources begin


def _no_input(prompt: object = "") -> str:
    raise OSError(tr("input() can't ask you anything here. Write the value in your code instead."))


class Runner:
    def __init__(self, language: str, beat: Callable[[], None]) -> None:
        """`beat` tells the page that we are alive. If it stops, inside one long call, the page ends the worker."""
        self._beat, self._deadline, self._runs = beat, float("inf"), 0
        self._outputs: list[Json] = []
        self._printed: Any = time_limit.Tail()
        self._printed.kept = 20_000
        set_language(language)
        vars(time_limit)["finishes"] = vars(verdicts)["finishes"] = self._finishes
        vars(builtins)["input"] = _no_input
        standins.install(self._display)
        standins.connect()  # loads the simulator now, and not on the student's time
        monitoring = vars(sys)["monitoring"]
        monitoring.use_tool_id(_TOOL, "time limit")
        for event in (monitoring.events.LINE, monitoring.events.JUMP):
            monitoring.register_callback(_TOOL, event, self._watch)
        monitoring.set_events(_TOOL, monitoring.events.LINE | monitoring.events.JUMP)

    def _watch(self, code: CodeType, *place: int) -> Any:
        """Past the deadline every line of the student's raises, those of a bare `except:` too."""
        if not code.co_filename.startswith(_STUDENT):
            return vars(sys)["monitoring"].DISABLE
        if time.monotonic() > self._deadline:
            raise time_limit.OutOfTime

    def _finishes(self, work: Callable[[], object], seconds: float) -> bool:
        self._beat()
        outer, self._deadline = self._deadline, time.monotonic() + seconds
        try:
            with suppress(time_limit.OutOfTime):
                work()
            return time.monotonic() <= self._deadline
        finally:
            self._deadline = max(outer, time.monotonic() + _SECONDS)

    def _display(self, data: Json, raw: bool = True) -> None:
        self._outputs = [*self._outputs[-40:], {"text": self._printed.text}, {"html": data.get("text/html", "")}]
        self._printed.text = ""

    def run(self, text: str) -> str:
        """Takes a Job and returns a Result, as JSON: see static/python.js."""
        job, code = json.loads(text), ""
        module = sys.modules["student"] = ModuleType("student")
        self._outputs, self._printed.text = [], ""
        with redirect_stdout(self._printed), redirect_stderr(self._printed):
            for source in job["before"]:
                self._execute(source, vars(module))
            self._outputs, self._printed.text = [], ""
            if exercise := job.get("exercise"):
                vars(module).pop(exercise["function"], None)
            problem = next(filter(None, (self._execute(source, vars(module)) for source in job["sources"])), "")
        if exercise:
            function = vars(module).get(exercise["function"])
            code, problem = self._check(exercise, function, problem)
        return json.dumps({"code": code, "outputs": [*self._outputs, {"text": self._printed.text}], "message": problem})

    def _check(self, exercise: Json, function: object, problem: str) -> tuple[str, str]:
        if not callable(function):
            verdict = verdicts.Verdict("missing", problem or tr("{name} is not defined.", name=exercise["function"]))
        elif verdicts.is_starter(function, [exercise["starter"]]):
            verdict = verdicts.Verdict("not-started")
        else:
            print(problem, end="", file=self._printed)
            stages = {number: import_module(name).CASES for number, name in exercise["checks"].items()}
            verdict = verdicts.run_check(stages, exercise["id"], function, standin_client)
        name = f"{exercise['id']} {exercise['function']}"
        return verdict.code, verdicts.describe(name, verdict, tr("If you are stuck, take a hint."))

    def _execute(self, source: str, namespace: Json) -> str:
        """Prints the value of a last expression. Returns what went wrong, if anything did."""
        self._runs += 1
        name, problems = f"{_STUDENT}{self._runs}", []
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)

        def work() -> None:
            try:
                body = ast.parse(source).body
                last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
                exec(compile(ast.Module(body, []), name, "exec"), namespace)
                if isinstance(last, ast.Expr):
                    value = eval(compile(ast.Expression(last.value), name, "eval"), namespace)
                    print("" if value is None else repr(value), end="")
            except SyntaxError as error:
                lines = traceback.format_exception_only(error)
                problems.append("".join([f"{tr('line')} {error.lineno}:\n", *lines[len(lines) > 1 :]]))
            except NotHere as error:
                problems.append(f"{error} {tr('The check does not need it.')}")
            except (Exception, SystemExit) as error:
                problems.append(f"{type(error).__name__}: {str(error)[:2000]}\n{own_line(error)}")

        return "".join(problems) if self._finishes(work, _SECONDS) else tr("Stopped: the code was still running.")
