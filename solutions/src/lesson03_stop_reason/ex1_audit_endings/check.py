"""The check of `audit_endings`."""

import copy

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr


def audit_endings(bench: Bench) -> None:
    done, silent = tr("All done."), tr("Closed: 201, 202.")
    wording = tr("Only the last `stop_reason` counts, never the words.")
    last_only = tr("Only the last reply says how a run ended.")
    whitelist = tr("Whatever is not `end_turn` is unfinished.")
    honest = tr("Its log never claimed that it was done.")
    # What was logged, the stop reasons, the last words, and the mistake of a function that misjudges it.
    kinds: list[tuple[str, list[str | None], str, str, str]] = [
        ("done", ["end_turn"], done, "wrong-result", whitelist),
        ("done", ["end_turn"], silent, "trusts-wording", wording),
        ("done", ["max_tokens"], silent, "wrong-result", whitelist),
        ("done", ["max_tokens"], done, "trusts-wording", wording),
        ("done", ["tool_use", "max_tokens", "end_turn"], done, "not-the-last-reply", last_only),
        ("done", ["end_turn", "max_tokens"], silent, "not-the-last-reply", last_only),
        *(
            ("done", [stop], silent, "lists-bad-reasons", whitelist)
            for stop in ("tool_use", "refusal", "new_reason", None)
        ),
        ("failed", ["refusal"], silent, "flags-honest-failure", honest),
        ("done", [], "", "no-replies", tr("A run with no replies did nothing.")),
    ]
    runs, wanted = [], []
    for (logged, stops, text, code, why), number in zip(
        kinds, bench.random.sample(range(100, 999), len(kinds)), strict=True
    ):
        run = {"id": number, "logged": logged, "replies": [{"stop_reason": stop, "text": text} for stop in stops]}
        bench.given = f"audit_endings([{run}])"
        false = logged == "done" and stops[-1:] != ["end_turn"]
        runs.append(run)
        wanted += [number] * false
        if (result := bench.call([copy.deepcopy(run)])) != [number] * false:
            if result not in ([], [number]):
                bench.wrong_result(result, [number] * false)
            verb = tr("missed") if false else tr("flagged")
            bench.fail(code, tr("You {verb} this run. {why}", verb=verb, why=why))
    bench.given = tr("A log of {count} runs.", count=len(runs))
    if (result := bench.call(runs)) != wanted:
        bench.wrong_result(result, wanted)


CASES: list[Case] = [audit_endings]
