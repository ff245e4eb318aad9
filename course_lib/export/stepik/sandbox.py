"""Runs on Stepik, around a student's code: takes the challenge before it, and prints the verdict after it."""

import json
import os
import re
import sys
from dataclasses import dataclass, replace
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from ...checks import standin
from ...checks.verdict import Verdict, describe, is_starter, run_check
from ...language import set_language, tr

CHALLENGE = "challenge-"


@dataclass
class Sandbox:
    exercise: str
    function: str
    checks: dict[str, str]  # the module with the cases of each of its stages
    language: str
    starter: str

    def __post_init__(self) -> None:
        self._challenge = sys.stdin.read().strip()
        set_language(self.language)
        sdk, types = ModuleType("anthropic"), ModuleType("anthropic.types")
        vars(types).update(standin.TYPES)
        vars(sdk).update(standin.ERRORS, types=types)
        sys.modules.update({"anthropic": sdk, "anthropic.types": types})

    def finish(self, namespace: dict[str, Any]) -> NoReturn:
        stages = {number: import_module(module).CASES for number, module in self.checks.items()}
        if "course_lib.checks.session" in sys.modules:
            namespace.setdefault("client", _spare_client())
        if not callable(function := namespace.get(self.function)):
            verdict = Verdict("missing", tr("{function} is not defined.", function=self.function))
        elif is_starter(function, [self.starter]):
            verdict = Verdict("not-started")
        else:
            verdict = run_check(stages, self.exercise, function, standin.standin_client)
        text = self._words(verdict)
        if self._challenge.startswith(CHALLENGE):  # or else the student has pressed Run, and will read this
            text = json.dumps({"challenge": self._challenge, "code": verdict.code, "feedback": text})
        sys.stdout.flush()
        os.write(1, f"\n{text}\n".encode(errors="replace"))
        os._exit(0)  # a thread that the student's code left running must neither print nor hold the process

    def _words(self, verdict: Verdict) -> str:
        where = re.sub(r"(?m)^(\S+), \w+ \d+:", r"\1:", verdict.where)  # the line's number counts the hidden header too
        advice = tr("The hints are under the statement.")
        return describe(f"{self.exercise} {self.function}", replace(verdict, where=where), advice)


def _spare_client() -> Any:
    """A notebook has a global `client`. Code that uses it, and not its argument, must be told so, and not crash."""
    from ...scenarios.policies import uncovered
    from ...simulator.api import Simulator

    return standin.standin_client(Simulator(uncovered))
