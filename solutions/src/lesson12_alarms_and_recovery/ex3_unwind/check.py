"""The check of `unwind`."""

from course_lib.checks.bench import Bench, Case
from course_lib.language import tr


def unwind(bench: Bench) -> None:
    a, b, c, d = (f"limit={n}" for n in bench.random.sample(range(10, 99), 4))
    # A file's texts through the run, its text at the stop, and the mistake of a function that gets it wrong.
    lives: list[tuple[list[str | None], str | None, str]] = [
        ([a, b], b, "not-restored"),
        ([None, a], a, "new-file-left"),
        ([a, None], None, "not-restored"),
        ([a, b, c, d], d, "forward-order"),
        ([None, a, b], b, "forward-order"),
        (["", a], a, "empty-file-lost"),
        ([a, b], d, "overwrote-a-person"),
        ([a, b, c], b, "overwrote-a-person"),
        ([a, b], None, "overwrote-a-person"),
    ]
    named = {f"{n}.ini": life for n, life in zip(bench.random.sample(range(100, 999), 9), lives, strict=True)}
    for chosen in [*({path: life} for path, life in named.items()), named]:
        journal = [
            {"path": path, "before": texts[i], "after": texts[i + 1]}
            for i in range(3)
            for path, (texts, _, _) in chosen.items()
            if i + 1 < len(texts)
        ]
        files = {"other.ini": c} | {path: now for path, (_, now, _) in chosen.items() if now is not None}
        theirs = sorted(path for path, (texts, now, _) in chosen.items() if now != texts[-1])
        ends = {path: now if path in theirs else texts[0] for path, (texts, now, _) in chosen.items()}
        wanted = {"other.ini": c} | {path: text for path, text in ends.items() if text is not None}
        bench.given = f"unwind({journal}, {files})"
        result = bench.call(journal, files)
        if files != wanted:
            bench.fail(
                next(iter(chosen.values()))[2] if len(chosen) == 1 else "not-restored",
                tr("The files are now {files}. They should be {wanted}.", files=files, wanted=wanted),
            )
        if result != theirs:
            bench.wrong_result(result, theirs)


CASES: list[Case] = [unwind]
