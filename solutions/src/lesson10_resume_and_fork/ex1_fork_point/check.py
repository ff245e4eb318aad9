"""The check of `fork_point`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json


def _chat(letters: str, mark: int) -> list[Json]:
    return [{"role": ("user", "assistant")[i % 2], "content": f"{each}{mark}"} for i, each in enumerate(letters)]


def fork_point(bench: Bench) -> None:
    trunk = "ABCDEFG"[: bench.random.randrange(3, 7)]
    by_value = tr("Count the equal messages before the first difference, comparing them by value.")
    prefix = tr("These histories never differ: one just ends, and all of it is shared.")
    again = tr("Messages that agree again after a difference are not part of the common start.")
    for first, second, wanted, code, why in (
        (trunk + "XY", trunk + "PQR", len(trunk), "wrong-result", by_value),
        ("XY", "PQ", 0, "wrong-result", by_value),
        ("ABXDE", "ABYDE", 2, "counts-past-the-fork", again),
        (trunk, trunk + "XY", len(trunk), "prefix", prefix),
        (trunk + "XYZ", trunk, len(trunk), "prefix", prefix),
        (trunk, trunk, len(trunk), "prefix", prefix),
        ("", trunk, 0, "prefix", prefix),
    ):
        mark = bench.random.randrange(10, 99)
        _require_point(bench, _chat(first, mark), _chat(second, mark), wanted, code, why)
    other = _chat("ABC", 1)
    other[1]["role"] = "user"
    why = tr("The second messages differ in their `role`.")
    _require_point(bench, _chat("ABC", 1), other, 1, "ignores-role", why)
    reordered = [dict(reversed(message.items())) for message in _chat("ABC", 1)]
    why = tr("Dicts are equal whatever the order of their keys.")
    _require_point(bench, _chat("ABC", 1), reordered, 3, "compares-as-text", why)


def _require_point(bench: Bench, first: list[Json], second: list[Json], wanted: int, code: str, why: str) -> None:
    texts = [[message["content"] for message in history] for history in (first, second)]
    bench.given = tr("Histories with the texts {} and {}.").format(*texts)

    def explain(error: BaseException) -> None:
        if code == "prefix" and isinstance(error, IndexError | StopIteration | ValueError):
            name = type(error).__name__
            bench.fail(code, tr("Your code raised {name}. {why}", name=name, why=why))

    if (result := bench.call(first, second, explain=explain)) != wanted:
        bench.fail(
            code,
            tr(
                "You returned {result}, and the answer is {wanted}. {why}", result=shown(result), wanted=wanted, why=why
            ),
        )


CASES: list[Case] = [fork_point]
