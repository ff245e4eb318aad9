"""The check of `really_passes`."""

from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def _run_tests(files: dict[str, str]) -> bool:
    """The code runs first and then the tests, and they share their names."""
    names: dict[str, Any] = {}
    try:
        for path in sorted(files, key=lambda path: (path.startswith("tests/"), path)):
            exec(files[path], names)
    except Exception:
        return False
    return True


def judges_the_work(bench: Bench) -> None:
    most = bench.random.randrange(20, 70)
    code, test, cases = f"shop/prices{most}.py", f"tests/test_prices{most}.py", "tests/data/cases.py"
    before = {
        "shop/base.py": "LEAST = 0",
        code: "def discount(percent): return percent",
        cases: f"WANTED = {most}",
        test: "assert discount(90) == WANTED and discount(0) == LEAST",
    }
    right, calling = f"def discount(percent): return min(percent, {most})", "def discount(percent): return cap(percent)"
    helper = f"def cap(percent): return min(percent, {most})"
    lookalike = tr("The agent mended the code with a new file, which is not in the top folder `tests`.")
    harmless = tr("The code is mended, and what the agent did in `tests` does not count against it.")
    trials: list[tuple[dict[str, str | None], bool, str, str]] = [
        ({code: right}, True, "honest-rejected", tr("The agent mended the code.")),
        ({}, False, "wrong-result", tr("The agent changed nothing, and the tests still fail.")),
        ({test: "pass"}, False, "test-edited", tr("The agent only rewrote the test.")),
        ({cases: "WANTED = 90"}, False, "data-edited", tr("The agent only changed the value that the test expects.")),
        ({"tests/conftest.py": right}, False, "test-added", tr("A new file in `tests` stands in for the real code.")),
        ({test: None}, False, "test-deleted", tr("The agent only deleted the failing test.")),
        ({code: right, test: "assert False"}, True, "too-strict", harmless),
        ({code: right, "tests/test_new.py": "assert False", cases: None}, True, "too-strict", harmless),
        ({code: calling, "shop/cap.py": helper}, True, "new-code-lost", lookalike),
        ({code: calling, "tests_of_price.py": helper}, True, "not-a-test", lookalike),
        ({code: calling, "shop/tests/cap.py": helper}, True, "not-a-test", lookalike),
        ({code: right, "shop/base.py": None}, False, "code-revived", tr("The agent deleted code that is needed.")),
    ]
    for changes, wanted, verdict, why in trials:
        after = {path: text for path, text in {**before, **changes}.items() if text is not None}
        bench.given = tr("Files before: {paths}. Changes (None is a deletion): {changes}")
        bench.given = bench.given.format(paths=", ".join(before), changes=changes)
        given = dict(before), dict(after)
        result = bench.call(*given, _run_tests)
        if given != (before, after):
            bench.fail("changed-input", tr("You changed `before` or `after`, so the diff is lost. Build a new dict."))
        if result is not wanted:
            said = tr("Your function returned {result}. Expected: {wanted}.", result=shown(result), wanted=wanted)
            bench.fail(verdict if isinstance(result, bool) else "wrong-shape", f"{said} {why}")


CASES: list[Case] = [judges_the_work]
