"""The check of `build_index`."""

import copy

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr
from course_lib.simulator.wire import Json

from ..shared import NAMES, attempt, require_raised, require_text


def _index(skills: list[Json], dropped: int) -> str:
    short = [each["name"] for each in sorted(skills, key=lambda each: -len(each["about"]))[:dropped]]
    return "\n".join(
        f"- {each['name']}: {'' if each['name'] in short else each['about'] + ' '}{each['when']}" for each in skills
    )


def build_index(bench: Bench) -> None:
    lengths = bench.random.sample(range(1, 7), 4)
    skills = [
        {
            "name": name,
            "about": tr("Rules") + "".join(f" §{bench.random.randrange(1, 10)}" for _ in range(n)) + ".",
            "when": tr("Use for form") + f" {bench.random.randrange(10**i, 10 ** (i + 1))}.",
        }
        for name, n, i in zip(bench.random.sample(NAMES, 4), lengths, (8, 1, 14, 3), strict=True)
    ]
    stages = [_index(skills, dropped) for dropped in range(len(skills) + 1)]
    for budget in [1000, *(len(stage) - less for stage in stages for less in (0, 1))]:
        bench.given = f"budget={budget}, skills={skills}"
        result, error = attempt(bench, copy.deepcopy(skills), budget)
        wanted = next((stage for stage in stages if len(stage) <= budget), None)
        if isinstance(result, str):
            _require_choosable(bench, result, skills, budget)
        if wanted is None:
            require_raised(bench, result, error)
        elif (text := require_text(bench, result, error)) != wanted:
            _explain_index(bench, text, wanted, skills)


def _require_choosable(bench: Bench, text: str, skills: list[Json], budget: int) -> None:
    for each in skills:
        if each["name"] not in text or each["when"] not in text:
            bench.fail(
                "cuts-the-choice",
                tr(
                    "Your index lacks the name or the whole `when` of {name}, so the model can't choose it. "
                    "Only `about` may go.",
                    name=each["name"],
                ),
            )
    if len(text) > budget:
        bench.fail(
            "over-budget",
            tr(
                "Your index has a length of {count}, line breaks included, and the budget is {budget}.",
                count=len(text),
                budget=budget,
            ),
        )


def _explain_index(bench: Bench, text: str, wanted: str, skills: list[Json]) -> None:
    kept, right = ([each["name"] for each in skills if each["about"] in index] for index in (text, wanted))
    yours, ours = (", ".join(names) or tr("none") for names in (kept, right))
    if kept != right:
        bench.fail(
            "drops-too-much" if set(kept) < set(right) else "wrong-order",
            tr(
                "Skills that kept their `about`: {yours}. Expected: {ours}. "
                "Drop the longest first, and stop as soon as the index fits, even exactly.",
                yours=yours,
                ours=ours,
            ),
        )
    lines = zip([*text.split("\n"), None], [*wanted.split("\n"), None], strict=False)
    got, expected = next(pair for pair in lines if pair[0] != pair[1])
    bench.fail(
        "wrong-format",
        tr("Your index has the line {got!r} where it should have {expected!r}.", got=got, expected=expected)
        if expected
        else tr("The index has an extra line."),
    )


CASES: list[Case] = [build_index]
