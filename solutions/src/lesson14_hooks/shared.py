"""What the checks of this lesson share."""

from collections.abc import Callable
from typing import Any

from course_lib.checks.bench import Bench, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json
from course_lib.transcript import call_text


def decide(bench: Bench, hook: Callable[..., Any], name: str, arguments: Json) -> str | None:
    bench.given += f"\n{call_text(name, arguments)}"
    reason: object = bench.call_other(hook, name, dict(arguments))
    if reason is None or (isinstance(reason, str) and reason.strip()):
        return reason
    bench.fail(
        "wrong-shape", tr("The hook returned {reason}. Expected None, or a reason in words.", reason=shown(reason))
    )


def require(bench: Bench, reason: str | None, allowed: bool, code: str, why: str) -> None:
    if (reason is None) != allowed:
        did = tr("denied") if allowed else tr("allowed")
        bench.fail(code, tr("Your hook {did} the last call. {why}", did=did, why=why))
