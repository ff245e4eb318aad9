"""The check of `my_agent`: it warns before it stops, and hands over its history."""

from collections.abc import Mapping
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.loops import Job, at_step
from course_lib.checks.session import Session
from course_lib.language import tr
from course_lib.simulator.api import Simulator
from course_lib.simulator.blocks import merged, of_type, text_in
from course_lib.simulator.context import Reply
from course_lib.simulator.wire import MESSAGES, Answer, Api, Json

from ...lesson11_retry_storms.ex4_my_agent.stocktaking import Step, finishes, overloaded, require_ending, stocktaking


def _circle(bench: Bench, length: int, rounds: int) -> list[Step]:
    books = bench.random.randrange(10, 90)
    return [{n % length: str(books + n % length)} for n in range(rounds)]


def _require_alarms(job: Job, wanted: list[int]) -> None:
    """`wanted` lists the rounds after which the model should be warned."""
    newest = [merged(request["messages"])[-1] for request in job.session.requests[1:]]
    if (rung := [n for n, turn in enumerate(newest, 1) if of_type(turn["content"], "text")]) != wanted:
        job.bench.fail(
            "no-alarm" if not rung else "alarm-mistimed" if wanted else "false-alarm",
            tr(
                "The rounds whose results came with a `text` block: {rung}. Expected: {wanted}.",
                rung=rung,
                wanted=wanted,
            ),
        )


def rings_and_then_stops(bench: Bench) -> None:
    for length in (1, 3):
        bench.given = tr("The model goes round a circle of {length} call(s).", length=length)
        job = stocktaking(bench, _circle(bench, length, 12))
        require_ending(job, job.run(), "stuck", length + 5, early="stopped-too-soon", late="circle-missed")
        _require_alarms(job, [length + 3])


def lets_polling_through(bench: Bench) -> None:
    bench.given = tr("Each reply makes the same two calls. One result changes every time.")
    _require_alarms(finishes(bench, [{1: "14", 2: f"{12 * n}%"} for n in range(7)], "flags-polling"), [])


def news_starts_the_count_again(bench: Bench) -> None:
    bench.given = tr("Three stale rounds, a new result, and three more stale rounds.")
    _require_alarms(finishes(bench, [{1: "14"}] * 4 + [{2: "14"}] * 4, "count-not-reset"), [4, 8])


def clears_a_history_with_an_alarm(bench: Bench) -> None:
    bench.given = tr("An alarm, and then a result so long that the history is cleared. budget=2000.")
    job = stocktaking(bench, [{1: "14"}] * 4 + [{2: "14 books; " * 1500}, {3: "9"}], audited=False)
    result = job.run(budget=2000)
    require_ending(job, result, "done", 7, early="stopped-too-soon", late="kept-asking")


class _Echo(Api):
    """Keeps a request as the client sent it, with the SDK's objects turned into JSON."""

    request: Json

    def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
        self.request = request
        return Answer(200, {"type": "message", "role": "assistant", "content": []})


def _require_history(session: Session, result: Any, ran: int) -> None:
    bench, echo = session.bench, _Echo()
    bench.require_keys(result, "status", "text", "messages")
    if not isinstance(result["messages"], list) or not result["messages"]:
        got = shown(result["messages"])
        bench.fail("history-incomplete", tr('"messages" is {got}, not a history.', got=got))
    more = {"role": "user", "content": tr("Go on.")}
    bench.make_client(echo).messages.create(model="none", max_tokens=1, messages=[*result["messages"], more])
    request: Json = session.requests[-1] | {"messages": echo.request["messages"]}
    bench.sent = request["messages"][:-1]  # so that the verdict shows the history that it speaks of
    if (answer := Simulator(lambda context: Reply("OK")).answer(MESSAGES, request, {})).status != 200:
        problem = answer.body["error"]["message"]
        bench.fail(
            "call-unanswered" if "tool_result" in problem else "history-rejected",
            tr('Nobody can go on from your "messages". The API says: {problem}', problem=problem),
        )
    turns = merged(bench.sent)
    if (kept := sum(len(of_type(turn["content"], "tool_result")) for turn in turns)) != ran:
        bench.fail(
            "history-incomplete",
            tr(
                'Calls that ran: {ran}. Results in "messages": {kept}. Whoever goes on must know just what was done.',
                ran=ran,
                kept=kept,
            ),
        )
    if result["status"] == "done" and session.text not in text_in(turns[-1]["content"]):
        bench.fail("answer-not-kept", tr('The model\'s answer is not at the end of "messages".'))


def hands_over_its_history(bench: Bench) -> None:
    error, two = OSError("locked"), _circle(bench, 2, 2)
    endings: list[tuple[str, list[Step], Json]] = [
        ("done", two, {}),
        ("done", two, {"script": at_step(3, "empty")}),
        ("stuck", _circle(bench, 1, 8), {}),
        ("circuit_open", [{n: error} for n in range(5)], {}),
        ("step_limit", two, {"max_steps": 2}),
        ("no_room", two, {"budget": 1}),
        ("schema_enforcement_failed", two, {"script": at_step(2, "schema_enforcement_failed")}),
    ]
    for status, steps, options in endings:
        bench.given = tr("A run that ends with {status!r}.", status=status)
        job = stocktaking(bench, steps, audited=False)
        result = job.run(**options)
        _require_history(job.session, result, len(job.ran))
    _require_history(*overloaded(bench), 1)


STAGE = True
CASES: list[Case] = [
    rings_and_then_stops,
    lets_polling_through,
    news_starts_the_count_again,
    clears_a_history_with_an_alarm,
    hands_over_its_history,
]
