"""The check of `hypothesis_pad`."""

from collections.abc import Callable
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def _new_pad(bench: Bench) -> tuple[Callable[[str, str], Any], Callable[[], list[str]]]:
    pair = bench.call()
    if not isinstance(pair, tuple | list) or len(pair) != 2 or not all(map(callable, pair)):
        bench.fail(
            "wrong-shape",
            tr("You returned {pair}. Return the two functions themselves, without calling them.", pair=shown(pair)),
        )

    def lines() -> list[str]:
        if not isinstance(text := bench.call_other(pair[1]), str):
            bench.fail("wrong-shape", tr("`reminder()` returned {text}, and must return a string.", text=shown(text)))
        return text.splitlines()

    return lambda hypothesis, outcome: bench.call_other(pair[0], hypothesis, outcome), lines


def hypothesis_pad(bench: Bench) -> None:
    names = tr("DNS, disk, proxy, timer, fonts").split(", ")
    first, second, third = bench.random.sample(names, 3)
    no, maybe, yes = tr("ruled out"), tr("unclear"), tr("confirmed")
    write, read = _new_pad(bench)
    made: list[str] = []

    def expect(wanted: list[str], code: str, message: str) -> None:
        if (lines := read()) != wanted:
            got, right = shown("\n".join(lines)), shown("\n".join(wanted))
            if len(lines) == len(wanted) > 0 and code != "case-matters":
                code, message = ("wrong-lines", tr("Mind the lines' form and order."))
            bench.fail(
                code,
                tr("{message} `reminder()` returned {got}. Expected: {right}.", message=message, got=got, right=right),
            )

    def note(hypothesis: str, outcome: str) -> None:
        made.append(f"note({hypothesis!r}, {outcome!r})")
        bench.given = "; ".join(made)
        if not isinstance(answer := write(hypothesis, outcome), str) or not answer.strip():
            bench.fail(
                "no-confirmation",
                tr(
                    "`note` returned {answer}. It is a tool: the model needs a few words as its result.",
                    answer=shown(answer),
                ),
            )
        if hypothesis == third and first in answer and second in answer:
            bench.fail(
                "echoes-the-pad",
                tr(
                    "`note` returned the whole pad: {answer}. Each call would leave a copy in the history.",
                    answer=shown(answer),
                ),
            )

    fresh = tr("A new pad must be empty, whatever other pads hold.")
    expect([], "not-fresh", fresh)
    note(first, maybe)
    expect([f"{first}: {maybe}"], "wrong-lines", tr("One note makes one line."))
    note(second, no)
    note(third, no)
    rest = [f"{second}: {no}", f"{third}: {no}"]
    expect(
        [f"{first}: {maybe}", *rest],
        "overwrites",
        tr("Every note must stay, or the model will test the lost ones again."),
    )
    note(first, no)
    expect([f"{first}: {no}", *rest], "piles-up", tr("A hypothesis has one line."))
    note(f" {first.swapcase()} ", yes)
    expect(
        [f"{first}: {yes}", *rest], "case-matters", tr("It is the same hypothesis, and it keeps its first spelling.")
    )
    bench.given = tr("A second pad, made after the first was filled.")
    read_first, (write, read) = read, _new_pad(bench)
    expect([], "not-fresh", fresh)
    read = read_first
    expect([f"{first}: {yes}", *rest], "not-fresh", tr("The second pad wiped the first."))


CASES: list[Case] = [hypothesis_pad]
