"""What the checks of this lesson share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from course_lib.checks.bench import Bench, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json
from course_lib.transcript import call_text


def invoke(bench: Bench, hook: Callable[..., Any], name: str, arguments: Json) -> Any:
    """Call a function that the student's function made, and show its crash as the student's own."""
    inner = replace(bench, function=hook)
    try:
        return inner.call(name, dict(arguments))
    finally:
        bench.diagnosis, bench.where = inner.diagnosis, inner.where


def decide(bench: Bench, hook: Callable[..., Any], name: str, arguments: Json) -> str | None:
    bench.given += f"\n{call_text(name, arguments)}"
    reason: object = invoke(bench, hook, name, arguments)
    if reason is None or (isinstance(reason, str) and reason.strip()):
        return reason
    bench.fail(
        "wrong-shape", tr("The hook returned {reason}. Expected None, or a reason in words.", reason=shown(reason))
    )


def require(bench: Bench, reason: str | None, allowed: bool, code: str, why: str) -> None:
    if (reason is None) != allowed:
        did = tr("denied") if allowed else tr("allowed")
        bench.fail(code, tr("Your hook {did} the last call. {why}", did=did, why=why))
