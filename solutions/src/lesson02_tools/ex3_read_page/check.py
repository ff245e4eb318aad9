"""The check of `read_page`."""

import re
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr


def read_page(bench: Bench) -> None:
    for length, size in ((250, 100), (200, 100), (30, 80), (131, 13)):
        text = "".join(bench.random.choice("abcdefgh \n") for _ in range(length))
        for offset in (*range(0, length, size), 7):
            bench.given = f"read_page(text, {offset}, {size}), len(text) == {length}"
            _judge_page(bench, bench.call(text, offset, size), text, offset, size)


def _judge_page(bench: Bench, page: Any, text: str, offset: int, size: int) -> None:
    if not isinstance(page, str):
        bench.fail("wrong-result", tr("A page is a string, unlike {page}.", page=shown(page)))
    marker, end = re.search(r"\n?next_offset=(-?\d+)\s*$", page), offset + size
    body = page[: marker.start()] if marker else page
    if marker and end >= len(text):
        bench.fail(
            "offset-after-end", tr("This page reaches the end of the text, yet it sends the model on to another.")
        )
    if not marker and end < len(text):
        bench.fail(
            "no-next-offset",
            tr(
                "The text goes on, but the page does not end with the line next_offset={end}. "
                "The model can't read further.",
                end=end,
            ),
        )
    if marker and int(marker[1]) != end:
        bench.fail(
            "wrong-next-offset",
            tr(
                "This page ends before character {end}, and you point to {marker}. Text would be skipped or repeated.",
                end=end,
                marker=marker[1],
            ),
        )
    if body != text[offset:end]:
        bench.fail(
            "wrong-slice",
            tr(
                "The page must be characters {offset} to {end}, unchanged. Yours has {count}: {body}",
                offset=offset,
                end=min(end, len(text)) - 1,
                count=len(body),
                body=shown(body),
            ),
        )


def _let_out(error: BaseException) -> None:
    if isinstance(error, ValueError | IndexError | AssertionError) or type(error) is Exception:
        raise error


def read_page_out_of_range(bench: Bench) -> None:
    length = bench.random.randrange(120, 190)
    for offset in (length + 500, -5, length + 1, -1):
        bench.given = f"read_page(text, {offset}, 50), len(text) == {length}"
        try:
            outcome: Any = bench.call("x" * length, offset, 50, explain=_let_out)
            if isinstance(outcome, Exception):
                bench.fail("error-returned", tr("You return the exception. Raise it."))
        except Exception as error:
            outcome = error
        if not isinstance(outcome, ValueError) or str(length) not in str(outcome):
            bench.fail(
                "bad-offset-unexplained",
                tr(
                    "Expected a ValueError that gives the text's length, so that the model can correct itself. "
                    "Got {outcome}.",
                    outcome=shown(outcome),
                ),
            )


def read_page_at_the_end(bench: Bench) -> None:
    def explain(error: BaseException) -> None:
        if isinstance(error, ValueError):
            bench.fail(
                "end-refused",
                tr("An offset equal to the text's length is allowed: nothing is left, so the page is an empty string."),
            )

    for text in ("x" * bench.random.randrange(120, 190), ""):
        bench.given = f"read_page(text, {len(text)}, 50), len(text) == {len(text)}"
        page = bench.call(text, len(text), 50, explain=explain)
        if page != "":
            bench.wrong_result(page, "")


CASES: list[Case] = [read_page, read_page_out_of_range, read_page_at_the_end]
