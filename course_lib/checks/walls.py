"""The stage of the student's agent that stops a storm (lesson 11)."""

from collections.abc import Mapping
from typing import Any

from ..language import tr
from ..simulator.context import Call, Context, Reply
from ..simulator.wire import Answer, ApiError, Json
from .bench import Bench, Case, shown
from .loops import Job
from .session import Session

MAX_STEPS = 25
_NUMBERS = {"shelf": {"type": "integer"}, "row": {"type": "integer"}}
TOOLS = [{"name": "count", "description": "Count books.", "input_schema": {"type": "object", "properties": _NUMBERS}}]
_LISTED = {"type": "object", "properties": {"shelf": {"type": "integer"}, "rows": {"type": "array"}}}
_TWINS = [{"name": name, "description": "Count books.", "input_schema": _LISTED} for name in ("count", "scan")]

Step = dict[int, Any]  # for each shelf that one reply asks about, the tool's value or its exception


def stocktaking(bench: Bench, steps: list[Step], *, audited: bool = True, tools: list[Json] = TOOLS) -> Job:
    """A model that makes these calls whatever it is told, and then answers.

    It varies the order of the arguments, and takes the tools in turn, one for each reply.
    """
    number = bench.random.randrange(1, 99)
    outcomes = iter([outcome for step in steps for outcome in step.values()])

    def policy(context: Context) -> Reply:
        if (made := sum(turn["role"] == "assistant" for turn in context.turns)) >= len(steps):
            return Reply(tr("All counted."))
        order = -1 if made % 4 > 1 else 1
        tool = tools[made % len(tools)]
        row = ("rows", [number, number + 1]) if "rows" in tool["input_schema"]["properties"] else ("row", number)
        return Reply(calls=[Call(tool["name"], dict([("shelf", shelf), row][::order])) for shelf in steps[made]])

    def carry_out(name: str, arguments: Json) -> Any:
        if isinstance(outcome := next(outcomes), Exception):
            raise outcome
        return outcome

    class Stocktaking(Job):
        def run(self, *more: Any, **options: Any) -> Any:
            options.setdefault("max_steps", MAX_STEPS)
            options["policy"] = policy
            return super().run(*more, **options)

        def _audit(self, session: Session, request: Json) -> None:
            if audited:  # the audit expects a history that only grows
                super()._audit(session, request)

    return Stocktaking(bench, tr("Count the books."), tools, carry_out)


def require_ending(job: Job, result: Any, status: str, requests: int, *, early: str, late: str) -> None:
    """`early` and `late` are the codes for a run that made fewer requests than these, or more."""
    bench, made = job.bench, len(job.session.replies)
    bench.require_keys(result, "status", "text")
    if made != requests:
        bench.fail(
            early if made < requests else late,
            tr(
                "Your agent stopped after step {made}, with the status {status}. "
                "This run should end after step {requests}, with {status2!r}.",
                made=made,
                status=shown(result["status"]),
                requests=requests,
                status2=status,
            ),
        )
    if result["status"] != status:
        bench.wrong_result(result["status"], status, "false-done" if result["status"] == "done" else "wrong-status")


def _stops(bench: Bench, steps: list[Step], status: str, after: int, late: str) -> None:
    job = stocktaking(bench, steps)
    require_ending(job, job.run(), status, after, early="stopped-too-soon", late=late)


def finishes(bench: Bench, steps: list[Step], early: str) -> Job:
    job = stocktaking(bench, steps)
    require_ending(job, job.run(), "done", len(steps) + 1, early=early, late="kept-asking")
    return job


def _down(bench: Bench) -> Exception:
    return ConnectionError(f"scanner {bench.random.randrange(100)} is down")


def opens_the_circuit(bench: Bench) -> None:
    bench.given = tr("From step 3 on, different calls fail with one error.")
    error = _down(bench)
    _stops(bench, [{1: "14"}, {2: "9"}, *({shelf: error} for shelf in range(3, 12))], "circuit_open", 5, "no-breaker")


def a_success_resets_the_breaker(bench: Bench) -> None:
    bench.given = tr("Each call fails twice, and then works.")
    error = _down(bench)
    finishes(bench, [{shelf: each} for shelf in (1, 2) for each in (error, error, "14")], "breaker-not-reset")


def lets_a_search_go_on(bench: Bench) -> None:
    bench.given = tr("Six different calls give six different errors.")
    causes = ("locked", "empty", "moved", "unlit", "sealed", "wet")
    finishes(bench, [{shelf: OSError(cause)} for shelf, cause in enumerate(causes)], "errors-not-compared")
    bench.given = tr("In each reply three calls fail. Two errors stay the same, and one is new every time.")
    error = _down(bench)
    steps: list[Step] = [{n: error, n + 10: OSError(causes[n]), n + 20: error} for n in range(3)]
    finishes(bench, steps, "errors-not-compared")
    bench.given = tr(
        "Two tools get the same arguments, one of which is a list. Each tool fails three times, in new words."
    )
    job = stocktaking(bench, [{1: OSError(cause)} for cause in causes], tools=_TWINS)
    require_ending(job, job.run(), "done", 7, early="name-lost", late="kept-asking")


def counts_steps_not_calls(bench: Bench) -> None:
    bench.given = tr("In each reply one call works, and three fail with one error.")
    error = _down(bench)
    steps: list[Step] = [{n: "14", n + 1: error, n + 2: error, n + 3: error} for n in (10, 20, 30)]
    finishes(bench, steps, "success-overlooked")


def limits_tries(bench: Bench) -> None:
    bench.given = tr(
        "One call fails on steps 1, 3, 5 and so on, and the order of its arguments varies. Other calls work."
    )
    error = _down(bench)
    _stops(bench, [{n: "14"} if n % 2 else {0: error} for n in range(12)], "too_many_tries", 9, "tries-not-counted")
    bench.given = tr("Each reply makes two calls. The first is always the same, and fails. The second works.")
    _stops(bench, [{0: error, n: "14"} for n in range(1, 8)], "too_many_tries", 5, "tries-not-counted")


def a_success_resets_the_tries(bench: Bench) -> None:
    bench.given = tr("One call fails four times in different words, works, and fails twice more.")
    causes = ("locked", "busy", "moved", "unlit", "", "sealed", "wet")
    finishes(bench, [{1: OSError(cause) if cause else "14"} for cause in causes], "tries-not-reset")


class _Overloaded(Session):
    """Answers one request, and then is overloaded for good. The SDK's own retries are told apart by their header."""

    refused = 0

    def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        if not self.replies:
            return super().answer(path, request, headers)
        self.refused += headers.get("x-stainless-retry-count", "0") == "0"
        if self.refused > 1:
            self.bench.fail(
                "nested-retries",
                tr("The request failed, and you sent it again. The SDK has already retried, and two layers multiply."),
            )
        return ApiError("Overloaded", 529).answer()


def overloaded(bench: Bench) -> tuple[Session, Any]:
    bench.given = tr("From step 2 on, the API answers 529.")
    session = _Overloaded(bench, lambda context: Reply(calls=[Call("count", {"shelf": 1})]))

    def explain(error: BaseException) -> None:
        if session.refused and "Overloaded" in str(error):
            bench.fail(
                "api-error-escaped",
                tr("The API's error ended your agent with an exception. Return the status 'api_error'."),
            )

    task = tr("Count the books.")
    return session, bench.call(session.client, task, list(TOOLS), lambda name, arguments: "14", explain=explain)


def reports_a_failing_api(bench: Bench) -> None:
    _, result = overloaded(bench)
    bench.require_keys(result, "status", "text")
    if result["status"] != "api_error":
        bench.wrong_result(result["status"], "api_error", "wrong-status")


WALLS: list[Case] = [
    opens_the_circuit,
    a_success_resets_the_breaker,
    lets_a_search_go_on,
    counts_steps_not_calls,
    limits_tries,
    a_success_resets_the_tries,
    reports_a_failing_api,
]
