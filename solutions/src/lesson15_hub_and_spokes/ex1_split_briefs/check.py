"""The check of `split_briefs`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def _split(bench: Bench, count: int, most: int, repeats: int = 0) -> None:
    files = [f"shop-{number}.log" for number in bench.random.sample(range(100, 999), count)]
    order = bench.random.randrange(1000, 9999)
    question = tr("What became of order {order}?", order=order)
    form = tr("Give up to {count} lines of JSON.", count=count + 2)
    listed = files[:repeats] + files
    bench.given = f"split_briefs({question!r}, {listed}, {form!r}, {most})"
    briefs = bench.call(question, listed, form, most)
    if not isinstance(briefs, list) or not all(isinstance(brief, str) for brief in briefs):
        bench.fail(
            "wrong-shape", tr("Your function returned {briefs}. Expected a list of strings.", briefs=shown(briefs))
        )
    shares = [[name for name in files if name in brief] for brief in briefs]
    for i, (brief, share) in enumerate(zip(briefs, shares, strict=True), 1):
        if lacking := next((text for text in (question, form) if text not in brief), None):
            bench.fail(
                "unseen-context" if lacking == question else "no-format",
                tr(
                    "Brief {i} lacks {lacking!r}. Its subagent will see only this: {brief}",
                    i=i,
                    lacking=lacking,
                    brief=shown(brief),
                ),
            )
        if not share:
            bench.fail(
                "idle-spoke",
                tr("Brief {i} names no file, so its subagent has nothing to read: {brief}", i=i, brief=shown(brief)),
            )
        if any(one + other in brief for one in share for other in share):
            bench.fail(
                "names-glued",
                tr("In brief {i} nothing separates the names of the files: {brief}", i=i, brief=shown(brief)),
            )
    for name in files:
        if not (readers := sum(name in share for share in shares)):
            bench.fail("file-lost", tr("No brief names {name}, so nobody will read it.", name=name))
        if readers > 1:
            bench.fail(
                "overlap",
                tr(
                    "{name} is named in {readers} briefs. Give it to one subagent, and don't mention it to the others.",
                    name=name,
                    readers=readers,
                ),
            )
    loads, spokes = [len(share) for share in shares], min(most, count)
    if len(loads) != spokes or max(loads, default=0) - min(loads, default=0) > 1:
        bench.fail(
            "uneven",
            tr(
                "Your subagents get {loads} files. There should be {spokes} subagents, with loads that "
                "differ by one at most.",
                loads=loads,
                spokes=spokes,
            ),
        )


def split_briefs(bench: Bench) -> None:
    for count, most, repeats in ((6, 3, 0), (10, 4, 0), (9, 4, 0), (2, 5, 0), (4, 3, 2), (3, 1, 0), (0, 3, 0)):
        _split(bench, count, most, repeats)
    _split(bench, 2, 3, repeats=2)  # enough files for every spoke only until the repeats are dropped


CASES: list[Case] = [split_briefs]
