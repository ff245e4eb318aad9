"""The check of `error_key`."""

from collections.abc import Callable
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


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


CASES: list[Case] = [error_key]
