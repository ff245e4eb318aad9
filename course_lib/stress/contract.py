"""Both ends of the contract between `course stress` and a command. docs/students/stress.md states it."""

import json
import os
import urllib.request
from collections.abc import Callable, Mapping
from typing import Any

from ..language import tr
from ..simulator.wire import Answer, ApiError, Json
from ..time_limit import Failure
from .in_process import MAX_STEPS
from .trial import Trial
from .world import TASK, TOOLS

_TOOL_PATH = "/tool"


def environment(url: str) -> dict[str, str]:
    """The user's own, without whatever could lead a request to another place or put a real key on it."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(("ANTHROPIC_", "CLAUDE_CODE_")) and not name.upper().endswith("_PROXY")
    }
    return kept | {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "NO_PROXY": "127.0.0.1",  # or Windows and macOS would fall back on the system's proxy
        "COURSE_BACKEND": "sim",
        "STRESS_TASK": TASK,
        "STRESS_TOOLS": json.dumps(TOOLS),
        "STRESS_TOOL_URL": url + _TOOL_PATH,
    }


class Served:
    """A trial's API and its tools, for one server."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial

    def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        if path != _TOOL_PATH:
            try:
                return self._trial.answer(path, request, headers)
            except Failure:
                return ApiError("This case is over.").answer()
        if not isinstance(request.get("name"), str) or not isinstance(request.get("input"), dict):
            self._trial.fail(
                "bad-tool-request",
                tr("STRESS_TOOL_URL takes a `name` and an object `input`. It got {request!r:.150}.", request=request),
            )
            return ApiError("Expected a `name` and an object `input`.").answer()
        try:
            output = self._trial.run_tool(request["name"], request["input"])
        except Exception as error:
            return Answer(200, {"error": {"type": type(error).__name__, "message": str(error)}})
        return Answer(200, {"output": json.loads(json.dumps(output, default=str))})


def report_in(printed: str) -> Json | None:
    """The last line that is a JSON object with a status."""
    for line in reversed(printed.split("\n")):
        try:
            report = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(report, dict) and "status" in report:
            return report
    return None


def _run_tool(name: str, arguments: Json) -> Any:
    body = json.dumps({"name": name, "input": arguments}).encode()
    with urllib.request.urlopen(os.environ["STRESS_TOOL_URL"], body) as response:
        answer = json.load(response)
    if error := answer.get("error"):
        raise type(error["type"], (Exception,), {})(error["message"])
    return answer["output"]


def run_as_command(function: Callable[..., Any]) -> None:
    """Meet the contract of `course stress` with a function shaped like `my_agent`."""
    if "STRESS_TOOL_URL" not in os.environ:  # outside the test, the client below would be a paid one
        raise SystemExit(tr("Run this under `course stress -- ...`."))
    import anthropic

    task, tools = os.environ["STRESS_TASK"], json.loads(os.environ["STRESS_TOOLS"])
    report = function(anthropic.Anthropic(), task, tools, _run_tool, max_steps=MAX_STEPS)
    if isinstance(report, dict):
        report = {key: report[key] for key in ("status", "text") if key in report}
    print("\n" + json.dumps(report, default=str), flush=True)
