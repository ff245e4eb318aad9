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
    starters: list[str]

    def __post_init__(self) -> None:
        self._challenge = sys.stdin.read().strip()
        set_language(self.language)
        sdk, types = ModuleType("anthropic"), ModuleType("anthropic.types")
        vars(types).update(standin.TYPES)
        vars(sdk).update(standin.ERRORS, types=types)
        sys.modules.update({"anthropic": sdk, "anthropic.types": types})

    def finish(self, namespace: dict[str, Any]) -> NoReturn:
        self._stages = {number: import_module(module).CASES for number, module in self.checks.items()}
        if "course_lib.checks.session" in sys.modules:
            namespace.setdefault("client", _spare_client())
        code, text = self._outcome(namespace.get(self.function))
        if self._challenge.startswith(CHALLENGE):  # or else the student has pressed Run, and will read this
            text = json.dumps({"challenge": self._challenge, "code": code, "feedback": text})
        sys.stdout.flush()
        os.write(1, f"\n{text}\n".encode(errors="replace"))
        os._exit(0)  # a thread that the student's code left running must neither print nor hold the process

    def _outcome(self, function: object) -> tuple[str, str]:
        if not callable(function):
            missing = tr("{function} is not defined.", function=self.function)
            return "missing", self._words(Verdict("missing", missing))
        verdict = run_check(self._stages, self.exercise, function, standin.standin_client)
        if not is_starter(function, self.starters):
            return verdict.code, self._words(verdict)
        text = self._words(Verdict("not-started"))
        if not verdict.passed and not re.search(r"^\s*\.\.\.", self.starters[0], re.M):
            # In a notebook one would run the given code to see what is wrong with it.
            text += tr("\n\nThe code as it stands:\n")
            text += self._words(verdict).partition("\n")[2]
        return "not-started", text

    def _words(self, verdict: Verdict) -> str:
        where = re.sub(r"(?m)^(\S+), \w+ \d+:", r"\1:", verdict.where)  # the line's number counts the hidden header too
        advice = tr("The hints are under the statement.")
        return describe(f"{self.exercise} {self.function}", replace(verdict, where=where), advice)


def _spare_client() -> Any:
    """A notebook has a global `client`. Code that uses it, and not its argument, must be told so, and not crash."""
    from ...scenarios.policies import uncovered
    from ...simulator.api import Simulator

    return standin.standin_client(Simulator(uncovered))
