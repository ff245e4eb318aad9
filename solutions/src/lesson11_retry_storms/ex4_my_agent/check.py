"""The check of `my_agent`: it stops a retry storm."""

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr

from .stocktaking import Step, finishes, overloaded, require_ending, stocktaking

_LISTED = {"type": "object", "properties": {"shelf": {"type": "integer"}, "rows": {"type": "array"}}}
_TWINS = [{"name": name, "description": "Count books.", "input_schema": _LISTED} for name in ("count", "scan")]


def _stops(bench: Bench, steps: list[Step], status: str, after: int, late: str) -> None:
    job = stocktaking(bench, steps)
    require_ending(job, job.run(), status, after, early="stopped-too-soon", late=late)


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


def reports_a_failing_api(bench: Bench) -> None:
    _, result = overloaded(bench)
    bench.require_keys(result, "status", "text")
    if result["status"] != "api_error":
        bench.wrong_result(result["status"], "api_error", "wrong-status")


STAGE = True
CASES: list[Case] = [
    opens_the_circuit,
    a_success_resets_the_breaker,
    lets_a_search_go_on,
    counts_steps_not_calls,
    limits_tries,
    a_success_resets_the_tries,
    reports_a_failing_api,
]
