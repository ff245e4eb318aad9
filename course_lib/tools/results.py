"""Whatever a tool returns, as text and pictures that a model can read (lesson 02)."""

import base64
import io
import json
import re
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import pydantic_core
from PIL import Image

MOST_ITEMS = 100_000  # of a generator, which may have no end
UNKNOWN = "Interrupted: the outcome is unknown. The call may have taken effect, so check before you repeat it."

_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP", re.S)
_MOST_PIXELS, _MOST_BYTES = 1568, 3_500_000  # the API scales down a longer side, and refuses 5 MB of base64

Files = dict[str, Any]  # image and document blocks, each under the mark that stands for it in the text


def result(call: Any, content: Any, *, failed: bool = False) -> dict[str, Any]:
    block = {"type": "tool_result", "tool_use_id": call["id"], "content": content}
    return block | {"is_error": True} if failed else block


def rendered(value: Any) -> tuple[str, Files]:
    """Runs a generator to its end, so this may raise what the tool's own code does."""
    files: Files = {}

    def plain(each: Any) -> Any:
        match each:
            case str() | int() | float() | None:
                return each
            case {"type": "document", "source": {"type": "text", "data": text}}:
                return text
            case {"type": "image" | "document" as kind, "source": {"type": _}}:
                files[mark := f"[{kind} {zlib.crc32(ascii(each).encode()):08x}]"] = dict(each)
                return mark
            case [_, *_] if all(map(_is_block, each)):
                return "\n".join(block["text"] if block["type"] == "text" else plain(block) for block in each)
            case io.BytesIO():
                return plain(each.getvalue())
            case bytes() if each.startswith(b"%PDF-"):
                return plain(_file_block("document", "application/pdf", each))
            case bytes() if _PICTURE.match(each):
                return plain(Image.open(io.BytesIO(each)))
            case bytes() | bytearray():
                return each.decode(errors="backslashreplace")
            case Image.Image():
                return plain(_image_block(each))
        if hasattr(each, "savefig"):  # matplotlib's figure
            each.savefig(png := io.BytesIO(), format="png")
            return plain(png)
        if hasattr(each, "keys") and hasattr(each, "__getitem__"):  # a mapping, a database row, a pandas table
            if len(set(keys := list(each.keys()))) < len(keys):  # the columns of a join
                return plain(list(zip(keys, each, strict=True)))
            return {key if isinstance(key, str | int) else str(key): plain(each[key]) for key in keys}
        if hasattr(each, "tolist"):  # numpy prints only the ends of an array
            return plain(each.tolist())
        if isinstance(each, Collection | Iterator):
            items = list(map(plain, islice(each, MOST_ITEMS + 1)))
            return items if len(items) <= MOST_ITEMS else [f"[Truncated: the first {MOST_ITEMS} items.]", *items[:-1]]
        return pydantic_core.to_jsonable_python(each, fallback=lambda it: printed(it) if it is each else plain(it))

    try:
        data = plain(value)
    except RecursionError:
        if isinstance(value, Iterator):
            raise
        data = printed(value)  # a cycle
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, separators=(",", ":")), files


def printed(value: Any) -> str:
    with suppress(Exception):
        if (text := str(value)) != object.__repr__(value):  # which is only an address
            return text
    return f"<a {type(value).__name__} that can't be shown>"


def _is_block(item: Any) -> bool:
    match item:
        case {"type": "text", "text": str()}:
            return len(item) == 2
        case {"type": "image" | "document", "source": {"type": _}}:
            return True
    return False


def _image_block(picture: Image.Image) -> dict[str, Any]:
    picture = picture.convert("RGBA")
    picture.thumbnail((_MOST_PIXELS, _MOST_PIXELS))
    picture.save(file := io.BytesIO(), kind := "png")
    if file.tell() > _MOST_BYTES:
        picture.convert("RGB").save(file := io.BytesIO(), kind := "jpeg")
    return _file_block("image", f"image/{kind}", file.getvalue())


def _file_block(kind: str, media: str, data: bytes) -> dict[str, Any]:
    return {"type": kind, "source": {"type": "base64", "media_type": media, "data": base64.b64encode(data).decode()}}
