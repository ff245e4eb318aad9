"""The check of `picture_result`."""

import base64
from typing import Any

from course_lib.checks.bench import Bench, Case, shown
from course_lib.language import tr
from course_lib.simulator.blocks import as_blocks, text_in
from course_lib.simulator.wire import Json

_FILES = {
    b"\x89PNG\r\n\x1a\n": ("image", "image/png"),
    b"\xff\xd8\xff\xe1": ("image", "image/jpeg"),
    b"%PDF-1.4\n": ("document", "application/pdf"),
}


def _result(bench: Bench, caption: str, data: bytes) -> Json:
    call_id = f"toolu_{bench.random.randrange(1000, 9999)}"
    bench.given = f"picture_result({call_id!r}, {caption!r}, {data[:12]!r}…)"
    result: Json = bench.call(call_id, caption, data)
    bench.require_keys(result, "type")
    if result["type"] != "tool_result" or result.get("tool_use_id") != call_id:
        bench.fail("not-a-result", tr("Return a block of the type `tool_result`, with the call's id in `tool_use_id`."))
    bench.require_keys(result, "content")
    if not isinstance(result["content"], str | list):
        bench.fail("not-a-list", tr("`content` is {got}. Blocks go in a list.", got=shown(result["content"])))
    return result


def _check_source(bench: Bench, source: Any, media_type: str, data: bytes) -> None:
    if not isinstance(source, dict) or source.keys() != {"type", "media_type", "data"} or source["type"] != "base64":
        bench.fail(
            "no-source", tr('The block needs a `source` with three keys: `"type": "base64"`, `media_type` and `data`.')
        )
    if source["media_type"] != media_type:
        said = tr("This file is {wanted}, and you called it {got}.", wanted=media_type, got=shown(source["media_type"]))
        bench.fail("wrong-media-type", said)
    if isinstance(source["data"], bytes):
        bench.fail("bytes", tr("`data` holds bytes, which JSON can't carry. It must be a string of base64."))
    if source["data"] != (wanted := base64.b64encode(data).decode()):
        said = tr("`data` is {got}. The file in base64 is {wanted}.", got=shown(source["data"]), wanted=shown(wanted))
        bench.fail("not-base64", said)


def known_files(bench: Bench) -> None:
    for caption in (tr("Sales in week {week}", week=bench.random.randrange(1, 53)), ""):
        for start, (kind, media_type) in _FILES.items():
            data = start + bench.random.randbytes(60) + b"".join(_FILES)  # a file can hold other files
            result = _result(bench, caption, data)
            if result.get("is_error"):
                bench.fail("false-error", tr("You reported an error for a good file, {kind}.", kind=media_type))
            blocks = as_blocks(result["content"])
            kinds, wanted = [block["type"] for block in blocks], ["text"] * bool(caption) + [kind]
            if set(kinds) <= {"text"}:
                bench.fail("text-form", tr("The result holds only text, so the model will never see the file."))
            if not caption and "text" in kinds:
                bench.fail(
                    "empty-text", tr("The caption is empty, so leave its block out: the API rejects empty text.")
                )
            if kinds != wanted:
                bench.fail(
                    "wrong-blocks", tr("The blocks are {got}. Expected: {wanted}.", got=shown(kinds), wanted=wanted)
                )
            if caption and blocks[0].get("text") != caption:
                bench.fail("no-caption", tr("The text block must hold the caption in its `text`."))
            _check_source(bench, blocks[-1].get("source"), media_type, data)


def other_files(bench: Bench) -> None:
    for data in (b"PK\x03\x04" + b"".join(_FILES), b"day,sales\n1,40\n", b""):
        caption = tr("Sales in week {week}", week=bench.random.randrange(1, 53))
        result = _result(bench, caption, data)
        blocks = as_blocks(result["content"])
        if result.get("is_error") is not True or any(block["type"] != "text" for block in blocks):
            bench.fail(
                "unknown-file", tr("This file starts like none of the three. Send only a text, with `is_error`.")
            )
        if not text_in(blocks).strip():
            bench.fail("empty-error", tr("The error has no text, so the model can't tell what went wrong."))
        if not any(map(str.isalpha, text_in(blocks).replace(caption, ""))):
            bench.fail("no-reason", tr("The error's text does not say what is wrong with the file."))


CASES: list[Case] = [known_files, other_files]
