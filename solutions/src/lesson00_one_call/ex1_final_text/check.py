"""The check of `final_text`."""

from course_lib.checks.bench import Bench, Case, shown
from course_lib.checks.replies import reply_with
from course_lib.language import tr


def final_text(bench: Bench) -> None:
    for shape in (
        "text",
        "thinking text",
        "thinking text text",
        "thinking text thinking text",
        "text thinking text text text",
        "text redacted_thinking text",
        "",
        "thinking",
        "text thinking",
    ):
        _final_text_of(bench, shape.split())


def _final_text_of(bench: Bench, kinds: list[str]) -> None:
    pieces = [f"{tr('piece')} {bench.random.randrange(100, 999)}." for _ in kinds]
    blocks = [
        {"type": kind, kind.replace("redacted_thinking", "data"): piece}
        for kind, piece in zip(kinds, pieces, strict=True)
    ]
    listed = ", ".join(f"{kind} {piece!r}" for kind, piece in zip(kinds, pieces, strict=True))
    bench.given = tr("A reply with the blocks [{listed}].", listed=listed)
    start = max((i + 1 for i, kind in enumerate(kinds) if kind != "text"), default=0)
    wanted = "".join(pieces[start:]) or None

    def no_answer(got: object) -> None:
        if wanted is None:
            bench.fail(
                "no-final-text",
                tr("This reply does not end with text, so the result must be None. You gave {got}.", got=shown(got)),
            )

    result = bench.call(
        reply_with(bench, blocks), explain=lambda e: no_answer(e) if isinstance(e, IndexError) else None
    )
    if result == wanted:
        return
    no_answer(result)
    if not isinstance(result, str):
        bench.wrong_result(result, wanted)
    if early := [kind for kind, piece in zip(kinds[:start], pieces, strict=False) if piece in result]:
        bench.fail(
            "thinking-included" if "thinking" in early else "draft-included",
            tr(
                "You returned {result}. Only the text after the last non-text block is final: {wanted!r}.",
                result=shown(result),
                wanted=wanted,
            ),
        )
    if any(piece in result for piece in pieces) and not all(piece in result for piece in pieces[start:]):
        bench.fail(
            "one-block",
            tr(
                "You returned {result}, but the answer is split over several text blocks: {wanted!r}.",
                result=shown(result),
                wanted=wanted,
            ),
        )
    bench.wrong_result(result, wanted)


CASES: list[Case] = [final_text]
