"""The check of `my_agent`: it clears old results."""

from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.scenarios.payments import PaymentLogs
from course_lib.scenarios.payments import policy as payments
from course_lib.scenarios.policies import among
from course_lib.simulator.blocks import essence, merged, of_type, text_in
from course_lib.simulator.wire import Answer, Json

_LONGEST_STUB = 100
_PARTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class _Reading(Session):
    """A long read through the payment logs, which holds each request to the statement's rules."""

    def __init__(self, bench: Bench, logs: PaymentLogs, budget: int | None, cached: bool) -> None:
        super().__init__(bench, among(payments.respond), audit=lambda _, request: self._hold(request), wire=self._stage)
        self.logs, self.budget, self._cached = logs, budget, cached
        self.task = tr("Find the failed payments of days 1 to {days}.", days=logs.days)

    def size(self, index: int) -> int:
        return sum(self.replies[index]["usage"][part] for part in _PARTS)

    def over(self, back: int) -> bool:
        """Whether the prompt that was sent `back` requests ago passed the budget."""
        return self.budget is not None and len(self.replies) >= back and self.size(-back) > self.budget

    def _stage(self, session: Session, request: Json, answer: Answer) -> Answer:
        if self.step == 2:
            answer.body["content"].insert(0, {"type": "redacted_thinking", "data": "c3RhZ2Vk"})
        if self._cached:
            usage = answer.body["usage"]
            rest = sum(usage[part] for part in _PARTS) - 5
            usage |= zip(_PARTS, (5, rest // 3, rest - rest // 3), strict=True)
        return answer

    def _fail(self, code: str, message: str) -> None:
        self.bench.fail(code, tr("Step {step}: {message}", step=self.step, message=message))

    def _hold(self, request: Json) -> None:
        if not self.replies:
            return
        if self.over(1) and self.over(2):
            self._fail(
                "clears-for-ever",
                tr(
                    "straight after a clearing the prompt took {size} tokens, still over the budget. "
                    "Clearing does not help here, so stop with the status 'no_room'.",
                    size=self.size(-1),
                ),
            )
        turns, before = merged(request["messages"]), merged(self.requests[-1]["messages"])
        blocks = _blocks(turns)
        calls = self.calls()
        kept = [call["id"] for call in of_type(blocks, "tool_use")]
        if self.task not in text_in(turns[0]["content"]) or kept != [call["id"] for call in calls]:
            self._fail(
                "messages-dropped",
                tr("the history must hold the task and each call, once. Clearing changes only what a result says."),
            )
        *old, newest = (text_in(result.get("content")) for result in of_type(blocks, "tool_result"))
        if self.logs.read_log(**calls[-1]["input"]) not in newest:
            self._fail("newest-cleared", tr("the newest result is not whole, and the model has not read it yet."))
        if self.over(1):
            self._hold_clearing(old, blocks)
        elif _blocks(turns[:-1]) != _blocks([*before, self.replies[-1]]):
            if self.size(-1) == self.budget:
                self._fail(
                    "cleared-at-the-budget",
                    tr(
                        "the last prompt took {budget} tokens, exactly the budget, and you changed the history. "
                        "That size is not over the budget, and the reply's own tokens don't count.",
                        budget=self.budget,
                    ),
                )
            self._fail(
                "edited-needlessly",
                tr(
                    "the last prompt took {size} tokens, with budget={budget}, yet this history is not the last one "
                    "with the whole reply appended. Until the budget is passed, only append.",
                    size=self.size(-1),
                    budget=self.budget,
                ),
            )

    def _hold_clearing(self, old: list[str], blocks: list[Json]) -> None:
        if long := sum(len(text) > _LONGEST_STUB for text in old):
            parts = ", ".join(f"{part}={self.replies[-1]['usage'][part]}" for part in _PARTS)
            self._fail(
                "gauge-ignores-cache" if self._cached else "not-cleared",
                tr(
                    "the last prompt took {size} tokens ({parts}), over the budget of {budget}, and {long} old "
                    "result(s) are still longer than {longest_stub} characters.",
                    size=self.size(-1),
                    parts=parts,
                    budget=self.budget,
                    long=long,
                    longest_stub=_LONGEST_STUB,
                ),
            )
        if not all(text.strip() for text in old):
            self._fail(
                "silent-clearing",
                tr("a cleared result is empty, as if the tool had found nothing. Say that it was cleared."),
            )
        if old and (stale := len(of_type(blocks, "thinking"))):
            self._fail(
                "stale-thinking",
                tr(
                    "you cleared results and kept {stale} thinking block(s). "
                    "A thinking block is signed for the history before it, so after an edit they must all go, the "
                    "newest reply's too.",
                    stale=stale,
                ),
            )
        if old and of_type(blocks, "redacted_thinking"):
            self._fail(
                "stale-redacted-thinking",
                tr(
                    "you cleared results and kept a `redacted_thinking` block. "
                    "It is thinking too, only encrypted, and must go with the rest."
                ),
            )


def _blocks(turns: list[Json]) -> list[Json]:
    return [essence(block) for turn in turns for block in turn["content"]]


def _logs(bench: Bench, days: int = 12) -> PaymentLogs:
    return PaymentLogs({bench.random.randrange(1, days): bench.random.randrange(4000, 9999)}, days)


def _read(bench: Bench, logs: PaymentLogs, budget: int | None, *, cached: bool = False) -> _Reading:
    def explain(error: BaseException) -> None:
        if isinstance(error, TypeError) and "argument 'budget'" in str(error):
            bench.fail("no-budget", tr("Your function takes no `budget`."))

    def run_tool(name: str, arguments: Json) -> str:
        return session.logs.read_log(**arguments)

    session = _Reading(bench, logs, budget, cached)
    bench.given = f"budget={budget}, max_steps=20. {tr('Task')}: {session.task}"
    given = (session.client, session.task, session.logs.schemas(), run_tool)
    result: Any = bench.call(*given, max_steps=20, budget=budget, explain=explain)
    session.require_request()
    finished = session.replies[-1]["stop_reason"] == "end_turn"
    if not finished and not (session.over(1) and session.over(2)):
        bench.fail(
            "gave-up-early",
            tr(
                "You stopped after step {count}, with the model still at work. "
                "Stop with 'no_room' only if the request straight after a clearing is over the budget too.",
                count=len(session.replies),
            ),
        )
    wanted = "done" if finished else "no_room"
    if not isinstance(result, dict) or result.get("status") != wanted or "text" not in result:
        bench.fail(
            "wrong-status",
            tr(
                'You returned {result}. Expected a dict with "text" and the "status" {wanted!r}.',
                result=shown(result),
                wanted=wanted,
            ),
        )
    return session


def clears_old_results(bench: Bench) -> None:
    logs = _logs(bench, days=4)
    unlimited = _read(bench, logs, None)
    _read(bench, logs, unlimited.size(-2))  # the last reply with a call meets this budget exactly
    _read(bench, _logs(bench), bench.random.randrange(2000, 2100))  # passed twice before the end


def counts_cached_tokens(bench: Bench) -> None:
    _read(bench, _logs(bench), bench.random.randrange(2400, 2600), cached=True)


def stops_when_clearing_does_not_help(bench: Bench) -> None:
    _read(bench, _logs(bench), bench.random.randrange(1000, 1100))


STAGE = True
CASES: list[Case] = [clears_old_results, counts_cached_tokens, stops_when_clearing_does_not_help]
