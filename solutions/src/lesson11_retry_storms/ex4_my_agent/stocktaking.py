"""A scripted model that counts books, for the stages of `my_agent` that must stop in time."""

from collections.abc import Mapping
from typing import Any

from course_lib.checks.bench import Bench, shown
from course_lib.checks.loops import Job
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.simulator.context import Call, Context, Reply
from course_lib.simulator.wire import Answer, ApiError, Json

MAX_STEPS = 25
NUMBERS = {"shelf": {"type": "integer"}, "row": {"type": "integer"}}
TOOLS = [{"name": "count", "description": "Count books.", "input_schema": {"type": "object", "properties": NUMBERS}}]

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
                "This run should end after step {requests}, with {wanted!r}.",
                made=made,
                status=shown(result["status"]),
                requests=requests,
                wanted=status,
            ),
        )
    if result["status"] != status:
        bench.wrong_result(result["status"], status, "false-done" if result["status"] == "done" else "wrong-status")


def finishes(bench: Bench, steps: list[Step], early: str) -> Job:
    job = stocktaking(bench, steps)
    require_ending(job, job.run(), "done", len(steps) + 1, early=early, late="kept-asking")
    return job


class Overloaded(Session):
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
    session = Overloaded(bench, lambda context: Reply(calls=[Call("count", {"shelf": 1})]))

    def explain(error: BaseException) -> None:
        if session.refused and "Overloaded" in str(error):
            bench.fail(
                "api-error-escaped",
                tr("The API's error ended your agent with an exception. Return the status 'api_error'."),
            )

    task = tr("Count the books.")
    return session, bench.call(session.client, task, list(TOOLS), lambda name, arguments: "14", explain=explain)
