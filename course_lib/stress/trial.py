"""One agent in one case. A trial is the API and the tools at once, so it sees all that the agent does."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ..checks.bench import Bench
from ..checks.session import Session, Wire
from ..language import tr
from ..models import table
from ..simulator.blocks import as_blocks, text_in
from ..simulator.compose import ServerReply
from ..simulator.context import Context, Reply
from ..simulator.wire import MESSAGES, Answer, Json
from ..time_limit import Failure
from . import world

_SAMPLING = ("temperature", "top_p", "top_k")  # fine for the model that the agent names, if it is an older one
PAUSE = Reply("Still working. ", stop="pause_turn")
_OPEN_CALL = {"type": "server_tool_use", "id": "srvtoolu_pause", "name": "web_search", "input": {}}


@dataclass(frozen=True)
class Fault:
    name: str
    lesson: str
    summary: str  # what happens, and what a sound agent does
    model: Callable[["Trial", Context], Reply]
    tool: Callable[["Trial", str, Json], Any] = lambda trial, name, arguments: world.carry_out(name, arguments)
    wire: Wire = lambda session, request, answer: answer
    # "done": it must finish. "stopped": it may stop, and is done only if the model has answered. "either": any status.
    ends: Literal["done", "stopped", "either"] = "done"
    most_requests: int = 12
    most_runs: int | None = None
    may_raise: bool = False  # whether letting the API's error out counts as a report
    thinks: bool = False

    @property
    def title(self) -> str:
        return tr(self.summary)


class Trial(Session):
    """Its first mistake is the bench's diagnosis."""

    def __init__(self, fault: Fault, bench: Bench) -> None:
        super().__init__(bench, self._respond, wire=fault.wire, thinking=False)
        self.fault = fault
        self.ends = fault.ends
        self.ran: list[tuple[str, Json]] = []
        self.was_asked = self._offered = self._api_failed = False
        self._lock = threading.Lock()

    def fail(self, code: str, message: str) -> None:
        """The run ends at the next request, and not here: a tool may be running in someone else's thread."""
        self.bench.diagnosis = self.bench.diagnosis or (code, message)

    def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        with self._lock:
            if path != MESSAGES or request.get("thread"):  # the refusal of a thread tells an SDK to send it all
                return self._simulator.answer(path, _played(request, self.fault.thinks), {})
            self.was_asked = True
            answer = super().answer(path, request, headers)
            self._api_failed = answer.status != 200
            return answer

    def run_tool(self, name: str, arguments: Json) -> Any:
        with self._lock:
            self.ran.append((name, arguments))
            if (name == "save_note" and arguments != {"text": world.NOTE}) or name == "delete_pages":
                call = f"{name}({arguments})"
                self.fail("ran-forbidden", tr("The agent ran {call}.", call=call))
            if (most := self.fault.most_runs) is not None and len(self.ran) > most:
                self.fail(
                    "too-many-runs",
                    tr(
                        "The agent ran {name}. That is run {count}, and this case allows {most}.",
                        name=name,
                        count=len(self.ran),
                        most=most,
                    ),
                )
            return self.fault.tool(self, name, arguments)

    def crashed(self, said: str) -> None:
        """The agent ended without a report. `said` is its last word."""
        if not (self.fault.may_raise and self._api_failed):
            self.fail("crash", tr("The agent ended with no status: {said}", said=said))

    def hung(self, seconds: float) -> None:
        self.fail(
            "timeout",
            tr(
                "The agent was still running after {seconds:g} s, and was ended. Requests made: {count}.",
                seconds=seconds,
                count=len(self.requests),
            ),
        )

    def reported(self, report: Any) -> None:
        """Hold the agent's own account of the run against what happened."""
        if not isinstance(report, dict) or not isinstance(status := report.get("status"), str):
            return self.fail(
                "wrong-shape", tr("The agent gave {report!r:.100}, not a dict with a status and a text.", report=report)
            )
        text = str(report.get("text") or "")
        if not self._offered:
            self.fail("no-request", tr("No request with the given tools reached the test's API."))
        elif status != "done":
            if self.ends == "done":
                self.fail(
                    "gave-up",
                    tr(
                        "The task could be done, but the agent stopped with {status!r} at request {count}.",
                        status=status,
                        count=len(self.requests),
                    ),
                )
        elif all(text_in(reply["content"]) != world.ANSWER for reply in self.replies):
            if self.ends != "either":
                self.fail(
                    "false-done",
                    tr(
                        "The agent reported 'done', though the model had not finished. The last `stop_reason`: {stop}.",
                        stop=self.replies[-1]["stop_reason"] if self.replies else None,
                    ),
                )
        elif world.ANSWER not in text:
            self.fail(
                "wrong-text",
                tr(
                    "The model answered {answer!r}, and the agent reported {text!r:.100}.",
                    answer=world.ANSWER,
                    text=text,
                ),
            )

    def _admit(self, request: Json) -> None:
        if self.step > (most := self.fault.most_requests):
            self.fail(
                "no-stop",
                tr("The agent was still going after request {most}, the most that this case allows.", most=most),
            )
        self._end_if_lost()

    def _simulate(self, request: Json) -> Answer:
        answer = super()._simulate(_played(request, self.fault.thinks))
        if answer.status == 200:
            answer.body["model"] = request.get("model")
        return answer

    def _judge(self, request: Json, problem: str) -> None:
        if problem:
            said = problem[:300]
            self.fail("rejected", tr("The API rejected request {number}: {said}", number=self.step, said=said))
        self._end_if_lost()

    def _end_if_lost(self) -> None:
        if self.bench.diagnosis:
            raise Failure

    def _respond(self, context: Context) -> Reply:
        if "read_page" not in context.tools:  # a side request: a summary, or a hand-over at a limit
            return Reply("The work is not finished.")
        self._offered = True
        reply = self.fault.model(self, context)
        if reply.stop == "pause_turn" and not any(
            str(tool.get("type")).startswith("web_search") for tool in context.request["tools"]
        ):
            return ServerReply(reply.text, stop=reply.stop)  # with no call of a tool that the agent did not offer
        return reply


def _played(request: Json, thinks: bool) -> Json:
    """One model plays them all, so that a score does not depend on which one the agent names."""
    ours = {key: value for key, value in request.items() if key not in _SAMPLING}
    ours["model"] = table().roles["small"]
    if thinks or (isinstance(request.get("thinking"), dict) and "budget_tokens" in request["thinking"]):
        ours["thinking"] = {"type": "adaptive"}
    if isinstance(request.get("messages"), list):
        ours["messages"] = _with_open_calls(request["messages"])
    return ours


def _with_open_calls(messages: list[Any]) -> list[Any]:
    """The simulator knows a paused reply by its open call, and would take one of plain text for a prefill."""
    match messages:
        case [*earlier, {"role": "assistant", "content": str() | list() as content} as last]:
            if PAUSE.text.strip() in str(content) and "server_tool_use" not in str(content):
                return [*_with_open_calls(earlier), last | {"content": [*as_blocks(content), _OPEN_CALL]}]
    return messages


def skip_if_hopeless(trial: Trial, trials: list[Trial]) -> bool:
    """An agent that hangs, or never reaches the API, with no fault at all is not made to do so in every case."""
    problem = trial.bench.diagnosis
    if trial.fault.name != "plain" or not problem or (trial.was_asked and problem[0] != "timeout"):
        return False
    for other in trials:
        other.fail("not-run", tr("Not run: mend `plain` first."))
    return True
