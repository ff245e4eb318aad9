"""The one harness of faults: it plays the API, keeps what was sent, stages faults, and stops at the first mistake.

An exercise's check uses it as it is. The stress test's `Trial` changes only what it admits and how it judges.
"""

import sys
from collections.abc import Callable, Mapping
from types import FrameType

from ..language import tr
from ..scenarios.policies import uncovered
from ..simulator import staging
from ..simulator.api import Simulator
from ..simulator.blocks import blocks_in, text_in
from ..simulator.context import Policy
from ..simulator.shape import check_shape
from ..simulator.wire import MESSAGES, Answer, ApiError, Json
from ..time_limit import Insistent
from .bench import Bench
from .rejections import explain_history, explain_rejection

_READY_MADE_LOOPS = ("course_lib.agent.loop", "anthropic.lib.tools")
_MOST_REQUESTS = 40

Script = Callable[[int, Json], str]  # for a step and its request: "ok", "cut", or an outcome of sim.staging
Wire = Callable[["Session", Json, Answer], Answer]  # for a request, what becomes of its reply on the way


class Session:
    def __init__(
        self,
        bench: Bench,
        policy: Policy = uncovered,  # enough for a check that only asks whether a request is accepted
        script: Script = lambda step, request: "ok",
        audit: Callable[["Session", Json], None] = lambda session, request: None,
        *,
        wire: Wire = lambda session, request, answer: answer,
        thinking: bool = True,  # asked of every model, so that the verdict is the same for all
    ) -> None:
        bench.sent = []
        self.bench = bench
        self.requests: list[Json] = []
        self.replies: list[Json] = []
        self.client = bench.make_client(self)
        self._simulator, self._script, self._audit = Simulator(policy, thinks=thinking), script, audit
        self._wire = wire

    @property
    def step(self) -> int:
        """The number of the request that is being made."""
        return len(self.requests) + 1

    @property
    def text(self) -> str:
        return text_in(self.replies[-1]["content"])

    def calls(self) -> list[Json]:
        """The calls that the model has asked for in complete replies."""
        asking = [reply for reply in self.replies if reply["stop_reason"] == "tool_use"]
        return blocks_in(asking, "tool_use")

    def require_request(self) -> None:
        if not self.replies:
            self.bench.fail(
                "no-request", tr("Your function never asked the model through the `client` that it was given.")
            )

    def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        with self.bench.our_part():
            if path != MESSAGES:
                return self._simulator.answer(path, request, {})
            self._admit(request)
            answer = self._simulate(request)
            self._judge(request, answer.body["error"]["message"] if answer.status != 200 else "")
            answer = self._wire(self, request, answer)
            self.requests.append(request)
            if answer.status == 200:
                self.replies.append(answer.body)
            return answer

    def _admit(self, request: Json) -> None:
        if self.bench.diagnosis:  # a bare `except:` swallowed the Failure
            raise Insistent
        self._refuse_shortcuts()
        last, messages = (self.requests or [{"messages": []}])[-1], request.get("messages")
        same_head = all(request.get(key) == last.get(key) for key in ("tools", "system"))
        goes_on = isinstance(messages, list) and messages[: len(last["messages"])] == last["messages"]
        try:
            check_shape(request, counting=False, known_head=same_head, known_messages=len(last["messages"]) * goes_on)
        except ApiError as error:
            self.bench.sent = []
            self.bench.note_line()
            explain_history(self.bench, self.step, request.get("messages"))
            explain_rejection(self.bench, self.step, str(error), request, self.calls())
        self.bench.sent = request["messages"]

    def _judge(self, request: Json, problem: str) -> None:
        """`problem` is the API's reason, if it has rejected the request."""
        if not problem or "`signature`" in problem:  # an audit says more about a changed history than that error does
            self._audit(self, request)
        if problem:
            explain_rejection(self.bench, self.step, problem, request, self.calls())

    def _simulate(self, request: Json) -> Answer:
        outcome = self._script(self.step, request)
        answer = self._simulator.answer(MESSAGES, request, {staging.HEADER: "ok" if outcome == "cut" else outcome})
        if outcome == "cut" and answer.status == 200:
            room = max(answer.body["usage"]["output_tokens"] - 6, 1)
            return self._simulator.answer(MESSAGES, request | {"max_tokens": room}, {})
        return answer

    def _refuse_shortcuts(self) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and not frame.f_globals.get("__name__", "").startswith(_READY_MADE_LOOPS):
            frame = frame.f_back
        if frame:
            self.bench.fail(
                "borrowed-loop", tr("The request came from a ready-made agent. Here the loop is yours to write.")
            )
        if self.step > _MOST_REQUESTS:
            self.bench.fail(
                "endless",
                tr(
                    "Your loop had made {most_requests} requests and was still going. It needs a step limit.",
                    most_requests=_MOST_REQUESTS,
                ),
            )
