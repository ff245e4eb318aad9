"""The check of `retry_until`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Answer, Api, Json


def _sdk_error(bench: Bench, status: int) -> Exception:
    """What the client raises for this status, so that an answer may catch the SDK's own classes."""

    class Failing(Api):
        def answer(self, path: str, request: Json, headers: Mapping[str, str]) -> Answer:
            return Answer(status, {"type": "error", "error": {"type": "error", "message": f"HTTP {status}"}})

    try:
        bench.make_client(Failing()).with_options(max_retries=0).messages.create(model="-", max_tokens=1, messages=[])
    except Exception as error:
        return error
    raise AssertionError(status)


@dataclass(repr=False)
class Clock:
    """A service and its pretend clock. The last of `statuses` repeats."""

    bench: Bench
    statuses: list[int]
    takes: int
    time: float
    sent: int = 0
    waits: list[float] = field(default_factory=list)
    error: Exception | None = None

    def now(self) -> float:
        return self.time

    def sleep(self, seconds: float) -> None:
        self.bench.require_values(seconds)
        self.waits.append(seconds)
        self.time += seconds

    def send(self) -> str:
        status = self.statuses[min(self.sent, len(self.statuses) - 1)]
        self.sent, self.time = self.sent + 1, self.time + self.takes
        if self.sent > 40:
            self.bench.fail("endless", tr("40 attempts, and no end in sight."))
        if status == 200:
            return f"receipt {self.time}"
        self.error = _sdk_error(self.bench, status)
        raise self.error


def _rule(code: str) -> str:
    return {
        "wrong-waits": tr("The waits start at 1 and double."),
        "gave-up-early": tr("You gave up on an error that may pass, with time still left."),
        "retries-a-success": tr("The first result ends the work."),
        "retries-a-lasting-error": tr("Waiting won't cure this error."),
        "waits-past-deadline": tr("By `clock`, a wait must end before the deadline."),
        "attempts-take-time": tr("The attempts take time too."),
    }[code]


def _retrying(bench: Bench, statuses: list[int], takes: int, seconds: int, waits: list[int], code: str) -> None:
    line = Clock(bench, statuses, takes, bench.random.randrange(1000, 9000))
    bench.given = tr(
        "Answers: {statuses}, the last for ever. An attempt takes {takes} s. seconds={seconds}. "
        "The clock starts at {time}.",
        statuses=statuses,
        takes=takes,
        seconds=seconds,
        time=line.time,
    )

    def let_out(error: BaseException) -> None:
        if error in bench.staged:
            raise error

    raised = None
    try:
        got = bench.call(line.send, seconds, line, explain=let_out)
    except Exception as error:
        got = raised = error
    if not line.sent:
        bench.fail("no-request", tr("Your function never called `send`."))
    if line.waits != waits or line.sent != len(waits) + 1:
        pace = line.waits[: len(waits)] != waits[: len(line.waits)]
        code = "wrong-waits" if pace else code if len(line.waits) >= len(waits) else "gave-up-early"
        bench.fail(
            code,
            tr(
                "Attempts: {sent}, with the waits {waits}. Expected: {count}, with {wanted}. ",
                sent=line.sent,
                waits=shown(line.waits),
                count=len(waits) + 1,
                wanted=waits,
            )
            + _rule(code),
        )
    if statuses[-1] == 200 and got != f"receipt {line.time}":
        bench.wrong_result(got, f"receipt {line.time}")
    if statuses[-1] != 200 and raised is not line.error:
        bench.fail(
            "error-swallowed",
            tr("You gave up and returned {got}. Raise the last error, so that the caller knows.", got=shown(got)),
        )


def retry_until(bench: Bench) -> None:
    _retrying(bench, [200], 1, 60, [], "retries-a-success")
    _retrying(bench, [529, 429, 500, 503, 200], 0, 60, [1, 2, 4, 8], "retries-a-success")
    for status in (400, 401, 404, 413, 422, 431):
        _retrying(bench, [status], 0, 60, [], "retries-a-lasting-error")
    _retrying(bench, [529, 400], 0, 60, [1], "retries-a-lasting-error")
    _retrying(bench, [529], 0, 20, [1, 2, 4, 8], "waits-past-deadline")
    _retrying(bench, [529], 0, 15, [1, 2, 4], "waits-past-deadline")
    _retrying(bench, [529], 20, 60, [1, 2], "attempts-take-time")


CASES: list[Case] = [retry_until]
