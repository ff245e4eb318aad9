"""The check of `approval_hook`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.wire import Json

from ..shared import decide, require


def approval_hook(bench: Bench) -> None:
    asked: list[tuple[str, Json]] = []
    answer: str | None = None

    def ask(name: str, arguments: Json) -> str | None:
        asked.append((name, arguments))
        bench.given += f": {tr('the person')} → {answer!r}"
        return answer

    bench.given = "writing=['pay', 'erase']"
    if not callable(hook := bench.call(["pay", "erase"], ask)):
        bench.fail("wrong-shape", tr("Your function must return the hook."))
    *_, twice = numbers = sorted(bench.random.sample(range(100, 999), 3))
    small, large, other = ({"orders": [n], "amount": n // 7} for n in numbers)
    why = {
        "asks-about-reads": tr("This tool needs no approval."),
        "not-asked": tr("This tool needs a person's answer."),
        "yes-reused": tr("A yes covers one call only."),
        "pesters": tr("The person has refused this very call."),
        "no-forgotten": tr("The person refused this call earlier. Every no must be remembered, not just the latest."),
        "no-spreads": tr("The earlier no was about a different call."),
        "silence-kept": tr("Silence is not to be remembered."),
    }
    for name, arguments, answer, asks, code in (
        ("look", small, "yes", False, "asks-about-reads"),
        ("pay", small, "yes", True, "not-asked"),
        ("pay", large, "no", True, "yes-reused"),
        ("pay", small, "yes", True, "yes-reused"),
        ("pay", large, "no", False, "pesters"),
        ("pay", dict(reversed(large.items())), "no", False, "pesters"),
        ("erase", large, "yes", True, "no-spreads"),
        ("pay", other, None, True, "no-spreads"),
        ("pay", other, "yes", True, "silence-kept"),
        ("pay", large | {"amount": 1}, "no", True, "no-spreads"),
        ("pay", large | {"orders": [twice, twice]}, "no", True, "no-spreads"),
        ("pay", large, "no", False, "no-forgotten"),
    ):
        asked.clear()
        reason = decide(bench, hook, name, arguments)
        if asked != [(name, arguments)] * asks:
            cause = "no-spreads" if code == "yes-reused" and reason and not asked else code
            if asked and asks:
                bench.fail(
                    "wrong-question",
                    tr(
                        "For the last call your hook asked {asked}. Expected one question: {value}.",
                        asked=shown(asked),
                        value=(name, arguments),
                    ),
                )
            did = tr("asked") if asked else tr("did not ask")
            bench.fail(cause, tr("Your hook {did} the person about the last call. {why}", did=did, why=why[cause]))
        rule = tr('A writing call runs after "yes", and only then.')
        code = "wrong-decision" if answer else "silence-allows"
        require(bench, reason, answer == "yes", code, why["asks-about-reads"] if name == "look" else rule)


CASES: list[Case] = [approval_hook]
