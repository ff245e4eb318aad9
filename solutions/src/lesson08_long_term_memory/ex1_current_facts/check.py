"""The check of `current_facts`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def current_facts(bench: Bench) -> None:
    name, other = bench.random.sample(["port", "timeout", "branch", "region", "owner"], 2)
    old, new, third = map(str, bench.random.sample(range(1000, 9999), 3))
    by_time = tr("The largest `time` decides, not the place in the list.")
    absent = tr("A forgotten fact has no key at all.")
    # The changes as time, name and value; the mistake of a function that misjudges them; and the rule.
    trials: list[tuple[list[tuple[int, str, str | None]], str, str]] = [
        ([(1, name, old), (2, other, third)], "wrong-result", ""),
        ([(1, name, old), (2, name, new)], "keeps-older", by_time),
        ([(1, name, old), (2, name, new), (3, name, None)], "not-forgotten", absent),
        ([(1, name, old), (2, other, third), (3, name, None)], "not-forgotten", absent),
        ([(1, name, None), (2, other, third)], "not-forgotten", absent),
        (
            [(1, name, old), (2, name, None), (3, name, new)],
            "forgotten-for-ever",
            tr("A forgotten name can be given a value again."),
        ),
        ([(20, name, new), (9, name, old)], "ignores-time", by_time),
        ([(7, name, None), (4, name, old)], "ignores-time", by_time),
        ([(7, name, new), (4, name, None)], "ignores-time", by_time),
        ([(1, name, "")], "empty-is-a-value", tr("Only `None` means forget.")),
        ([], "wrong-result", ""),
    ]
    for changes, code, rule in trials:
        log = [{"time": time, "name": key, "value": value} for time, key, value in changes]
        bench.given = f"current_facts({log})"
        latest = {key: value for _, key, value in sorted(changes)}
        wanted = {key: value for key, value in latest.items() if value is not None}
        if (result := bench.call(log)) == wanted:
            continue
        if not rule or not isinstance(result, dict):
            bench.wrong_result(result, wanted)
        if code == "not-forgotten" and result.get(name) in (old, new):
            bench.fail(
                "revived",
                tr(
                    "The latest change forgets `{name}`, and you returned its older value {result!r}.",
                    name=name,
                    result=result[name],
                ),
            )
        bench.fail(
            code,
            tr(
                "You returned {result}, and it should be {wanted}. {rule}",
                result=shown(result),
                wanted=wanted,
                rule=rule,
            ),
        )


CASES: list[Case] = [current_facts]
