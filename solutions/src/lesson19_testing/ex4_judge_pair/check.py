"""The check of `judge_pair`."""

from itertools import product

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr

_WINS = {("A", "B"): "new", ("B", "A"): "old"}  # by the verdicts with the new text first, and with it second


def _hear(bench: Bench, replies: tuple[str, str], wanted: str, code: str, why: str, *, same: bool = False) -> None:
    """The judge gives the first reply when the new text is A, and the second when it is B."""
    one, two = bench.random.sample(range(1000, 9999), 2)
    new = f"Order {one} is late."
    old = new if same else f"Order {two} is late."
    asked: list[tuple[str, str]] = []

    def ask(a: str, b: str) -> str:
        if (a, b) not in ((new, old), (old, new)):
            bench.fail("wrong-texts", tr("Give `ask` the two texts as they are, one in each place."))
        asked.append((a, b))
        if len(asked) > 2:
            bench.fail("too-many-requests", tr("You asked the judge a third time. Keep each reply in a variable."))
        return replies[a != new]

    bench.given = tr(
        "With the new text as A, the judge says {first!r}\nWith the old text as A, it says {second!r}",
        first=replies[0],
        second=replies[1],
    )
    result = bench.call(ask, new, old)
    if result not in ("new", "old", "tie", "unreadable"):
        said = tr(
            'Your function returned {result}. Expected "new", "old", "tie" or "unreadable".', result=shown(result)
        )
        bench.fail("wrong-shape", said)
    if result in ("new", "old") and len(set(asked)) < 2 and not same:
        said = tr("You named a winner without asking in both orders. The judge may simply like that place.")
        bench.fail("one-order", said)
    if result != wanted:
        said = tr("You returned {result!r}. Expected: {wanted!r}. {why}", result=result, wanted=wanted, why=why)
        bench.fail(code, said)


def plain_verdicts(bench: Bench) -> None:
    swapped = tr("When the texts change places, A and B change their meaning.")
    for (first, second), wanted in _WINS.items():
        _hear(bench, (f"Verdict: {first}", f"Verdict: {second}"), wanted, "letters-not-swapped", swapped)
    for first, second in product(("A", "B", "tie"), repeat=2):
        if (first, second) not in _WINS:
            code = "position-wins" if first == second else "half-a-win"
            why = tr("Neither text won in both orders.")
            _hear(bench, (f"Verdict: {first}", f"Verdict: {second}"), "tie", code, why)
    why = tr("The two texts are the same here, so only the place has won.")
    _hear(bench, ("Verdict: A", "Verdict: A"), "tie", "position-wins", why, same=True)


def verdicts_after_reasoning(bench: Bench) -> None:
    for form, code, why in (
        ("Both are short.\nVerdict: {last}", "reads-reasoning", tr("Only the last non-blank line counts.")),
        ("Verdict: {other}\nNo, wait.\nVerdict: {last}", "reads-reasoning", tr("Only the last non-blank line counts.")),
        ("It is close.\n  Verdict: {last} \n \n", "blank-line", tr("Spaces and blank lines don't spoil a verdict.")),
    ):
        for (first, second), wanted in _WINS.items():
            replies = form.format(last=first, other=second), form.format(last=second, other=first)
            _hear(bench, replies, wanted, code, why)


def missing_verdicts(bench: Bench) -> None:
    why = tr("One reply does not end in a verdict. That is a failure of the judge, and not an opinion.")
    for broken in ("It is hard to", "Verdict: A\nAnd yet I", "Verdict: Both are good", "I lean towards B", ""):
        for sound in ("Verdict: B", "Verdict: tie"):
            _hear(bench, (broken, sound), "unreadable", "hides-unreadable", why)
            _hear(bench, (sound, broken), "unreadable", "hides-unreadable", why)


CASES: list[Case] = [plain_verdicts, verdicts_after_reasoning, missing_verdicts]
