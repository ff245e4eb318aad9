"""Checks for lesson 11, retry storms and walls."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..language import tr
from .bench import Bench, Case, shown


def worst_night(bench: Bench) -> None:
    pick = bench.random.randrange
    for _ in range(3):
        price, steps = pick(3, 12), pick(20, 60)
        plain = {"jobs": pick(2, 9), "restarts": 0, "max_steps": steps, "max_retries": 0, "max_cents": None}
        # What changes, how many requests one job then makes, and the mistake of a function that misjudges it.
        kinds: list[tuple[dict[str, int], int, str, str]] = [
            ({}, steps, "wrong-result", tr("Each job takes all its steps.")),
            (
                {"max_retries": (retries := pick(2, 5))}, steps * (retries + 1), "transport-retries",
                tr("A step is one request and its retries."),
            ),
            (
                {"restarts": (restarts := pick(1, 4))}, steps * (restarts + 1), "restarts",
                tr("A job is one run and its restarts."),
            ),
            (
                {"max_cents": price * 7}, 7, "money-wall",
                tr(
                    "The money wall comes first here. Having counted exactly `max_cents`, a run starts no step.",
                ),
            ),
            (
                {"max_cents": price * 900}, steps, "step-limit",
                tr("The step limit comes first here."),
            ),
            (
                {"max_cents": price * 7 + 1}, 8, "last-step",
                tr("With a cent left, one more step starts."),
            ),
            (
                {"max_cents": price * 7, "max_retries": 2, "restarts": 1}, 42, "wall-sees-all",
                tr(
                    "The wall counts one request a step, and starts from zero in each run.",
                ),
            ),
            (
                {"max_cents": 0}, 0, "zero-is-a-wall",
                tr("A wall at 0 is not the same as no wall."),
            ),
        ]  # fmt: skip
        for change, requests, code, why in kinds:
            limits: dict[str, Any] = plain | change
            bench.given = f"worst_night({limits}, {price})"
            if (result := bench.call(dict(limits), price)) != (wanted := limits["jobs"] * requests * price):
                got = shown(result)
                bench.fail(code, tr("You returned {got}, not {wanted}. {why}", got=got, wanted=wanted, why=why))


def error_key(bench: Bench) -> None:
    pick = bench.random.randrange

    def stamp() -> str:
        return f"2026-{pick(10, 13)}-{pick(10, 29)} {pick(24):02}:{pick(60):02}:{pick(60):02}"

    def request() -> str:
        return "req_" + "".join(bench.random.choices("abcdefXYZ0123456789", k=pick(6, 12)))

    def keys(first: str, second: str) -> tuple[Any, Any]:
        bench.given = f"{first!r}, {second!r}"
        pair = bench.call(first), bench.call(second)
        if not all(isinstance(key, str) for key in pair):
            bench.fail("wrong-shape", tr("A key must be a string: {pair}.", pair=shown(pair[0])))
        return pair

    noisy: list[tuple[str, Callable[[], str]]] = [
        ("timestamp-kept", lambda: f"{stamp()} database is locked"),
        ("timestamp-kept", lambda: f"locked since {stamp()}, gave up at {stamp()}"),
        ("duration-kept", lambda: f"no answer after {pick(10, 9000)} ms"),
        ("duration-kept", lambda: f"no answer after {pick(1, 40)}.{pick(10)} s, giving up"),
        ("request-id-kept", lambda: f"503 from the warehouse ({request()})"),
        ("noise-kept", lambda: f"{stamp()} {request()}: 502 after {pick(10, 900)} ms"),
    ]
    same = [(code, error(), error()) for code, error in noisy * 3]
    same.append(("duration-kept", f"no answer after {pick(10, 900)} ms", f"no answer after {pick(2, 60)} s"))
    for code, first, second in same:
        if (pair := keys(first, second))[0] != pair[1]:
            bench.fail(
                code,
                tr(
                    "This is one error twice, but its keys differ: {pair}. A breaker would never open.",
                    pair=shown(pair),
                ),
            )
    n, at = pick(100, 900), stamp()
    different = [
        ("words-lost", f"{at} disk is full", f"{at} disk is busy"),
        ("words-lost", f"{request()}: after 20 ms: denied", f"{request()}: after 20 ms: closed"),
        ("numbers-lost", "HTTP 403", "HTTP 503"),
        ("numbers-lost", f"There is no ticket {n}.", f"There is no ticket {n + 1}."),
        ("numbers-lost", "no route to 10.8.0.12:22", "no route to 10.8.0.14:22"),
        ("numbers-lost", f"{n} seats are missing", f"{n + 1} seats are missing"),
        ("numbers-lost", "HTTP 403 250 ms", "HTTP 503 250 ms"),
        ("words-lost", f"{request()}:denied", f"{request()}:closed"),
        ("words-lost", "no file Stock.csv", "no file stock.csv"),
    ]
    for code, first, second in different:
        if (pair := keys(first, second))[0] == pair[1]:
            bench.fail(code, tr("These are different errors, but both get the key {pair}.", pair=shown(pair[0])))


class _Refused(Exception):
    def __init__(self, status_code: int) -> None:
        super().__init__(f"HTTP {status_code}")
        self.status_code = status_code


@dataclass
class _Line:
    """A service and its pretend clock. The last of `statuses` repeats."""

    bench: Bench
    statuses: list[int]
    takes: int
    time: float
    sent: int = 0
    waits: list[float] = field(default_factory=list)
    error: _Refused | None = None

    def now(self) -> float:
        return self.time

    def sleep(self, seconds: float) -> None:
        self.waits.append(seconds)
        self.time += seconds

    def send(self) -> str:
        status = self.statuses[min(self.sent, len(self.statuses) - 1)]
        self.sent, self.time = self.sent + 1, self.time + self.takes
        if self.sent > 40:
            self.bench.fail("endless", tr("40 attempts, and no end in sight."))
        if status == 200:
            return f"receipt {self.time}"
        self.error = _Refused(status)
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
    line = _Line(bench, statuses, takes, bench.random.randrange(1000, 9000))
    bench.given = tr(
        "Answers: {statuses}, the last for ever. An attempt takes {takes} s. seconds={seconds}. "
        "The clock starts at {time}.",
        statuses=statuses,
        takes=takes,
        seconds=seconds,
        time=line.time,
    )
    student = bench.function

    def outcome() -> Any:
        try:
            return student(line.send, seconds, line)
        except _Refused as error:
            return error

    bench.function = outcome
    try:
        got = bench.call()
    finally:
        bench.function = student
    if not line.sent:
        bench.fail("no-request", tr("Your function never called `send`."))
    if line.waits != waits or line.sent != len(waits) + 1:
        pace = line.waits[: len(waits)] != waits[: len(line.waits)]
        code = "wrong-waits" if pace else code if len(line.waits) >= len(waits) else "gave-up-early"
        bench.fail(
            code,
            tr(
                "Attempts: {sent}, with the waits {waits}. Expected: {count}, with {waits2}. ",
                sent=line.sent,
                waits=shown(line.waits),
                count=len(waits) + 1,
                waits2=waits,
            )
            + _rule(code),
        )
    if statuses[-1] == 200 and got != f"receipt {line.time}":
        bench.wrong_result(got, f"receipt {line.time}")
    if statuses[-1] != 200 and got is not line.error:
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


CASES: dict[str, list[Case]] = {"11.1": [worst_night], "11.2": [error_key], "11.3": [retry_until]}
