"""The simulator as a check uses it: it keeps what was sent, stages faults, and stops at the first mistake."""

import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any

from ..language import tr
from ..scenarios.policies import uncovered
from ..simulator import staging
from ..simulator.api import Simulator
from ..simulator.blocks import blocks_in, of_type, text_in
from ..simulator.context import Policy
from ..simulator.shape import check_shape
from ..simulator.wire import MESSAGES, Answer, Api, ApiError, Json
from ..time_limit import Insistent
from .bench import Bench
from .rejections import explain_history, explain_rejection

_READY_MADE_LOOPS = ("course_lib.agent.loop", "anthropic.lib.tools")
_MOST_REQUESTS = 40

Script = Callable[[int, Json], str]  # for a step and its request: "ok", "cut", or an outcome of sim.staging


class Session:
    def __init__(
        self,
        bench: Bench,
        policy: Policy = uncovered,  # enough for a check that only asks whether a request is accepted
        script: Script = lambda step, request: "ok",
        audit: Callable[["Session", Json], None] = lambda session, request: None,
        *,
        thinking: bool = True,  # asked of every model, so that the verdict is the same for all
    ) -> None:
        bench.sent = []
        self.bench = bench
        self.requests: list[Json] = []
        self.replies: list[Json] = []
        self.client = bench.make_client(self)
        self._simulator, self._script, self._audit = Simulator(policy, thinks=thinking), script, audit

    @property
    def step(self) -> int:
        """The number of the request that is being made."""
        return len(self.replies) + 1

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
            return self._message(request) if path == MESSAGES else self._simulator.answer(path, request, {})

    def _message(self, request: Json) -> Answer:
        if self.bench.diagnosis:  # a bare `except:` swallowed the Failure
            raise Insistent
        self._refuse_shortcuts()
        try:
            check_shape(request, counting=False)
        except ApiError as error:
            self.bench.sent = []
            self.bench.note_line()
            explain_history(self.bench, self.step, request.get("messages"))
            explain_rejection(self.bench, self.step, str(error), request, self.calls())
        self.bench.sent = request["messages"]
        answer = self._simulate(request)
        problem = answer.body["error"]["message"] if answer.status != 200 else ""
        if not problem or "`signature`" in problem:  # an audit says more about a changed history than that error does
            self._audit(self, request)
        if problem:
            explain_rejection(self.bench, self.step, problem, request, self.calls())
        self.requests.append(request)
        self.replies.append(answer.body)
        return answer

    def _simulate(self, request: Json) -> Answer:
        outcome = self._script(self.step, request)
        answer = self._simulator.answer(MESSAGES, request, {staging.HEADER: "ok" if outcome == "cut" else outcome})
        if outcome == "cut" and answer.status == 200:
            room = max(answer.body["usage"]["output_tokens"] - 6, 1)
            return self._simulator.answer(MESSAGES, request | {"max_tokens": room}, {})
        return answer

    def _refuse_shortcuts(self) -> None:
        modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe())]
        if any(module.startswith(_READY_MADE_LOOPS) for module in modules):
            self.bench.fail(
                "borrowed-loop", tr("The request came from a ready-made agent. Here the loop is yours to write.")
            )
        if self.step > _MOST_REQUESTS:
            self.bench.fail(
                "endless",
                tr(
                    "Your loop had made {most_requests} requests and was still going. It needs a fuse.",
                    most_requests=_MOST_REQUESTS,
                ),
            )


def reply_with(bench: Bench, content: list[Json]) -> Any:
    """A reply with these blocks, as the client would hand it to a student."""

    class Canned(Api):
        def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
            stop = "tool_use" if of_type(content, "tool_use") else "end_turn"
            return Answer(200, {"type": "message", "role": "assistant", "content": content, "stop_reason": stop})

    return bench.make_client(Canned()).messages.create(model="none", max_tokens=1, messages=[])
