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
            ({}, steps, "wrong-result", tr("Each job takes all its steps.", "Каждая задача делает все свои шаги.")),
            (
                {"max_retries": (retries := pick(2, 5))}, steps * (retries + 1), "transport-retries",
                tr("A step is one request and its retries.", "Шаг — это запрос и все его повторы."),
            ),
            (
                {"restarts": (restarts := pick(1, 4))}, steps * (restarts + 1), "restarts",
                tr("A job is one run and its restarts.", "Задача — это запуск и все его перезапуски."),
            ),
            (
                {"max_cents": price * 7}, 7, "money-wall",
                tr(
                    "The money wall comes first here. Having counted exactly `max_cents`, a run starts no step.",
                    "Здесь первой сработает денежная стена. Насчитав ровно `max_cents`, запуск не начинает новый шаг.",
                ),
            ),
            (
                {"max_cents": price * 900}, steps, "step-limit",
                tr("The step limit comes first here.", "Здесь первым сработает лимит шагов."),
            ),
            (
                {"max_cents": price * 7 + 1}, 8, "last-step",
                tr("With a cent left, one more step starts.", "Пока остаётся хоть цент, начинается ещё один шаг."),
            ),
            (
                {"max_cents": price * 7, "max_retries": 2, "restarts": 1}, 42, "wall-sees-all",
                tr(
                    "The wall counts one request a step, and starts from zero in each run.",
                    "Стена считает один запрос на шаг и в каждом запуске начинает с нуля.",
                ),
            ),
            (
                {"max_cents": 0}, 0, "zero-is-a-wall",
                tr("A wall at 0 is not the same as no wall.", "Стена на нуле и отсутствие стены — не одно и то же."),
            ),
        ]  # fmt: skip
        for change, requests, code, why in kinds:
            limits: dict[str, Any] = plain | change
            bench.given = f"worst_night({limits}, {price})"
            if (result := bench.call(dict(limits), price)) != (wanted := limits["jobs"] * requests * price):
                got = shown(result)
                bench.fail(code, f"You returned {got}, not {wanted}. {why}", f"Получилось {got}, а не {wanted}. {why}")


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
            bench.fail("wrong-shape", f"A key must be a string: {shown(pair[0])}.", f"Нужна строка: {shown(pair[0])}.")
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
                f"This is one error twice, but its keys differ: {shown(pair)}. A breaker would never open.",
                f"Это одна и та же ошибка, а ключи разные: {shown(pair)}. Размыкатель никогда не сработает.",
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
            bench.fail(
                code,
                f"These are different errors, but both get the key {shown(pair[0])}.",
                f"Это разные ошибки, а ключ у обеих один: {shown(pair[0])}.",
            )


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
            self.bench.fail("endless", "40 attempts, and no end in sight.", "Уже 40 попыток, и конца не видно.")
        if status == 200:
            return f"receipt {self.time}"
        self.error = _Refused(status)
        raise self.error


def _rule(code: str) -> str:
    return {
        "wrong-waits": tr("The waits start at 1 and double.", "Паузы начинаются с 1 и удваиваются."),
        "gave-up-early": tr(
            "You gave up on an error that may pass, with time still left.",
            "Вы сдались, хотя эта ошибка может пройти, а время ещё было.",
        ),
        "retries-a-success": tr("The first result ends the work.", "После первого результата повторять нечего."),
        "retries-a-lasting-error": tr("Waiting won't cure this error.", "Эта ошибка от ожидания не пройдёт."),
        "waits-past-deadline": tr(
            "By `clock`, a wait must end before the deadline.",
            "Пауза должна закончиться раньше срока по часам `clock`.",
        ),
        "attempts-take-time": tr("The attempts take time too.", "Сами попытки тоже занимают время."),
    }[code]


def _retrying(bench: Bench, statuses: list[int], takes: int, seconds: int, waits: list[int], code: str) -> None:
    line = _Line(bench, statuses, takes, bench.random.randrange(1000, 9000))
    bench.given = tr(
        f"Answers: {statuses}, the last for ever. An attempt takes {takes} s. seconds={seconds}. "
        f"The clock starts at {line.time}.",
        f"Ответы: {statuses}, последний повторяется. Попытка длится {takes} с. seconds={seconds}. "
        f"Вначале на часах {line.time}.",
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
        bench.fail("no-request", "Your function never called `send`.", "Функция ни разу не вызвала `send`.")
    if line.waits != waits or line.sent != len(waits) + 1:
        pace = line.waits[: len(waits)] != waits[: len(line.waits)]
        code = "wrong-waits" if pace else code if len(line.waits) >= len(waits) else "gave-up-early"
        bench.fail(
            code,
            f"Attempts: {line.sent}, with the waits {shown(line.waits)}. Expected: {len(waits) + 1}, with {waits}. "
            + _rule(code),
            f"Попыток: {line.sent}, паузы: {shown(line.waits)}. А нужно попыток: {len(waits) + 1}, паузы: {waits}. "
            + _rule(code),
        )
    if statuses[-1] == 200 and got != f"receipt {line.time}":
        bench.wrong_result(got, f"receipt {line.time}")
    if statuses[-1] != 200 and got is not line.error:
        bench.fail(
            "error-swallowed",
            f"You gave up and returned {shown(got)}. Raise the last error, so that the caller knows.",
            f"Вы сдались и вернули {shown(got)}. Пробросьте последнюю ошибку, иначе о ней никто не узнает.",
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
